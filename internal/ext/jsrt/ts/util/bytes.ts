// Bytes and text, in Node's encodings.

import { codedError, invalidType } from "../engine/errors.ts";
import { bind } from "../engine/go.ts";

export type Encoding = "utf8" | "utf16le" | "latin1" | "ascii" | "base64" | "base64url" | "hex";
export type Binary = ArrayBufferView | ArrayBufferLike;

const encodeInGo = bind<(text: string, encoding: string) => Uint8Array<ArrayBuffer>>("text.encode");
const decodeInGo = bind<(bytes: Uint8Array, encoding: string) => string>("text.decode");
export const isUtf8 = bind<(bytes: Uint8Array) => boolean>("text.isUtf8");

const aliases: Record<string, Encoding> = {
	"utf-8": "utf8",
	"utf-16le": "utf16le",
	ucs2: "utf16le",
	"ucs-2": "utf16le",
	binary: "latin1",
};
const names = ["utf8", "utf16le", "latin1", "ascii", "base64", "base64url", "hex"] as const;

export function findEncoding(name: string): Encoding | undefined {
	const lower = String(name).toLowerCase();
	return names.find((known) => known === (aliases[lower] ?? lower));
}

export function encodingNamed(name?: string | null): Encoding {
	const encoding = !name || name === "utf8" ? "utf8" : findEncoding(name);
	if (!encoding) throw codedError(TypeError, "ERR_UNKNOWN_ENCODING", `Unknown encoding: ${name}`);
	return encoding;
}

export function encode(text: string, name?: string | null): Uint8Array<ArrayBuffer> {
	const encoding = encodingNamed(name);
	if (encoding !== "utf16le" && encoding !== "latin1" && encoding !== "ascii")
		return encodeInGo(text.toWellFormed(), encoding);
	const units = encoding === "utf16le" ? new Uint16Array(text.length) : new Uint8Array(text.length);
	for (let i = 0; i < text.length; i++) units[i] = text.charCodeAt(i);
	return new Uint8Array(units.buffer);
}

export function decode(bytes: Uint8Array, name?: string | null): string {
	const encoding = encodingNamed(name);
	if (encoding === "ascii")
		return decodeInGo(
			Uint8Array.from(bytes, (byte) => byte & 0x7f),
			"latin1",
		);
	return decodeInGo(encoding === "utf16le" ? bytes.subarray(0, bytes.length & ~1) : bytes, encoding);
}

export function decodeWindows1252(bytes: Uint8Array): string {
	return decodeInGo(bytes, "windows-1252");
}

export function isBinary(value: unknown): value is Binary {
	return ArrayBuffer.isView(value) || value instanceof ArrayBuffer || value instanceof SharedArrayBuffer;
}

/** Returns the bytes of text or of any binary type. Those of the latter are shared, not copied. */
export function toBytes(data: unknown, encoding?: string | null): Uint8Array {
	if (typeof data === "string") return encode(data, encoding);
	if (ArrayBuffer.isView(data)) return new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
	if (isBinary(data)) return new Uint8Array(data as ArrayBuffer);
	throw invalidType("data", "string or an instance of Buffer, TypedArray, or DataView", data);
}

export function concat(chunks: readonly Uint8Array[]): Uint8Array<ArrayBuffer> {
	const all = new Uint8Array(chunks.reduce((size, chunk) => size + chunk.length, 0));
	let offset = 0;
	for (const chunk of chunks) {
		all.set(chunk, offset);
		offset += chunk.length;
	}
	return all;
}

/** Counts the bytes at the end that mean nothing until more arrive. */
export function incompleteTail(bytes: Uint8Array, encoding: string): number {
	if (encoding.startsWith("base64")) return bytes.length % 3;
	if (encoding === "utf16le") {
		const odd = bytes.length % 2;
		return odd + (((bytes.at(-1 - odd) ?? 0) & 0xfc) === 0xd8 ? 2 : 0);
	}
	for (let back = 1; encoding === "utf8" && back <= Math.min(3, bytes.length); back++) {
		const byte = bytes[bytes.length - back] as number;
		if (byte >> 6 !== 0b10) return byte < 0xf8 && Math.clz32(~byte << 24) > back ? back : 0;
	}
	return 0;
}
