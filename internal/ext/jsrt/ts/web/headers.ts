export type HeadersInit = Iterable<Iterable<string>> | Record<string, unknown>;

function checkedName(name: string): string {
	if (!/^[\w!#$%&'*+.^`|~-]+$/.test(name)) throw new TypeError(`"${name}" is an invalid header name`);
	return String(name).toLowerCase();
}

function checkedValue(value: unknown): string {
	const text = String(value).replace(/^[\t\n\r ]+|[\t\n\r ]+$/g, "");
	if (/[\0\r\n]/.test(text)) throw new TypeError("A header's value cannot hold a line break");
	return text;
}

export class Headers {
	readonly #values = new Map<string, string[]>();

	constructor(init: HeadersInit = []) {
		for (const [name, value] of Symbol.iterator in init ? init : Object.entries(init))
			this.append(name as string, value);
	}

	append(name: string, value: unknown): void {
		const key = checkedName(name);
		this.#values.set(key, [...(this.#values.get(key) ?? []), checkedValue(value)]);
	}

	set(name: string, value: unknown): void {
		this.#values.set(checkedName(name), [checkedValue(value)]);
	}

	get(name: string): string | null {
		return this.#values.get(checkedName(name))?.join(", ") ?? null;
	}

	getSetCookie(): string[] {
		return [...(this.#values.get("set-cookie") ?? [])];
	}

	has(name: string): boolean {
		return this.#values.has(checkedName(name));
	}

	delete(name: string): void {
		this.#values.delete(checkedName(name));
	}

	forEach(visit: (value: string, name: string, headers: this) => void, self?: unknown): void {
		for (const [name, value] of this) visit.call(self, value, name, this);
	}

	*entries(): Generator<[string, string]> {
		for (const name of [...this.#values.keys()].sort()) {
			for (const value of name === "set-cookie" ? this.getSetCookie() : [this.get(name) ?? ""]) yield [name, value];
		}
	}

	keys(): IteratorObject<string> {
		return this.entries().map(([name]) => name);
	}

	values(): IteratorObject<string> {
		return this.entries().map(([, value]) => value);
	}

	[Symbol.iterator](): Generator<[string, string]> {
		return this.entries();
	}

	get [Symbol.toStringTag](): string {
		return "Headers";
	}
}
