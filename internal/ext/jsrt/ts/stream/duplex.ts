import { callable } from "../engine/callable.ts";
import { codedError } from "../engine/errors.ts";
import { type Done, initStream } from "./base.ts";
import { initReadable, Readable, type ReadableOptions } from "./readable.ts";
import { initWritable, Writable, type WritableOptions } from "./writable.ts";

type Transformed = (error?: Error | null, output?: unknown) => void;

export interface DuplexOptions extends ReadableOptions, WritableOptions {
	allowHalfOpen?: boolean;
}

class DuplexStream extends Readable {
	constructor(options?: DuplexOptions) {
		super(options);
		addWritableHalf(this as unknown as Duplex, options);
	}
}

// A class has one parent, so the writable half is copied in.
const { constructor: _, ...writableHalf } = Object.getOwnPropertyDescriptors(Writable.prototype);
Object.defineProperties(DuplexStream.prototype, writableHalf as PropertyDescriptorMap);
Object.defineProperty(Writable, Symbol.hasInstance, {
	value(this: unknown, value: unknown) {
		return (
			Function.prototype[Symbol.hasInstance].call(this, value) || (this === Writable && value instanceof DuplexStream)
		);
	},
});

function addWritableHalf(stream: Duplex, options?: DuplexOptions): void {
	initWritable(stream, options);
	if (options?.allowHalfOpen === false) stream.once("end", () => stream.end());
}

function initDuplex(stream: Duplex, options?: DuplexOptions): void {
	initReadable(stream, options);
	addWritableHalf(stream, options);
}

/** The methods that a subclass may override. */
interface WritableHooks {
	_write(chunk: unknown, encoding: string, done: Done): void;
	_final(done: Done): void;
}

export interface Duplex extends Readable, Omit<Writable, keyof Readable | keyof WritableHooks>, WritableHooks {}
export const Duplex = callable(DuplexStream as unknown as new (options?: DuplexOptions) => Duplex, initDuplex);

class TransformStream extends Duplex {
	/** Finishes the write that waits for room on the readable side. */
	declare _resume: Done | undefined;

	constructor(options: DuplexOptions = {}) {
		super(options);
		initStream(this, options, "transform", "flush");
	}

	_transform(_chunk: unknown, _encoding: string, _done: Transformed): void {
		throw codedError(Error, "ERR_METHOD_NOT_IMPLEMENTED", "The _transform() method is not implemented");
	}

	_flush(done: Transformed): void {
		done();
	}

	override _write(chunk: unknown, encoding: string, done: Done): void {
		this._transform(chunk, encoding, (error, output) => {
			if (error) return done(error);
			if (output !== undefined && output !== null) this.push(output);
			if (this.readableLength < this.readableHighWaterMark || this._readableState.reading) done();
			else this._resume = done;
		});
	}

	override _final(done: Done): void {
		this._flush((error, output) => {
			if (error) return done(error);
			if (output !== undefined && output !== null) this.push(output);
			this.push(null);
			done();
		});
	}

	override _read(): void {
		const resume = this._resume;
		this._resume = undefined;
		resume?.();
	}
}

function initTransform(stream: Transform, options: DuplexOptions = {}): void {
	initDuplex(stream, options);
	initStream(stream, options, "transform", "flush");
}

export type Transform = TransformStream;
export const Transform = callable(TransformStream, initTransform);

export const PassThrough = callable(
	class PassThrough extends Transform {
		override _transform(chunk: unknown, _encoding: string, done: Transformed): void {
			done(null, chunk);
		}
	},
	initTransform,
);
