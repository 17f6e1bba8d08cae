import { concat, decode, type Encoding, encodingNamed, incompleteTail, toBytes } from "../util/bytes.ts";

export class StringDecoder {
	readonly encoding: Encoding;
	#held: Uint8Array = new Uint8Array();

	constructor(encoding?: string) {
		this.encoding = encodingNamed(encoding);
	}

	write(chunk: string | ArrayBufferView): string {
		if (typeof chunk === "string") return chunk;
		const bytes = this.#held.length > 0 ? concat([this.#held, toBytes(chunk)]) : toBytes(chunk);
		const whole = bytes.length - incompleteTail(bytes, this.encoding);
		this.#held = bytes.slice(whole);
		return decode(bytes.subarray(0, whole), this.encoding);
	}

	end(chunk?: string | ArrayBufferView): string {
		const text = (chunk === undefined ? "" : this.write(chunk)) + decode(this.#held, this.encoding);
		this.#held = new Uint8Array();
		return text;
	}
}
