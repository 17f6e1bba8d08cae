import { bind, callAsync, Referable } from "../engine/go.ts";
import type { Done } from "./base.ts";
import type { Readable } from "./readable.ts";

const close = bind<(handle: number) => void>("io.close");
const closeWrite = bind<(handle: number) => void>("io.closeWrite");

/** A pipe, socket or file that Go has open, as the source or sink of a stream. */
export class Descriptor extends Referable {
	readonly handle: number;

	constructor(handle: number) {
		super();
		this.handle = handle;
	}

	readInto(stream: Readable): void {
		callAsync<Uint8Array | undefined>(this, "io.read", this.handle).then(
			(bytes) => stream.destroyed || stream.push(bytes ?? null),
			(error) => stream.destroy(error),
		);
	}

	write(bytes: Uint8Array, done: Done): void {
		callAsync(undefined, "io.write", this.handle, bytes).then(() => done(), done);
	}

	/** Tells the other side that nothing more will come. It may have left already, which is no fault. */
	end(): void {
		attempt(() => closeWrite(this.handle));
	}

	close(): void {
		this.unref(); // a read of the terminal cannot be broken off
		attempt(() => close(this.handle));
	}
}

function attempt(action: () => void): void {
	try {
		action();
	} catch {
		// It was closed before.
	}
}
