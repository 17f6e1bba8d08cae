import { isBinary, toBytes } from "./bytes.ts";

/** Compares values by their contents. A strict comparison also minds types and prototypes. */
export function deepEqual(a: unknown, b: unknown, strict: boolean, open = new Map<unknown, unknown>()): boolean {
	if (Object.is(a, b)) return true;
	if (typeof a !== "object" || typeof b !== "object" || !a || !b) return !strict && looselyEqual(a, b);
	if (open.get(a) === b) return true;
	const tag = (value: object) => Object.prototype.toString.call(value);
	if (tag(a) !== tag(b) || (strict && Object.getPrototypeOf(a) !== Object.getPrototypeOf(b))) return false;
	open.set(a, b);
	const same = (x: unknown, y: unknown) => deepEqual(x, y, strict, open);
	const equal = sameContents(a, b, same) && (isBinary(a) || sameProperties(a, b, same));
	open.delete(a);
	return equal;
}

export function looselyEqual(a: unknown, b: unknown): boolean {
	// biome-ignore lint/suspicious/noDoubleEquals: this is the comparison that assert.equal stands for
	return a == b || Object.is(a, b);
}

type Same = (a: unknown, b: unknown) => boolean;

function sameProperties(a: object, b: object, same: Same): boolean {
	const keys = Object.keys(a);
	return (
		keys.length === Object.keys(b).length &&
		keys.every((key) => Object.hasOwn(b, key) && same(Reflect.get(a, key), Reflect.get(b, key)))
	);
}

/** Compares what two objects of one kind hold outside their enumerable properties. */
function sameContents(a: object, b: object, same: Same): boolean {
	if (Array.isArray(a)) return a.length === (b as unknown[]).length;
	if (a instanceof Error || a instanceof RegExp) return String(a) === String(b);
	if (isBinary(a)) return same([...toBytes(a)], [...toBytes(b)]);
	if (!(a instanceof Map || a instanceof Set)) return a.valueOf?.() === a || Object.is(a.valueOf?.(), b.valueOf?.());
	const other = b as Map<unknown, unknown>;
	const found = ([key, value]: [unknown, unknown]) =>
		(other.has(key) && (a instanceof Set || same(value, other.get(key)))) ||
		(Object(key) === key && other.entries().some((entry) => same(entry, [key, value])));
	return a.size === other.size && [...a.entries()].every(found);
}
