import { concat, decode, isBinary, toBytes } from "../util/bytes.ts";
import { Pairs } from "./pairs.ts";
import { ReadableStream } from "./readable.ts";

const contents = new WeakMap<Blob, Uint8Array<ArrayBuffer>>();

/** Joins strings, binary data and blobs. */
export function bytesOf(parts: Iterable<unknown>): Uint8Array<ArrayBuffer> {
	return concat([...parts].map((part) => contents.get(part as Blob) ?? toBytes(isBinary(part) ? part : String(part))));
}

export class Blob {
	readonly size: number;
	readonly type: string;

	constructor(parts: Iterable<unknown> = [], options?: { type?: string }) {
		const bytes = bytesOf(parts);
		contents.set(this, bytes);
		this.size = bytes.length;
		this.type = options?.type?.toLowerCase() ?? "";
	}

	async bytes(): Promise<Uint8Array<ArrayBuffer>> {
		return bytesOf([this]);
	}

	async arrayBuffer(): Promise<ArrayBuffer> {
		return bytesOf([this]).buffer;
	}

	async text(): Promise<string> {
		return decode(bytesOf([this]));
	}

	slice(start?: number, end?: number, type?: string): Blob {
		return new Blob([contents.get(this)?.subarray(start, end)], { type });
	}

	stream(): ReadableStream<Uint8Array> {
		return ReadableStream.from<Uint8Array>([bytesOf([this])]);
	}

	get [Symbol.toStringTag](): string {
		return this.constructor.name;
	}
}

export class File extends Blob {
	readonly name: string;
	readonly lastModified: number;

	constructor(parts: Iterable<unknown>, name: string, options?: { type?: string; lastModified?: number }) {
		super(parts, options);
		this.name = name;
		this.lastModified = options?.lastModified ?? Date.now();
	}
}

export class FormData extends Pairs<string | File> {
	protected override convert(value: unknown, filename?: string): string | File {
		if (!(value instanceof Blob)) return String(value);
		return new File([value], filename ?? (value instanceof File ? value.name : "blob"), value);
	}
}

/** Encodes a form as multipart/form-data. */
export function encodeForm(form: FormData): Blob {
	const boundary = `----tau${crypto.randomUUID()}`;
	const quote = (text: string) => `"${text.replace(/[\r\n"]/g, encodeURIComponent)}"`;
	const parts = [...form].flatMap(([name, value]) => {
		const file =
			value instanceof File
				? `; filename=${quote(value.name)}\r\nContent-Type: ${value.type || "application/octet-stream"}`
				: "";
		return [`--${boundary}\r\nContent-Disposition: form-data; name=${quote(name)}${file}\r\n\r\n`, value, "\r\n"];
	});
	return new Blob([...parts, `--${boundary}--\r\n`], { type: `multipart/form-data; boundary=${boundary}` });
}
