// Stand-ins for what Pi has and Tau does not. Each throws when it is used, and names itself.
// scripts/pi-gaps.ts lists them.

const MARK = Symbol.for("tau.lacking");

export type Lacking = (...args: unknown[]) => never;

/** Returns a stand-in for a function or a class. `instead` says what works. */
export function lacking(name: string, instead = "See `tau docs pi-compatibility`."): Lacking {
	function standIn(): never {
		throw new Error(`${name} is part of Pi, but not of Tau. ${instead}`);
	}
	return Object.assign(standIn, { [MARK]: true });
}

/** Returns a stand-in for a constant, which throws when it is looked into or converted. */
export function lackingValue(name: string): unknown {
	const fail = lacking(name);
	return new Proxy({}, { get: (_, key) => key === MARK || fail(), has: fail, ownKeys: fail });
}

export function isLacking(value: unknown): boolean {
	return typeof value === "function" && MARK in value;
}

/**
 * Gives a class a stand-in for each of the members that `names` lists between spaces.
 * A name that starts with a dot is a property, and one with "static:" belongs to the class itself.
 */
export function lacks(owner: { name: string; prototype: object }, names: string): void {
	for (const entry of names.split(/\s+/)) {
		const name = entry.replace(/^(\.|static:)/, "");
		const fail = lacking(`${owner.name}.${name}`);
		const member = entry.startsWith(".") ? { get: fail, set: fail } : { value: fail, writable: true };
		Object.defineProperty(entry.startsWith("static:") ? owner : owner.prototype, name, {
			...member,
			configurable: true,
		});
	}
}
