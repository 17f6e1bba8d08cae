/** An ordered list of names and values in which a name may repeat: the base of URLSearchParams and FormData. */
export abstract class Pairs<V> {
	declare protected pairs: [string, V][];

	constructor() {
		Object.defineProperty(this, "pairs", { value: [], writable: true });
	}

	protected abstract convert(value: unknown, filename?: string): V;

	protected changed(): void {}

	append(name: unknown, value: unknown, filename?: string): void {
		this.pairs.push([String(name), this.convert(value, filename)]);
		this.changed();
	}

	set(name: unknown, value: unknown, filename?: string): void {
		const first = this.pairs.findIndex(([key]) => key === String(name));
		this.pairs = this.pairs.filter(([key]) => key !== String(name));
		this.pairs.splice(first < 0 ? this.pairs.length : first, 0, [String(name), this.convert(value, filename)]);
		this.changed();
	}

	delete(name: unknown, value?: unknown): void {
		this.pairs = this.pairs.filter((pair) => !this.#matches(pair, name, value));
		this.changed();
	}

	has(name: unknown, value?: unknown): boolean {
		return this.pairs.some((pair) => this.#matches(pair, name, value));
	}

	get(name: unknown): V | null {
		return this.getAll(name)[0] ?? null;
	}

	getAll(name: unknown): V[] {
		return this.pairs.filter((pair) => this.#matches(pair, name)).map(([, value]) => value);
	}

	forEach(visit: (value: V, name: string, owner: this) => void, self?: unknown): void {
		for (const [name, value] of this) visit.call(self, value, name, this);
	}

	entries(): IteratorObject<[string, V]> {
		return this.pairs.values().map(([name, value]) => [name, value]);
	}

	keys(): IteratorObject<string> {
		return this.entries().map(([name]) => name);
	}

	values(): IteratorObject<V> {
		return this.entries().map(([, value]) => value);
	}

	[Symbol.iterator](): IteratorObject<[string, V]> {
		return this.entries();
	}

	get [Symbol.toStringTag](): string {
		return this.constructor.name;
	}

	#matches([key, known]: [string, V], name: unknown, value?: unknown): boolean {
		return key === String(name) && (value === undefined || known === String(value));
	}
}
