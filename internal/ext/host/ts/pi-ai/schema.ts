import { Type } from "../typebox/index.ts";

/** A choice of strings as a plain `enum`, which every provider accepts. */
export function StringEnum<T extends readonly string[]>(
	values: T,
	options?: { description?: string; default?: T[number] },
) {
	return Type.Unsafe<T[number]>({ type: "string", enum: [...values], ...options });
}
