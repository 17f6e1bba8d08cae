import { needsNode } from "../engine/builtins.ts";
import { codedError } from "../engine/errors.ts";
import {
	type Binary,
	concat,
	decode,
	decodeWindows1252,
	encode,
	incompleteTail,
	isUtf8,
	toBytes,
} from "../util/bytes.ts";

export class TextEncoder {
	readonly encoding = "utf-8";

	encode(text = ""): Uint8Array {
		return encode(String(text));
	}

	encodeInto(text: string, target: Uint8Array): { read: number; written: number } {
		const start = encode(text).subarray(0, target.length);
		const whole = start.subarray(0, start.length - incompleteTail(start, "utf8"));
		target.set(whole);
		return { read: decode(whole).length, written: whole.length };
	}
}

function encodingFor(label: string): "utf-8" | "utf-16le" | "utf-16be" | "windows-1252" {
	const name = label.trim().toLowerCase();
	if (/^utf-?8$/.test(name)) return "utf-8";
	if (/^utf-16(le|be)?$/.test(name)) return name === "utf-16be" ? name : "utf-16le";
	if (/^(latin1|iso-8859-1|(us-)?ascii|windows-1252)$/.test(name)) return "windows-1252";
	throw Object.assign(new RangeError(needsNode(`The encoding "${label}"`).message), {
		code: "ERR_ENCODING_NOT_SUPPORTED",
	});
}

export class TextDecoder {
	readonly encoding: ReturnType<typeof encodingFor>;
	readonly fatal: boolean;
	readonly ignoreBOM: boolean;
	#held: Uint8Array = new Uint8Array();
	#begun = false;

	constructor(label = "utf-8", options?: { fatal?: boolean; ignoreBOM?: boolean }) {
		this.encoding = encodingFor(label);
		this.fatal = options?.fatal ?? false;
		this.ignoreBOM = options?.ignoreBOM ?? false;
	}

	decode(input: Binary = new Uint8Array(), { stream = false } = {}): string {
		if (this.encoding === "windows-1252") return decodeWindows1252(toBytes(input));
		const encoding = this.encoding === "utf-8" ? "utf8" : "utf16le";
		const raw = this.#held.length > 0 ? concat([this.#held, toBytes(input)]) : toBytes(input);
		const bytes = this.encoding === "utf-16be" ? raw.map((byte, i) => raw[i ^ 1] ?? byte) : raw;
		const whole = bytes.subarray(0, bytes.length - (stream ? incompleteTail(bytes, encoding) : 0));
		this.#held = raw.slice(whole.length);
		if (this.fatal && encoding === "utf8" && !isUtf8(whole)) {
			throw codedError(
				TypeError,
				"ERR_ENCODING_INVALID_ENCODED_DATA",
				"The encoded data was not valid for encoding utf-8",
			);
		}
		const text = decode(whole, encoding);
		const marked = !this.#begun && !this.ignoreBOM && text.startsWith("\ufeff");
		this.#begun = stream && (this.#begun || text !== "");
		return marked ? text.slice(1) : text;
	}
}
