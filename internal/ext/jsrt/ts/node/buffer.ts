import { codedError, invalidType } from "../engine/errors.ts";
import {
	type Binary,
	concat,
	decode,
	encode,
	findEncoding,
	isBinary,
	toBytes,
	isUtf8 as validUtf8,
} from "../util/bytes.ts";

type Needle = string | number | Uint8Array;

class Bytes extends Uint8Array<ArrayBuffer> {
	override toString(encoding?: string, start = 0, end = this.length): string {
		return decode(this.subarray(Math.max(start, 0), Math.max(end, 0)), encoding);
	}

	toJSON() {
		return { type: "Buffer", data: [...this] };
	}

	/** Unlike that of other typed arrays, this shares its memory. */
	override slice(start?: number, end?: number): Bytes {
		return this.subarray(start, end) as Bytes;
	}

	equals(other: Uint8Array): boolean {
		return this.length === other.length && compare(this, other) === 0;
	}

	compare(other: Uint8Array, otherStart?: number, otherEnd?: number, start?: number, end?: number): number {
		return compare(this.subarray(start, end), other.subarray(otherStart, otherEnd));
	}

	copy(target: Uint8Array, targetStart = 0, start = 0, end = this.length): number {
		const part = this.subarray(start, Math.min(end, start + Math.max(target.length - targetStart, 0)));
		if (part.length > 0) target.set(part, targetStart);
		return part.length;
	}

	write(text: string, ...rest: (number | string | undefined)[]): number {
		const encoding = rest.find((arg) => typeof arg === "string");
		const [offset = 0, length = this.length] = rest.filter((arg) => typeof arg === "number");
		const bytes = encode(text, encoding);
		let size = Math.min(bytes.length, length, this.length - offset);
		if (findEncoding(encoding ?? "utf8") === "utf8") while (size > 0 && (bytes[size] ?? 0) >> 6 === 0b10) size--;
		this.set(bytes.subarray(0, size), offset);
		return size;
	}

	override fill(value: Needle, ...rest: (number | string | undefined)[]): this {
		const [start = 0, end = this.length] = rest.filter((arg) => typeof arg === "number");
		if (typeof value === "number") return super.fill(value, start, end);
		const pattern = toBytes(
			value,
			rest.find((arg) => typeof arg === "string"),
		);
		for (let i = start; i < end; i++) this[i] = pattern[(i - start) % pattern.length] ?? 0;
		return this;
	}

	override indexOf(needle: Needle, from: number | string = 0, encoding?: string): number {
		if (typeof from === "string") return this.indexOf(needle, 0, from);
		if (typeof needle === "number") return super.indexOf(needle & 0xff, from);
		return latin1(this).indexOf(latin1(toBytes(needle, encoding)), from < 0 ? this.length + from : from);
	}

	override lastIndexOf(needle: Needle, from: number | string = this.length, encoding?: string): number {
		if (typeof from === "string") return this.lastIndexOf(needle, this.length, from);
		if (typeof needle === "number") return super.lastIndexOf(needle & 0xff, from);
		return latin1(this).lastIndexOf(latin1(toBytes(needle, encoding)), from < 0 ? this.length + from : from);
	}

	override includes(needle: Needle, from?: number | string, encoding?: string): boolean {
		return this.indexOf(needle, from, encoding) >= 0;
	}

	swap16(): this {
		for (let i = 0; i + 1 < this.length; i += 2) this.subarray(i, i + 2).reverse();
		return this;
	}

	[Symbol.for("nodejs.util.inspect.custom")](): string {
		const more = this.length > 50 ? ` ... ${this.length - 50} more byte${this.length > 51 ? "s" : ""}` : "";
		return `<Buffer ${this.toString("hex", 0, 50).replace(/..(?!$)/g, "$& ")}${more}>`;
	}
}

function latin1(bytes: Uint8Array): string {
	return decode(bytes, "latin1");
}

function compare(a: Uint8Array, b: Uint8Array): number {
	for (let i = 0; i < a.length && i < b.length; i++)
		if (a[i] !== b[i]) return Math.sign((a[i] as number) - (b[i] as number));
	return Math.sign(a.length - b.length);
}

function window(bytes: Bytes, offset: number, size: number): DataView {
	if (offset >= 0 && offset + size <= bytes.length) return new DataView(bytes.buffer, bytes.byteOffset + offset, size);
	const message = `The value of "offset" is out of range. It must be >= 0 and <= ${bytes.length - size}. Received ${offset}`;
	throw codedError(RangeError, "ERR_OUT_OF_RANGE", message);
}

/** Adds `read` and `write` followed by a name, under both of Node's spellings. */
function defineAccess(
	name: string,
	read: (this: Bytes, ...args: never[]) => unknown,
	write: (this: Bytes, ...args: never[]) => number,
) {
	for (const spelling of [name, name.replace("UInt", "Uint")]) {
		Object.assign(Bytes.prototype, { [`read${spelling}`]: read, [`write${spelling}`]: write });
	}
}

function defineNumber(name: string, size: number, little: boolean): void {
	const type = name.replace("UInt", "Uint").replace("Float", "Float32").replace("Double", "Float64") as "Int32";
	defineAccess(
		size === 1 ? name : name + (little ? "LE" : "BE"),
		function (offset: number = 0) {
			return window(this, offset, size)[`get${type}`](0, little);
		},
		function (value: number, offset: number = 0) {
			window(this, offset, size)[`set${type}`](0, value, little);
			return offset + size;
		},
	);
}

function defineInteger(name: "Int" | "UInt", little: boolean): void {
	defineAccess(
		name + (little ? "LE" : "BE"),
		function (offset: number, size: number) {
			const view = window(this, offset, size);
			let value = 0;
			for (let i = 0; i < size; i++) value = value * 256 + view.getUint8(little ? size - 1 - i : i);
			return name === "Int" ? Number(BigInt.asIntN(size * 8, BigInt(value))) : value;
		},
		function (value: number, offset: number, size: number) {
			const view = window(this, offset, size);
			for (let i = 0; i < size; i++) view.setUint8(little ? i : size - 1 - i, Math.floor(value / 256 ** i));
			return offset + size;
		},
	);
}

const numberSizes = {
	Int8: 1,
	UInt8: 1,
	Int16: 2,
	UInt16: 2,
	Int32: 4,
	UInt32: 4,
	BigInt64: 8,
	BigUInt64: 8,
	Float: 4,
	Double: 8,
};
for (const little of [false, true]) {
	for (const [name, size] of Object.entries(numberSizes)) defineNumber(name, size, little);
	defineInteger("Int", little);
	defineInteger("UInt", little);
}

/** Views bytes as a Buffer, without copying them. */
export function wrap(bytes: Uint8Array): Bytes {
	return new Bytes(bytes.buffer as ArrayBuffer, bytes.byteOffset, bytes.length);
}

function from(value: unknown, encodingOrOffset?: string | number, length?: number): Bytes {
	if (typeof value === "string")
		return wrap(encode(value, typeof encodingOrOffset === "string" ? encodingOrOffset : undefined));
	if (isBinary(value) && !ArrayBuffer.isView(value))
		return new Bytes(value as ArrayBuffer, encodingOrOffset as number, length);
	if (typeof value === "object" && value !== null) {
		if ("length" in value) return wrap(new Uint8Array(value as ArrayLike<number>));
		if ("data" in value && Array.isArray(value.data)) return from(value.data);
	}
	throw invalidType("first", "string or an instance of Buffer, ArrayBuffer, or Array or an Array-like Object", value);
}

function alloc(size: number, fill?: Needle, encoding?: string): Bytes {
	const bytes = new Bytes(new ArrayBuffer(size));
	return fill === undefined ? bytes : bytes.fill(fill, encoding);
}

// A function, because old code calls it with and without `new`.
function legacyBuffer(value: unknown, encodingOrOffset?: string | number, length?: number): Bytes {
	return typeof value === "number" ? alloc(value) : from(value, encodingOrOffset, length);
}

export type Buffer = Bytes;
export const Buffer = Object.assign(legacyBuffer, {
	prototype: Bytes.prototype,
	poolSize: 8192,
	from,
	alloc,
	compare,
	allocUnsafe: (size: number) => alloc(size),
	allocUnsafeSlow: (size: number) => alloc(size),
	isBuffer: (value: unknown): value is Bytes => value instanceof Bytes,
	isEncoding: (name: string) => findEncoding(name) !== undefined,
	byteLength: (data: string | Binary, encoding?: string) => toBytes(data, encoding).length,
	concat(chunks: readonly Uint8Array[], length?: number): Bytes {
		const stranger = chunks.findIndex((chunk) => !(chunk instanceof Uint8Array));
		if (stranger >= 0) throw invalidType(`list[${stranger}]`, "Buffer or Uint8Array", chunks[stranger]);
		const all = concat(chunks);
		return new Bytes(length === undefined ? all.buffer : all.buffer.transfer(length));
	},
});

Object.defineProperty(legacyBuffer, "name", { value: "Buffer" });
Object.defineProperty(legacyBuffer, Symbol.species, { value: Bytes });
Object.defineProperty(Bytes.prototype, "constructor", { value: legacyBuffer });

export function btoa(text: string): string {
	if (/[^\x00-\xff]/.test(text)) throw new DOMException("Invalid character", "InvalidCharacterError");
	return decode(encode(String(text), "latin1"), "base64");
}

export function atob(text: string): string {
	const digits = String(text).replace(/[\t\n\f\r ]/g, "");
	const bare = digits.length % 4 === 0 ? digits.replace(/==?$/, "") : digits;
	if (bare.length % 4 === 1 || /[^A-Za-z0-9+/]/.test(bare))
		throw new DOMException("Invalid character", "InvalidCharacterError");
	return latin1(encode(bare, "base64"));
}

export const kMaxLength = 2 ** 31 - 1;
export const kStringMaxLength = 2 ** 30 - 1;

export default {
	Buffer,
	atob,
	btoa,
	kMaxLength,
	kStringMaxLength,
	constants: { MAX_LENGTH: kMaxLength, MAX_STRING_LENGTH: kStringMaxLength },
	isUtf8: (data: Binary) => validUtf8(toBytes(data)),
	isAscii: (data: Binary) => toBytes(data).every((byte) => byte < 0x80),
	get Blob() {
		return Blob;
	},
	get File() {
		return File;
	},
};
