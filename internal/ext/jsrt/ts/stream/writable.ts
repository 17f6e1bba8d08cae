import { callable } from "../engine/callable.ts";
import { codedError } from "../engine/errors.ts";
import { nextTick } from "../engine/loop.ts";
import { wrap } from "../node/buffer.ts";
import { toBytes } from "../util/bytes.ts";
import { type Done, destroyIfDone, highWaterMarkOf, initStream, Stream, type StreamOptions } from "./base.ts";

export interface WritableOptions extends StreamOptions {
	decodeStrings?: boolean;
	defaultEncoding?: string;
	writableObjectMode?: boolean;
	write?(this: Writable, chunk: never, encoding: string, done: Done): void;
	final?(this: Writable, done: Done): void;
}

interface Write {
	chunk: unknown;
	encoding: string;
	size: number;
	done: Done | undefined;
}

/** The writes that wait their turn. */
class Outflow {
	readonly queue: Write[] = [];
	length = 0;
	/** Whether `_write` or `_final` has been called and has not answered yet. */
	busy = false;
	corked = 0;
	needDrain = false;
	ending = false;
	encoding: string;
	readonly decodeStrings: boolean;
	readonly objectMode: boolean;
	readonly highWaterMark: number;

	constructor(options: WritableOptions) {
		this.encoding = options.defaultEncoding ?? "utf8";
		this.objectMode = options.writableObjectMode ?? options.objectMode ?? false;
		this.decodeStrings = options.decodeStrings ?? true;
		this.highWaterMark = highWaterMarkOf(options, this.objectMode);
	}

	add(chunk: unknown, encoding: string, done: Done | undefined): void {
		const asItIs = this.objectMode || (typeof chunk === "string" && !this.decodeStrings);
		const data = asItIs ? chunk : wrap(toBytes(chunk, encoding));
		const size = this.objectMode ? 1 : (data as string | Uint8Array).length;
		this.queue.push({ chunk: data, encoding: asItIs ? encoding : "buffer", size, done });
		this.length += size;
	}
}

class WritableStream extends Stream {
	declare _writableState: Outflow;

	constructor(options?: WritableOptions) {
		super();
		initWritable(this, options);
	}

	get writable(): boolean {
		return !this.destroyed && !this.writableEnded;
	}

	// Old subclasses assign it.
	set writable(_: boolean) {}

	get writableEnded(): boolean {
		return this._writableState.ending;
	}

	get writableLength(): number {
		return this._writableState.length;
	}

	get writableNeedDrain(): boolean {
		return this._writableState.needDrain;
	}

	get writableHighWaterMark(): number {
		return this._writableState.highWaterMark;
	}

	_write(_chunk: unknown, _encoding: string, _done: Done): void {
		throw codedError(Error, "ERR_METHOD_NOT_IMPLEMENTED", "The _write() method is not implemented");
	}

	_final(done: Done): void {
		done();
	}

	write(chunk: unknown, encoding?: string | Done, done?: Done): boolean {
		if (typeof encoding === "function") return this.write(chunk, undefined, encoding);
		const state = this._writableState;
		if (state.ending || this.destroyed) {
			const error = state.ending
				? codedError(Error, "ERR_STREAM_WRITE_AFTER_END", "write after end")
				: codedError(Error, "ERR_STREAM_DESTROYED", "Cannot call write after a stream was destroyed");
			if (done) nextTick(done, error);
			this.destroy(error);
			return false;
		}
		state.add(chunk, encoding ?? state.encoding, done);
		const hasRoom = state.length < state.highWaterMark;
		state.needDrain ||= !hasRoom;
		pump(this);
		return hasRoom;
	}

	end(...args: unknown[]): this {
		const done = typeof args.at(-1) === "function" ? (args.pop() as Done) : undefined;
		if (args[0] !== undefined && args[0] !== null) this.write(args[0], args[1] as string | undefined);
		if (done && (this.writableFinished || this.destroyed)) nextTick(done, this.errored);
		else if (done) this.once("finish", done).once("close", () => this.writableFinished || done(this.errored));
		this._writableState.corked = 0;
		this._writableState.ending = true;
		pump(this);
		return this;
	}

	cork(): void {
		this._writableState.corked++;
	}

	uncork(): void {
		this._writableState.corked = Math.max(this._writableState.corked - 1, 0);
		pump(this);
	}

	setDefaultEncoding(encoding: string): this {
		this._writableState.encoding = encoding;
		return this;
	}
}

export function initWritable(stream: Writable, options: WritableOptions = {}): void {
	initStream(stream, options, "write", "final");
	stream._writableState = new Outflow(options);
	stream.writableFinished = false;
}

/** Starts the next write, and goes on for as long as they finish at once. */
function pump(stream: Writable): void {
	const state = stream._writableState;
	while (!state.busy && !state.corked && !stream.destroyed) {
		const write = state.queue.shift();
		if (!write) {
			if (state.ending) finish(stream);
			return;
		}
		let returned = false;
		state.busy = true;
		stream._write(write.chunk, write.encoding, (error) => {
			state.busy = false;
			state.length -= write.size;
			if (write.done || state.needDrain) nextTick(announce, stream, write, error);
			if (error) fail(stream, error);
			else if (returned) pump(stream);
		});
		returned = true;
	}
}

function announce(stream: Writable, write: Write, error?: Error | null): void {
	const state = stream._writableState;
	if (state.needDrain && state.length === 0 && !state.ending && !stream.destroyed) {
		state.needDrain = false;
		stream.emit("drain");
	}
	write.done?.(error ?? null);
}

function fail(stream: Writable, error: Error): void {
	for (const { done } of stream._writableState.queue.splice(0)) if (done) nextTick(done, error);
	stream.destroy(error);
}

function finish(stream: Writable): void {
	stream._writableState.busy = true; // for good
	stream._final((error) => {
		if (error) return fail(stream, error);
		nextTick(() => {
			if (stream.destroyed) return;
			stream.writableFinished = true;
			stream.emit("finish");
			destroyIfDone(stream);
		});
	});
}

export type Writable = WritableStream;
export const Writable = callable(WritableStream, initWritable);
