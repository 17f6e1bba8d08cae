import { bind, bindAsync } from "../engine/go.ts";
import { Body } from "./body.ts";
import { Headers, type HeadersInit } from "./headers.ts";
import { ReadableStream } from "./readable.ts";
import { URL } from "./url.ts";

interface RequestInit {
	method?: string;
	headers?: HeadersInit;
	body?: unknown;
	redirect?: string;
	signal?: AbortSignal | null;
}

interface ResponseInit {
	status?: number;
	statusText?: string;
	headers?: HeadersInit;
}

interface Answer extends Required<ResponseInit> {
	url: string;
	redirected: boolean;
}

const open = bind<() => number>("fetch.open");
const send = bindAsync<(handle: number, request: object, body: Uint8Array) => Promise<Answer>>("fetch.send");
const read = bindAsync<(handle: number) => Promise<Uint8Array | undefined>>("io.read");
const close = bind<(handle: number) => void>("io.close");

export class Request extends Body {
	readonly url: string;
	readonly method: string;
	readonly redirect: string;
	readonly signal: AbortSignal;

	constructor(input: unknown, init: RequestInit = {}) {
		const base: RequestInit = input instanceof Request ? input : {};
		super(init.body ?? base.body, init.headers ?? base.headers);
		const url = input instanceof Request ? input.url : URL.parse(input)?.href;
		if (!url) throw new TypeError(`Failed to parse URL from ${input}`);
		this.url = url;
		this.method = (init.method ?? base.method ?? "GET").toUpperCase();
		this.redirect = init.redirect ?? base.redirect ?? "follow";
		this.signal = init.signal ?? base.signal ?? new AbortController().signal;
		if (this.body && /^(GET|HEAD)$/.test(this.method))
			throw new TypeError("Request with GET/HEAD method cannot have body.");
	}

	clone(): Request {
		return new Request(this, { body: this.split() });
	}
}

export class Response extends Body {
	readonly status: number;
	readonly statusText: string;
	readonly url: string = "";
	readonly redirected: boolean = false;

	constructor(body?: unknown, { status = 200, statusText = "", headers }: ResponseInit = {}) {
		super(body, headers);
		this.status = status;
		this.statusText = statusText;
	}

	static json(value: unknown, init: ResponseInit = {}): Response {
		const headers = new Headers(init.headers);
		if (!headers.has("content-type")) headers.set("content-type", "application/json");
		return new Response(JSON.stringify(value), { ...init, headers });
	}

	static redirect(url: unknown, status = 302): Response {
		return new Response(null, { status, headers: { location: new URL(url).href } });
	}

	get ok(): boolean {
		return this.status >= 200 && this.status < 300;
	}

	clone(): Response {
		return Object.assign(new Response(this.split(), this), { url: this.url, redirected: this.redirected });
	}
}

/** Frees the connection behind a body that nobody can read any more. */
const abandoned = new FinalizationRegistry<Exchange>((exchange) => exchange.end());

/** One request in Go, until its response has been read or given up. */
class Exchange {
	#handle: number | undefined = open();
	readonly #signal: AbortSignal;

	constructor(signal: AbortSignal) {
		this.#signal = signal;
		signal.addEventListener("abort", this.end);
	}

	end = (): void => {
		if (this.#handle !== undefined) close(this.#handle);
		this.#handle = undefined;
		this.#signal.removeEventListener("abort", this.end);
	};

	async attempt<T>(failure: string, step: (handle: number) => Promise<T>): Promise<T> {
		try {
			this.#signal.throwIfAborted();
			return await step(this.#handle ?? -1);
		} catch (cause) {
			this.end();
			throw this.#signal.aborted ? this.#signal.reason : new TypeError(failure, { cause });
		}
	}

	body(): ReadableStream<Uint8Array> {
		const stream = new ReadableStream<Uint8Array>(
			{
				pull: async (controller) => {
					const bytes = await this.attempt("terminated", read);
					if (bytes) return controller.enqueue(bytes);
					this.end();
					controller.close();
				},
				cancel: this.end,
			},
			{ highWaterMark: 0 },
		);
		abandoned.register(stream, this);
		return stream;
	}
}

export async function fetch(input: unknown, init?: RequestInit): Promise<Response> {
	const request = new Request(input, init);
	for (const [name, value] of Object.entries({ accept: "*/*", "user-agent": "node" })) {
		if (!request.headers.has(name)) request.headers.set(name, value);
	}
	const body = await request.bytes();
	const exchange = new Exchange(request.signal);
	const answer = await exchange.attempt("fetch failed", (handle) =>
		send(handle, { ...request, signal: undefined, headers: [...request.headers] }, body),
	);
	const empty = request.method === "HEAD" || answer.status === 204 || answer.status === 304;
	if (empty) exchange.end();
	return Object.assign(new Response(empty ? null : exchange.body(), answer), {
		url: answer.url,
		redirected: answer.redirected,
	});
}
