import type { Done } from "./base.ts";
import { Descriptor } from "./descriptor.ts";
import { Duplex } from "./duplex.ts";

/** A stream over something that Go has open. What is read or written before it is attached waits. */
export class Pipe extends Duplex {
	#descriptor: Descriptor | undefined;
	#referenced = true;
	readonly #waiting: ((descriptor: Descriptor) => void)[] = [];

	/** Makes one end of a child's pipe. Without a handle, the child never started. */
	static oneWay(handle: number | undefined, direction: "read" | "write"): Pipe {
		const pipe = new Pipe();
		if (direction === "read") pipe.writableFinished = pipe._writableState.ending = true;
		else pipe.readableEnded = pipe._readableState.ended = true;
		if (handle !== undefined) pipe.attach(handle);
		else if (direction === "read") pipe.push(null);
		return pipe;
	}

	attach(handle: number): void {
		const descriptor = new Descriptor(handle);
		this.#descriptor = this.#referenced ? descriptor : descriptor.unref();
		if (this.destroyed) descriptor.close();
		else for (const use of this.#waiting.splice(0)) use(descriptor);
	}

	ref(): this {
		this.#referenced = true;
		this.#descriptor?.ref();
		return this;
	}

	unref(): this {
		this.#referenced = false;
		this.#descriptor?.unref();
		return this;
	}

	override _read(): void {
		this.#use((descriptor) => descriptor.readInto(this));
	}

	override _write(chunk: Uint8Array, _encoding: string, done: Done): void {
		this.#use((descriptor) => descriptor.write(chunk, done));
	}

	override _final(done: Done): void {
		this.#use((descriptor) => [descriptor.end(), done()]);
	}

	override _destroy(error: Error | null, done: Done): void {
		this.#descriptor?.close();
		done(error);
	}

	#use(use: (descriptor: Descriptor) => void): void {
		if (this.#descriptor) use(this.#descriptor);
		else this.#waiting.push(use);
	}
}
