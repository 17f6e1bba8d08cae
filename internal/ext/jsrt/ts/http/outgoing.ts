import { codedError } from "../engine/errors.ts";
import type { Socket } from "../node/net.ts";
import type { Done } from "../stream/base.ts";
import type { Descriptor } from "../stream/descriptor.ts";
import { Writable } from "../stream/writable.ts";
import { toBytes } from "../util/bytes.ts";
import type { HeaderPairs } from "./incoming.ts";

type Value = string | number | readonly string[];
export type HeaderList = Record<string, Value | undefined> | Value[] | [string, Value][];

export function validateHeaderName(name: unknown): void {
	if (typeof name === "string" && /^[\w!#$%&'*+.^`|~-]+$/.test(name)) return;
	throw codedError(TypeError, "ERR_INVALID_HTTP_TOKEN", `Header name must be a valid HTTP token ["${name}"]`);
}

export function validateHeaderValue(name: string, value: unknown): void {
	if (value === undefined)
		throw codedError(TypeError, "ERR_HTTP_INVALID_HEADER_VALUE", `Invalid value "undefined" for header "${name}"`);
	if (/[^\t\x20-\x7e\x80-\xff]/.test(String(value)))
		throw codedError(TypeError, "ERR_INVALID_CHAR", `Invalid character in header content ["${name}"]`);
}

/** What a client's request and a server's response share: headers, then a body. */
export abstract class OutgoingMessage extends Writable {
	readonly socket: Socket;
	headersSent = false;
	readonly #headers = new Map<string, [name: string, value: Value]>();
	#sink: Descriptor | undefined;

	constructor(socket: Socket) {
		super({ autoDestroy: false }); // it lasts as long as the other half of the exchange
		this.socket = socket;
	}

	/** Sends the head and returns where the body goes. The body's length is known if it comes in one piece. */
	protected abstract _sendHead(headers: HeaderPairs, length: number | undefined): Descriptor;

	get connection(): Socket {
		return this.socket;
	}

	get finished(): boolean {
		return this.writableEnded;
	}

	setHeader(name: string, value: Value): this {
		this._checkHeadIsOpen("set");
		validateHeaderName(name);
		validateHeaderValue(name, value);
		this.#headers.set(name.toLowerCase(), [name, value]);
		return this;
	}

	appendHeader(name: string, value: Value): this {
		const old = this.getHeader(name);
		return this.setHeader(name, old === undefined ? value : [old, value].flat().map(String));
	}

	setHeaders(headers: Iterable<[string, Value]>): this {
		return this._takeHeaders([...headers]);
	}

	getHeader(name: string): Value | undefined {
		return this.#headers.get(name.toLowerCase())?.[1];
	}

	hasHeader(name: string): boolean {
		return this.#headers.has(name.toLowerCase());
	}

	removeHeader(name: string): void {
		this._checkHeadIsOpen("remove");
		this.#headers.delete(name.toLowerCase());
	}

	getHeaderNames(): string[] {
		return [...this.#headers.keys()];
	}

	getRawHeaderNames(): string[] {
		return [...this.#headers.values()].map(([name]) => name);
	}

	getHeaders(): Record<string, Value> {
		const entries = [...this.#headers].map(([name, [, value]]) => [name, value]);
		return Object.assign(Object.create(null), Object.fromEntries(entries));
	}

	setTimeout(milliseconds: number, callback?: () => void): this {
		this.socket.setTimeout(milliseconds);
		return callback ? this.once("timeout", callback) : this;
	}

	flushHeaders(): void {
		this.#open(undefined).write(new Uint8Array(), () => undefined);
	}

	override write(chunk: unknown, encoding?: string | Done, done?: Done): boolean {
		if (!this.destroyed) this.#open(undefined);
		return super.write(chunk, encoding, done);
	}

	override end(...args: unknown[]): this {
		const [last, encoding] = args.filter((arg) => typeof arg !== "function");
		if (this.writableEnded) return this;
		if (!this.#sink && !this.destroyed) this.#open(toBytes(last ?? "", encoding as string | undefined).length);
		return super.end(...args);
	}

	override _write(chunk: Uint8Array, _encoding: string, done: Done): void {
		this.socket.touch();
		this.#sink?.write(chunk, done);
	}

	override _final(done: Done): void {
		this.#sink?.end();
		done();
	}

	/** Takes an object, a list of pairs, or names and values in turn. A name that a list repeats is sent again. */
	protected _takeHeaders(list: HeaderList = {}): this {
		const flat = (Array.isArray(list) && !Array.isArray(list[0]) ? list : toPairs(list).flat()) as Value[];
		for (let i = 0; i < flat.length; i += 2) this.removeHeader(String(flat[i]));
		for (let i = 0; i < flat.length; i += 2) this.appendHeader(String(flat[i]), flat[i + 1] as Value);
		return this;
	}

	protected _checkHeadIsOpen(action: string): void {
		if (this.headersSent)
			throw codedError(Error, "ERR_HTTP_HEADERS_SENT", `Cannot ${action} headers after they are sent to the client`);
	}

	/** Middleware wraps `writeHead` and expects it to be called for every response. */
	protected _implicitHeader(): void {
		this.headersSent = true;
	}

	#open(length: number | undefined): Descriptor {
		if (this.#sink) return this.#sink;
		const chosen = this.headersSent;
		if (!chosen) this._implicitHeader();
		const pairs = [...this.#headers.values()].flatMap(([name, value]) =>
			[value].flat().map((each): [string, string] => [name, String(each)]),
		);
		this.#sink = this._sendHead(pairs, chosen || this.hasHeader("transfer-encoding") ? undefined : length);
		return this.#sink;
	}
}

function toPairs(list: HeaderList): unknown[] {
	return Array.isArray(list) ? list : Object.entries(list);
}
