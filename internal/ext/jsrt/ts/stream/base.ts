// What readable and writable streams share: destruction.

import { callable } from "../engine/callable.ts";
import { nextTick } from "../engine/loop.ts";
import { EventEmitter, onAbort } from "../node/events.ts";

export type Done = (error?: Error | null) => void;

export interface StreamOptions {
	highWaterMark?: number;
	objectMode?: boolean;
	autoDestroy?: boolean;
	emitClose?: boolean;
	signal?: AbortSignal;
}

class Base extends EventEmitter {
	// Ordinary properties, for the sake of `callable`.
	declare destroyed: boolean;
	declare closed: boolean;
	declare errored: Error | null;
	declare _options: StreamOptions;
	declare readableEnded: boolean | undefined;
	declare writableFinished: boolean | undefined;

	_destroy(error: Error | null, done: Done): void {
		done(error);
	}

	destroy(error?: Error | null): this {
		if (this.destroyed) return this;
		this.destroyed = true;
		this.errored = error ?? null;
		this._destroy(this.errored, (failure) => nextTick(announceClose, this, failure));
		return this;
	}
}

function announceClose(stream: Stream, failure?: Error | null): void {
	stream.closed = true;
	if (failure) stream.emit("error", failure);
	if (stream._options?.emitClose !== false) stream.emit("close");
}

/** Prepares a stream, and takes each of `methods` from its options as `_method`. */
export function initStream(stream: Stream, options: StreamOptions, ...methods: string[]): void {
	for (const name of ["destroy", ...methods]) {
		const method: unknown = Reflect.get(options, name);
		if (method) Reflect.set(stream, `_${name}`, method);
	}
	if (Object.hasOwn(stream, "_options")) return; // the other half of a duplex came first
	Object.assign(stream, { destroyed: false, closed: false, errored: null, _options: options });
	if (options.signal)
		nextTick(() =>
			stream.once(
				"close",
				onAbort(options.signal, (error) => stream.destroy(error)),
			),
		);
}

/** Destroys a stream once each half that it has is done. */
export function destroyIfDone(stream: Stream): void {
	const done = stream.readableEnded !== false && stream.writableFinished !== false;
	if (done && stream._options.autoDestroy !== false) stream.destroy();
}

export function highWaterMarkOf(options: StreamOptions, objectMode: boolean): number {
	return options.highWaterMark ?? (objectMode ? 16 : 64 * 1024);
}

export type Stream = Base;
export const Stream = callable(Base);
