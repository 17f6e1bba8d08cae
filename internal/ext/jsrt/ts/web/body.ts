import { isBinary } from "../util/bytes.ts";
import { Blob, bytesOf, encodeForm, FormData } from "./blob.ts";
import { TextDecoder } from "./encoding.ts";
import { Headers, type HeadersInit } from "./headers.ts";
import { ReadableStream } from "./readable.ts";
import { URLSearchParams } from "./url.ts";

type Content = [stream: ReadableStream<Uint8Array>, type?: string];

function contentOf(body: unknown): Content {
	if (body instanceof ReadableStream) return [body];
	if (body instanceof Blob) return [body.stream(), body.type];
	if (body instanceof FormData) return contentOf(encodeForm(body));
	if (Symbol.asyncIterator in Object(body)) return [ReadableStream.from(body as AsyncIterable<Uint8Array>)];
	const type = body instanceof URLSearchParams ? "application/x-www-form-urlencoded" : "text/plain";
	return [new Blob([body]).stream(), isBinary(body) ? undefined : `${type};charset=UTF-8`];
}

/** What requests and responses share. */
export class Body {
	readonly headers: Headers;
	#stream: ReadableStream<Uint8Array> | null;
	#used = false;

	constructor(body: unknown, headers?: HeadersInit) {
		const [stream = null, type] = body === null || body === undefined ? [] : contentOf(body);
		this.#stream = stream;
		this.headers = new Headers(headers);
		if (type && !this.headers.has("content-type")) this.headers.set("content-type", type);
	}

	get body(): ReadableStream<Uint8Array> | null {
		return this.#stream;
	}

	get bodyUsed(): boolean {
		return this.#used || (this.#stream?.locked ?? false);
	}

	async bytes(): Promise<Uint8Array<ArrayBuffer>> {
		if (this.bodyUsed) throw new TypeError("Body is unusable: Body has already been read");
		this.#used = this.#stream !== null;
		return bytesOf(await Array.fromAsync(this.#stream ?? []));
	}

	async arrayBuffer(): Promise<ArrayBuffer> {
		return (await this.bytes()).buffer;
	}

	async text(): Promise<string> {
		return new TextDecoder().decode(await this.bytes());
	}

	async json(): Promise<unknown> {
		return JSON.parse(await this.text());
	}

	async blob(): Promise<Blob> {
		return new Blob([await this.bytes()], { type: this.headers.get("content-type") ?? "" });
	}

	/** Returns a second stream of the same bytes. */
	protected split(): ReadableStream<Uint8Array> | null {
		const [kept = null, given = null] = this.#stream?.tee() ?? [];
		this.#stream = kept;
		return given;
	}
}
