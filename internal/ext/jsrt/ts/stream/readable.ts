import { callable } from "../engine/callable.ts";
import { codedError } from "../engine/errors.ts";
import { nextTick } from "../engine/loop.ts";
import { Buffer, wrap } from "../node/buffer.ts";
import { type Listener, subscribe } from "../node/events.ts";
import { StringDecoder } from "../node/string_decoder.ts";
import { toBytes } from "../util/bytes.ts";
import { destroyIfDone, highWaterMarkOf, initStream, Stream, type StreamOptions } from "./base.ts";
import type { Writable } from "./writable.ts";

export interface ReadableOptions extends StreamOptions {
	encoding?: string | null;
	readableObjectMode?: boolean;
	read?(this: Readable, size: number): void;
}

/** The chunks that have been pushed and not yet read, and the state of the flow. */
class Inflow {
	chunks: unknown[] = [];
	length = 0;
	flowing: boolean | null = null;
	/** Whether `_read` has been called and has not pushed yet. */
	reading = false;
	ended = false;
	scheduled = false;
	/** Whether there is something that "readable" has not announced. */
	news = false;
	decoder: StringDecoder | undefined;
	readonly pipes = new Map<Writable, () => void>();
	readonly objectMode: boolean;
	readonly highWaterMark: number;

	constructor(options: ReadableOptions) {
		this.objectMode = options.readableObjectMode ?? options.objectMode ?? false;
		this.highWaterMark = highWaterMarkOf(options, this.objectMode);
	}

	add(chunk: unknown, first: boolean): void {
		const size = this.#sizeOf(chunk);
		if (size === 0) return;
		if (first) this.chunks.unshift(chunk);
		else this.chunks.push(chunk);
		this.length += size;
		this.news = true;
	}

	/** Takes `size` bytes, or without a size the next chunk if flowing and else all. Returns null if there is too little. */
	take(size?: number): unknown {
		if (this.length === 0 || size === 0) return null;
		if (this.objectMode || (size === undefined && (this.flowing || this.chunks.length === 1))) {
			this.length -= this.#sizeOf(this.chunks[0]);
			return this.chunks.shift();
		}
		const wanted = size ?? this.length;
		if (wanted > this.length && !this.ended) return null;
		const all = this.decoder ? this.chunks.join("") : Buffer.concat(this.chunks as Buffer[]);
		this.length = Math.max(all.length - wanted, 0);
		this.chunks = this.length > 0 ? [all.slice(wanted)] : [];
		return all.slice(0, wanted);
	}

	#sizeOf(chunk: unknown): number {
		return this.objectMode ? 1 : (chunk as string | Buffer).length;
	}
}

class ReadableStream extends Stream {
	declare _readableState: Inflow;

	constructor(options?: ReadableOptions) {
		super();
		initReadable(this, options);
	}

	static from(source: Iterable<unknown> | AsyncIterable<unknown>, options?: ReadableOptions): Readable {
		const whole = typeof source === "string" || source instanceof Uint8Array;
		const items = (async function* () {
			yield* whole ? [source] : source;
		})();
		const stream = new Readable({ objectMode: true, ...options });
		stream._read = () =>
			void items.next().then(
				({ done, value }) => stream.push(done ? null : value),
				(error) => stream.destroy(error),
			);
		return stream.once("close", () => items.return());
	}

	static fromWeb(source: AsyncIterable<unknown>, options?: ReadableOptions): Readable {
		return Readable.from(source, { objectMode: false, ...options });
	}

	static toWeb(source: Readable): unknown {
		return globalThis.ReadableStream.from(source);
	}

	get readable(): boolean {
		return !this.destroyed && !this.readableEnded;
	}

	// Old subclasses assign it.
	set readable(_: boolean) {}

	get readableFlowing(): boolean | null {
		return this._readableState.flowing;
	}

	get readableLength(): number {
		return this._readableState.length;
	}

	get readableHighWaterMark(): number {
		return this._readableState.highWaterMark;
	}

	get readableObjectMode(): boolean {
		return this._readableState.objectMode;
	}

	get readableEncoding(): string | null {
		return this._readableState.decoder?.encoding ?? null;
	}

	_read(_size: number): void {
		this.destroy(codedError(Error, "ERR_METHOD_NOT_IMPLEMENTED", "The _read() method is not implemented"));
	}

	push(chunk: unknown, encoding?: string): boolean {
		const state = this._readableState;
		state.reading = false;
		if (chunk === null) {
			const rest = state.decoder?.end();
			if (rest) state.add(rest, false);
			state.ended = state.news = true;
		} else if (state.objectMode) {
			state.add(chunk, false);
		} else if (chunk !== undefined) {
			const bytes = Buffer.isBuffer(chunk) ? chunk : wrap(toBytes(chunk, encoding));
			state.add(state.decoder ? state.decoder.write(bytes) : bytes, false);
		}
		schedule(this);
		return !state.ended && (state.length < state.highWaterMark || state.length === 0);
	}

	unshift(chunk: unknown): void {
		const state = this._readableState;
		state.add(typeof chunk === "string" && !state.decoder && !state.objectMode ? Buffer.from(chunk) : chunk, true);
		schedule(this);
	}

	read(size?: number): unknown {
		const state = this._readableState;
		if (state.length < (size ?? 1)) requestMore(this);
		const chunk = state.take(size);
		if (chunk !== null) this.emit("data", chunk);
		schedule(this);
		return chunk;
	}

	setEncoding(encoding: string): this {
		const state = this._readableState;
		state.decoder = new StringDecoder(encoding);
		const waiting = state.chunks.splice(0) as Buffer[];
		state.length = 0;
		for (const chunk of waiting) state.add(state.decoder.write(chunk), false);
		return this;
	}

	override on(name: string | symbol, listener: Listener): this {
		super.on(name, listener);
		if (name === "data" && this._readableState.flowing !== false) this.resume();
		if (name === "readable") {
			this._readableState.flowing = false;
			schedule(this);
		}
		return this;
	}

	pause(): this {
		if (this._readableState.flowing === false) return this;
		this._readableState.flowing = false;
		this.emit("pause");
		return this;
	}

	resume(): this {
		if (this._readableState.flowing) return this;
		this._readableState.flowing = true;
		nextTick(() => this._readableState.flowing && this.emit("resume"));
		schedule(this);
		return this;
	}

	isPaused(): boolean {
		return this._readableState.flowing === false;
	}

	pipe<W extends Writable>(target: W, options?: { end?: boolean }): W {
		const standard = Reflect.get(target, "fd") === 1 || Reflect.get(target, "fd") === 2;
		const end = () => options?.end !== false && !standard && target.end();
		const stops = [
			subscribe(this, "data", (chunk) => target.write(chunk) === false && this.pause()),
			subscribe(this, "end", end),
			subscribe(target, "drain", () => this.resume()),
			subscribe(target, "close", () => this.unpipe(target)),
		];
		this._readableState.pipes.set(target, () => stops.map((stop) => stop()));
		if (this.readableEnded) nextTick(end);
		target.emit("pipe", this);
		this.resume();
		return target;
	}

	unpipe(only?: Writable): this {
		const { pipes } = this._readableState;
		for (const [target, stop] of pipes) {
			if (only && only !== target) continue;
			stop();
			pipes.delete(target);
			target.emit("unpipe", this);
		}
		return this.listenerCount("data") === 0 ? this.pause() : this.resume();
	}

	async *[Symbol.asyncIterator](): AsyncGenerator<unknown> {
		let wake = (): void => undefined;
		const stops = ["readable", "end", "error", "close"].map((name) => subscribe(this, name, () => wake()));
		try {
			while (!this.readableEnded) {
				if (this.destroyed) throw this.errored ?? prematureClose();
				const chunk = this.read();
				if (chunk !== null) yield chunk;
				else await new Promise<void>((resolve) => (wake = resolve));
			}
		} finally {
			this.destroy();
			nextTick(() => stops.map((stop) => stop())); // after the error that the loop has thrown is announced
		}
	}

	toArray(): Promise<unknown[]> {
		return Array.fromAsync(this);
	}
}

export function prematureClose(): Error {
	return codedError(Error, "ERR_STREAM_PREMATURE_CLOSE", "Premature close");
}

export function initReadable(stream: Readable, options: ReadableOptions = {}): void {
	initStream(stream, options, "read");
	stream._readableState = new Inflow(options);
	stream.readableEnded = false;
	if (options.encoding) stream.setEncoding(options.encoding);
}

function requestMore(stream: Readable): void {
	const state = stream._readableState;
	if (state.reading || state.ended || stream.destroyed) return;
	state.reading = true;
	try {
		stream._read(state.highWaterMark);
	} catch (error) {
		stream.destroy(error as Error);
	}
}

function schedule(stream: Readable): void {
	if (stream._readableState.scheduled) return;
	stream._readableState.scheduled = true;
	nextTick(flow, stream);
}

/** Hands on what has arrived, then ends the stream or asks for more. */
function flow(stream: Readable): void {
	const state = stream._readableState;
	state.scheduled = false;
	const watched = stream.listenerCount("readable") > 0;
	if (watched && state.news && !stream.destroyed) {
		state.news = false;
		stream.emit("readable");
	}
	while (state.flowing && state.length > 0 && !stream.destroyed) stream.emit("data", state.take());
	if (stream.destroyed || stream.readableEnded || (state.flowing === null && !watched)) return;
	if (state.ended && state.length === 0) {
		stream.readableEnded = true;
		stream.emit("end");
		destroyIfDone(stream);
	} else if (state.length < state.highWaterMark || state.length === 0) {
		requestMore(stream);
	}
}

export type Readable = ReadableStream;
export const Readable = callable(ReadableStream, initReadable);
