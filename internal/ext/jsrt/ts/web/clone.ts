export function structuredClone<T>(value: T): T {
	return clone(value, new Map()) as T;
}

function clone(value: unknown, copies: Map<object, object>): unknown {
	if (typeof value === "function" || typeof value === "symbol" || value instanceof Promise) {
		throw new DOMException(`${String(value)} could not be cloned.`, "DataCloneError");
	}
	if (typeof value !== "object" || value === null) return value;
	const known = copies.get(value);
	if (known) return known;
	const copy = emptyLike(value);
	copies.set(value, copy);
	if (value instanceof Map) {
		for (const [key, item] of value) (copy as typeof value).set(clone(key, copies), clone(item, copies));
	} else if (value instanceof Set) {
		for (const item of value) (copy as typeof value).add(clone(item, copies));
	} else if (value instanceof Error) {
		if ("cause" in value) (copy as Error).cause = clone(value.cause, copies);
	} else if (!ArrayBuffer.isView(value)) {
		for (const [key, item] of Object.entries(value)) {
			// Defined, because assigning to "__proto__" would mean something else.
			Object.defineProperty(copy, key, {
				value: clone(item, copies),
				writable: true,
				enumerable: true,
				configurable: true,
			});
		}
	}
	return copy;
}

/** Copies all of an object but the values that it refers to. */
function emptyLike(value: object): object {
	if (Array.isArray(value)) return new Array(value.length);
	if (value instanceof Map) return new Map();
	if (value instanceof Set) return new Set();
	if (value instanceof Date) return new Date(value);
	if (value instanceof RegExp) return new RegExp(value);
	if (value instanceof ArrayBuffer) return value.slice(0);
	if (value instanceof DataView) return new DataView(value.buffer.slice(0), value.byteOffset, value.byteLength);
	if (ArrayBuffer.isView(value)) return new (Reflect.get(globalThis, Reflect.get(value, Symbol.toStringTag)))(value);
	if (!(value instanceof Error)) return {};
	const type = [TypeError, RangeError, SyntaxError, ReferenceError].find(({ name }) => name === value.name) ?? Error;
	return Object.assign(new type(value.message), { stack: value.stack });
}
