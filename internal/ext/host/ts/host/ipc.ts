// The host's half of the protocol that ../../../protocol/doc.go describes.

import type { Protocol } from "./protocol.ts";

export type Method = keyof Protocol;
export type Params<M extends Method> = Protocol[M]["params"];
export type Result<M extends Method> = Protocol[M]["result"];
export type CallParams<M extends Method> =
	[] extends Params<M>
		? [params?: Params<M>[number], signal?: AbortSignal]
		: [params: Params<M>[number], signal?: AbortSignal];

/**
 * The name that Go has given an object of a kind, such as "go17". To the type checker it is the
 * kind's name in the protocol, so that `${handle}.state` is checked as "<log>.state".
 */
export type Handle<Kind extends string> = `<${Kind}>`;

/** The names of one object's methods. */
export type NameIn<Object extends string, M = Method> = M extends `${Object}.${infer Name}` ? Name : never;

/** The objects that ../../child.go serves inside the embedded runtime's process. */
type Stateless = "ai" | "entries" | "format" | "keys" | "prompt" | "render" | "text" | "tools";

/** The pipes to Tau, as one runtime provides them. Lines have no line feed. */
export interface Channel {
	write(line: string): void;
	/** Blocks until the answer to an ask arrives. */
	readAnswer(): string;
	listen(onLine: (line: string) => void): void;
	/** Whether a timer, a process, a socket or the like is pending, apart from the channel itself. */
	hasOtherWork(): boolean;
	/** Runs a method in this process and returns its JSON. Only the embedded runtime can. */
	direct?(method: string, params: string): string;
}

/** A call from Go that is being answered. */
export class Incoming {
	#controller: AbortController | undefined;
	#listener: (() => void) | undefined;

	/** Aborts when Go cancels the call. Most calls never look, so it is made on demand. */
	get signal(): AbortSignal {
		this.#controller ??= new AbortController();
		return this.#controller.signal;
	}

	/** Sets the one listener that costs no signal. It hears only of a cancellation still to come. */
	onCancel(listener: () => void): void {
		this.#listener = listener;
	}

	cancel(): void {
		this.#controller ??= new AbortController();
		this.#controller.abort();
		this.#listener?.();
	}
}

/** Methods that Go can invoke. Each declares the type of its own parameters. */
export type Methods = Record<string, (params: never, call: Incoming) => unknown>;

interface Frame {
	kind: string;
	id: number;
	method: string;
	payload: unknown;
}

let channel: Channel;
let lastId = 0;
const objects = new Map<string, Methods>();
const outgoing = new Map<number, (answer: Frame) => void>();
const incoming = new Map<number, Incoming>();

export function connect(to: Channel): void {
	channel = to;
	channel.listen((line) => receive(parse(line)));
}

/** Runs a Go method and waits for it without blocking. An abort cancels the method's context; its answer still settles the promise. */
export function call<M extends Method>(method: M, ...args: CallParams<M>): Promise<Result<M>>;
export async function call(method: string, params?: unknown, signal?: AbortSignal): Promise<unknown> {
	const id = ++lastId;
	const cancel = () => send("x", id, "", undefined);
	send("c", id, method, params);
	const answer = new Promise<Frame>((resolve) => outgoing.set(id, resolve));
	if (signal?.aborted) cancel();
	signal?.addEventListener("abort", cancel);
	try {
		return unwrap(await answer);
	} finally {
		signal?.removeEventListener("abort", cancel);
	}
}

/** Runs a quick Go method and blocks until it has answered. */
export function ask<M extends Method>(method: M, ...params: Params<M>): Result<M>;
export function ask(method: string, params?: unknown): unknown {
	send("a", ++lastId, method, params);
	return unwrap(parse(channel.readAnswer()));
}

/** Runs a quick Go method without waiting. Notes and asks keep their order. */
export function notify<M extends Method>(method: M, ...params: Params<M>): void;
export function notify(method: string, params?: unknown): void {
	send("n", 0, method, params);
}

/** Like `ask`, for methods that need none of the agent's state: the embedded runtime runs them in this process. */
export function direct<M extends Method & `${Stateless}.${string}`>(method: M, ...params: Params<M>): Result<M>;
export function direct(method: Method, params?: unknown): unknown {
	if (!channel.direct) return ask(method, params as never);
	return decode(channel.direct(method, encode(params)));
}

/** Offers methods to Go under a name without dots or spaces. Returns a function that withdraws them. */
export function serve(name: string, methods: Methods): () => void {
	objects.set(name, methods);
	return () => void objects.delete(name);
}

/** Like `serve`, under a fresh name: the way to hand callbacks to Go. */
export function expose(methods: Methods): { name: string; close(): void } {
	const name = `js${++lastId}`;
	return { name, close: serve(name, methods) };
}

/** Exposes methods for as long as `use` runs. */
export async function lend<T>(methods: Methods, use: (name: string) => Promise<T>): Promise<T> {
	const { name, close } = expose(methods);
	try {
		return await use(name);
	} finally {
		close();
	}
}

/** Whether nothing but a word from Tau can make any code run again. */
export function isStalled(): boolean {
	return outgoing.size === 0 && !channel.hasOtherWork();
}

/** Describes any thrown value, as Go's `protocol.Error`. */
export function describeError(thrown: unknown): { name?: string; message: string; stack?: string } {
	if (thrown instanceof Error)
		return { name: String(thrown.name), message: String(thrown.message), stack: thrown.stack };
	try {
		return { message: String(thrown) };
	} catch {
		return { message: "a value that is not an error was thrown" };
	}
}

function receive(frame: Frame): void {
	switch (frame.kind) {
		case "c":
			void answer(frame);
			break;
		case "n":
			// A note for an object that was just withdrawn is no fault.
			find(frame.method)?.(frame.payload as never, new Incoming());
			break;
		case "x":
			incoming.get(frame.id)?.cancel();
			break;
		default:
			outgoing.get(frame.id)?.(frame);
			outgoing.delete(frame.id);
	}
}

async function answer({ id, method, payload }: Frame): Promise<void> {
	const call = new Incoming();
	incoming.set(id, call);
	try {
		const run = find(method);
		if (!run) throw new Error(`${method} is not available`);
		send("r", id, "", await run(payload as never, call));
	} catch (error) {
		send("e", id, "", describeError(error));
	} finally {
		incoming.delete(id);
	}
}

function find(name: string): Methods[string] | undefined {
	const dot = name.indexOf(".");
	const object = objects.get(name.slice(0, dot));
	return object?.[name.slice(dot + 1)]?.bind(object);
}

function send(kind: string, id: number, method: string, payload: unknown): void {
	channel.write(`${kind} ${id} ${method} ${encode(payload)}`);
}

function parse(line: string): Frame {
	const idEnd = line.indexOf(" ", 2);
	const methodEnd = line.indexOf(" ", idEnd + 1);
	return {
		kind: line.charAt(0),
		id: Number(line.slice(2, idEnd)),
		method: line.slice(idEnd + 1, methodEnd),
		payload: decode(line.slice(methodEnd + 1)),
	};
}

function unwrap({ kind, payload }: Frame): unknown {
	if (kind === "e") throw new Error((payload as { message: string }).message);
	return payload;
}

/** Extensions keep live objects in `details`, which Pi only passes along. What JSON cannot hold is left out. */
export function encode(value: unknown): string {
	try {
		return JSON.stringify(value) ?? "";
	} catch {
		return JSON.stringify(value, withoutCycles());
	}
}

function withoutCycles(): (this: unknown, key: string, value: unknown) => unknown {
	const ancestors: unknown[] = [];
	return function (_, value) {
		if (typeof value === "bigint") return String(value);
		if (typeof value !== "object" || value === null) return value;
		ancestors.length = ancestors.lastIndexOf(this) + 1;
		if (ancestors.includes(value)) return undefined;
		ancestors.push(value);
		return value;
	};
}

function decode(json: string): unknown {
	return json === "" ? undefined : JSON.parse(json);
}
