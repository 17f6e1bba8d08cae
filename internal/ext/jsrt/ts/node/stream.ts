import { nextTick } from "../engine/loop.ts";
import { highWaterMarkOf, Stream } from "../stream/base.ts";
import { Duplex, PassThrough, Transform } from "../stream/duplex.ts";
import { Readable } from "../stream/readable.ts";
import { Writable } from "../stream/writable.ts";
import { onAbort } from "./events.ts";
import * as promises from "./stream_promises.ts";

type Callback = (error?: unknown, value?: unknown) => void;

function finished(stream: Stream, options: promises.FinishedOptions | Callback, done?: Callback): () => void {
	return typeof options === "function"
		? promises.watch(stream, {}, options)
		: promises.watch(stream, options, done as Callback);
}

function pipeline(...args: unknown[]): unknown {
	const done = args.pop() as Callback;
	promises.pipeline(...args).then(
		(value) => nextTick(done, undefined, value),
		(error) => nextTick(done, error),
	);
	return args.flat().at(-1);
}

function addAbortSignal(signal: AbortSignal, stream: Stream): Stream {
	return stream.once(
		"close",
		onAbort(signal, (error) => stream.destroy(error)),
	);
}

export default Object.assign(Stream, {
	Stream,
	Readable,
	Writable,
	Duplex,
	Transform,
	PassThrough,
	finished,
	pipeline,
	addAbortSignal,
	isDestroyed: (stream: Stream) => stream.destroyed,
	isErrored: (stream: Stream) => Boolean(stream.errored),
	isReadable: (stream: Readable) => stream.readable,
	isWritable: (stream: Writable) => stream.writable,
	getDefaultHighWaterMark: (objectMode: boolean) => highWaterMarkOf({}, objectMode),
	promises: { finished: promises.finished, pipeline: promises.pipeline },
});
