import type { Stream } from "../stream/base.ts";
import { prematureClose, Readable } from "../stream/readable.ts";
import type { Writable } from "../stream/writable.ts";
import { onAbort, subscribe } from "./events.ts";

export interface FinishedOptions {
	readable?: boolean;
	writable?: boolean;
	signal?: AbortSignal;
}

/** Calls `done` once, when a stream is through or fails. Returns the function that stops watching. */
export function watch(stream: Stream, options: FinishedOptions, done: (error?: Error) => void): () => void {
	let settled = false;
	const settle = (error?: Error) => {
		if (settled) return;
		settled = true;
		done(error);
	};
	const check = () => {
		const reading = options.readable !== false && stream.readableEnded === false;
		const writing = options.writable !== false && stream.writableFinished === false;
		if (stream.errored) settle(stream.errored);
		else if (!reading && !writing) settle();
		else if (stream.closed) settle(prematureClose());
	};
	const stops = ["end", "finish", "close"].map((name) => subscribe(stream, name, check));
	stops.push(subscribe(stream, "error", settle), onAbort(options.signal, settle));
	process.nextTick(check);
	return () => void stops.map((stop) => stop());
}

export function finished(stream: Stream, options: FinishedOptions = {}): Promise<void> {
	return new Promise((resolve, reject) => watch(stream, options, (error) => (error ? reject(error) : resolve())));
}

const isStream = (stage: unknown): stage is Stream => typeof Object(stage).on === "function";

/** Joins streams, iterables and functions of an iterable. A failure anywhere destroys them all. */
export async function pipeline(...args: unknown[]): Promise<unknown> {
	const hasOptions = Object.getPrototypeOf(args.at(-1)) === Object.prototype;
	const { signal, end } = (hasOptions ? args.pop() : {}) as { signal?: AbortSignal; end?: boolean };
	const stages = args.length === 1 && Array.isArray(args[0]) ? args[0] : args;
	const streams: Stream[] = [];
	const waits: Promise<unknown>[] = [];
	let source: Readable | undefined;
	for (const [index, stage] of stages.entries()) {
		const last = index === stages.length - 1;
		const made: unknown = typeof stage === "function" ? stage(source ?? { signal }, { signal }) : stage;
		if (last && !isStream(made)) {
			waits.unshift(Promise.resolve(made));
			break;
		}
		const stream = isStream(made) ? made : Readable.from(made as AsyncIterable<unknown>);
		const stays =
			last && (end === false || stream === (process.stdout as unknown) || stream === (process.stderr as unknown));
		if (stream === stage) source?.pipe(stream as Writable, { end: !stays });
		if (stays) break;
		waits.push(finished(stream, { readable: !last, writable: index > 0, signal }));
		streams.push(stream);
		source = stream as Readable;
	}
	try {
		return (await Promise.all(waits))[0];
	} catch (error) {
		for (const stream of streams) stream.destroy(error as Error);
		throw error;
	}
}
