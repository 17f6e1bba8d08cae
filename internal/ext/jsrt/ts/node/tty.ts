import { needsNode } from "../engine/builtins.ts";
import { bind } from "../engine/go.ts";
import { Descriptor } from "../stream/descriptor.ts";
import { Readable } from "../stream/readable.ts";
import { Writable } from "../stream/writable.ts";

const sizeOf = bind<(fd: number) => [columns?: number, rows?: number]>("tty.size");
const write = bind<(fd: number, data: Uint8Array) => number>("io.write");

export function isatty(fd: number): boolean {
	return sizeOf(fd).length > 0;
}

export class ReadStream extends Readable {
	readonly fd: number;
	readonly isTTY: true | undefined;
	readonly #descriptor: Descriptor;

	constructor(fd: number) {
		super();
		this.fd = fd;
		this.isTTY = isatty(fd) || undefined;
		this.#descriptor = new Descriptor(fd);
		// Pausing is how a program says that it waits for input no more.
		this.on("pause", () => this.unref()).on("resume", () => this.ref());
	}

	override _read(): void {
		this.#descriptor.readInto(this);
	}

	setRawMode(): never {
		throw needsNode("setRawMode");
	}

	ref(): this {
		this.#descriptor.ref();
		return this;
	}

	unref(): this {
		this.#descriptor.unref();
		return this;
	}
}

/** Writes before it returns, so that nothing is lost at process.exit. */
export class WriteStream extends Writable {
	readonly fd: number;
	declare isTTY: true | undefined;
	declare columns: number | undefined;
	declare rows: number | undefined;

	constructor(fd: number) {
		super();
		this.fd = fd;
		const [columns, rows] = sizeOf(fd);
		if (columns !== undefined) Object.assign(this, { isTTY: true, columns, rows });
	}

	override _write(chunk: Uint8Array, _encoding: string, done: (error?: Error) => void): void {
		try {
			write(this.fd, chunk);
		} catch (error) {
			done(error as Error);
			return;
		}
		done();
	}
}
