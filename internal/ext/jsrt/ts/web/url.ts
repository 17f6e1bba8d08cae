import { codedError } from "../engine/errors.ts";
import { bind } from "../engine/go.ts";
import { decode, encode } from "../util/bytes.ts";
import { Pairs } from "./pairs.ts";

const settable = [
	"protocol",
	"username",
	"password",
	"host",
	"hostname",
	"port",
	"pathname",
	"search",
	"hash",
] as const;
type Part = (typeof settable)[number];
type Parts = Record<Part | "href", string>;

const parseInGo = bind<(text: string, base: string, hasBase: boolean) => Parts>("url.parse");
const setInGo = bind<(href: string, part: Part, value: string) => Parts>("url.set");

function parse(input: unknown, base?: unknown): Parts {
	try {
		return parseInGo(String(input).toWellFormed(), String(base), base !== undefined);
	} catch {
		throw Object.assign(codedError(TypeError, "ERR_INVALID_URL", "Invalid URL"), { input: String(input) });
	}
}

/** Decodes what is percent-encoded, and leaves what only looks so. */
export function percentDecode(text: string): string {
	return text.replace(/(?:%[0-9a-f]{2})+/gi, (run) => decode(encode(run.replaceAll("%", ""), "hex")));
}

function formEncode(text: string): string {
	const escaped = encodeURIComponent(text.toWellFormed()).replaceAll("%20", "+");
	return escaped.replace(/[!'()~]/g, (char) => `%${char.charCodeAt(0).toString(16).toUpperCase()}`);
}

function parseQuery(query: string): [string, string][] {
	return query
		.replace(/^\?/, "")
		.split("&")
		.filter(Boolean)
		.map((pair) => {
			const [name = "", ...value] = pair.replaceAll("+", " ").split("=");
			return [percentDecode(name), percentDecode(value.join("="))];
		});
}

/** The URL that each object of parameters writes through to. */
const owners = new WeakMap<URLSearchParams, (query: string) => void>();

export class URLSearchParams extends Pairs<string> {
	constructor(init: string | Iterable<Iterable<unknown>> | Record<string, unknown> | null = "") {
		super();
		if (typeof init !== "object") this.pairs = parseQuery(String(init));
		else if (init)
			for (const [name, value] of Symbol.iterator in init ? init : Object.entries(init)) this.append(name, value);
	}

	get size(): number {
		return this.pairs.length;
	}

	sort(): void {
		this.pairs.sort(([a], [b]) => Number(a > b) - Number(a < b));
		this.changed();
	}

	override toString(): string {
		return this.pairs.map((pair) => pair.map(formEncode).join("=")).join("&");
	}

	protected override convert(value: unknown): string {
		return String(value);
	}

	protected override changed(): void {
		owners.get(this)?.(this.toString());
	}
}

export class URL {
	declare username: string;
	declare password: string;
	declare port: string;
	declare hash: string;
	#parts: Parts;
	#params: URLSearchParams | undefined;

	declare protocol: string;
	declare host: string;
	declare hostname: string;
	declare pathname: string;
	declare search: string;

	constructor(input: unknown, base?: unknown) {
		this.#parts = parse(input, base);
	}

	static {
		for (const part of settable) {
			Object.defineProperty(URL.prototype, part, {
				enumerable: true,
				get(this: URL) {
					return this.#parts[part];
				},
				set(this: URL, value: unknown) {
					this.#become(setInGo(this.href, part, String(value)));
				},
			});
		}
	}

	static parse(input: unknown, base?: unknown): URL | null {
		try {
			return new URL(input, base);
		} catch {
			return null;
		}
	}

	static canParse(input: unknown, base?: unknown): boolean {
		return URL.parse(input, base) !== null;
	}

	get href(): string {
		return this.#parts.href;
	}

	set href(value: string) {
		this.#become(parse(value));
	}

	get origin(): string {
		return /^(https?|wss?|ftp):$/.test(this.protocol) ? `${this.protocol}//${this.host}` : "null";
	}

	get searchParams(): URLSearchParams {
		if (!this.#params) {
			this.#params = new URLSearchParams(this.search);
			owners.set(this.#params, (query) => {
				this.#parts = setInGo(this.href, "search", query);
			});
		}
		return this.#params;
	}

	toString(): string {
		return this.href;
	}

	toJSON(): string {
		return this.href;
	}

	[Symbol.for("nodejs.util.inspect.custom")](): string {
		return `URL { href: '${this.href}' }`;
	}

	#become(parts: Parts): void {
		this.#parts = parts;
		if (this.#params) Reflect.set(this.#params, "pairs", parseQuery(parts.search));
	}
}
