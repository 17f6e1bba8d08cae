import { Buffer } from "../node/buffer.ts";
import type { Done } from "../stream/base.ts";
import { Readable, type ReadableOptions } from "../stream/readable.ts";
import { Writable, type WritableOptions } from "../stream/writable.ts";
import { type PathLike, toDescriptor, toOptions } from "./arguments.ts";
import { close, open, read, write } from "./operations.ts";
import { runAsync } from "./run.ts";

interface FileOptions {
	fd?: number | { fd: number };
	flags?: string;
	mode?: number;
	encoding?: string | null;
	autoClose?: boolean;
	start?: number;
	end?: number;
}

/** The file behind a stream, which may not be open yet. */
class OpenFile {
	readonly fd: Promise<number>;
	readonly #closes: boolean;

	constructor(stream: ReadStream | WriteStream, { fd, flags, mode, autoClose = true }: FileOptions) {
		this.#closes = autoClose;
		this.fd = fd === undefined ? runAsync(open(stream.path, flags, mode)) : Promise.resolve(toDescriptor(fd) as number);
		this.fd.then(
			(opened) => fd === undefined && [stream.emit("open", opened), stream.emit("ready")],
			(error) => stream.destroy(error),
		);
	}

	close(error: Error | null, done: Done): void {
		this.fd
			.then((fd) => (this.#closes ? runAsync(close(fd)) : undefined))
			.then(
				() => done(error),
				(failure) => done(error ?? failure),
			);
	}
}

export class ReadStream extends Readable {
	readonly path: PathLike;
	bytesRead = 0;
	readonly #file: OpenFile;
	readonly #start: number | undefined;
	readonly #length: number;

	constructor(path: PathLike, given?: (FileOptions & ReadableOptions) | string) {
		const options = toOptions(given);
		super(options);
		this.path = path;
		this.#file = new OpenFile(this, options);
		this.#start = options.start;
		this.#length = (options.end ?? Number.POSITIVE_INFINITY) + 1 - (options.start ?? 0);
	}

	override _read(size: number): void {
		const buffer = Buffer.alloc(Math.min(size, this.#length - this.bytesRead));
		const position = this.#start === undefined ? null : this.#start + this.bytesRead;
		this.#file.fd
			.then((fd) => runAsync(read(fd, buffer, { position })))
			.then(
				(count) => {
					this.bytesRead += count;
					this.push(count > 0 ? buffer.subarray(0, count) : null);
				},
				(error) => this.destroy(error),
			);
	}

	override _destroy(error: Error | null, done: Done): void {
		this.#file.close(error, done);
	}

	close(done?: () => void): void {
		if (done) this.once("close", done);
		this.destroy();
	}
}

export class WriteStream extends Writable {
	readonly path: PathLike;
	bytesWritten = 0;
	readonly #file: OpenFile;
	readonly #position: number | undefined;

	constructor(path: PathLike, given?: (FileOptions & WritableOptions) | string) {
		const options = toOptions(given);
		super({ ...options, defaultEncoding: options.encoding ?? undefined });
		this.path = path;
		this.#file = new OpenFile(this, { ...options, flags: options.flags ?? "w" });
		this.#position = options.start;
	}

	override _write(chunk: Uint8Array, _encoding: string, done: Done): void {
		const position = this.#position === undefined ? null : this.#position + this.bytesWritten;
		this.#file.fd
			.then((fd) => runAsync(write(fd, chunk, { position })))
			.then((count) => {
				this.bytesWritten += count;
				done();
			}, done);
	}

	override _final(done: Done): void {
		this.#file.fd.then(() => done(), done);
	}

	override _destroy(error: Error | null, done: Done): void {
		this.#file.close(error, done);
	}

	close(done?: () => void): void {
		if (done) this.once("close", done);
		this.end();
	}
}
