// The operations that bring a value nearer to its schema. As in TypeBox, they change it in place.

import { conforms } from "./errors.ts";
import { type Context, isRecord, resolve, schemasOfProperty, type TSchema } from "./schema.ts";

type Step = (schema: TSchema, value: unknown) => unknown;

/** Applies a step to a value and then to all within it. Of a union it takes the first member that the result fits. */
function reshape(step: Step, outer: Context, given: TSchema, original: unknown): unknown {
	const [schema, context] = resolve(given, outer);
	let value = step(schema, original);
	for (const member of schema.anyOf ?? []) {
		if (step === convertOne && conforms(context, schema, value)) break;
		const candidate = reshape(step, context, member, structuredClone(value));
		if (conforms(context, member, candidate)) return candidate;
	}
	if (schema.allOf?.every((member) => member.properties)) {
		const properties = Object.assign({}, ...schema.allOf.map((member) => member.properties));
		return reshape(step, context, { type: "object", properties }, value);
	}
	for (const member of schema.allOf ?? []) value = reshape(step, context, member, value);
	if (typeof value !== "object" || value === null) return value;
	for (const [key, item] of Object.entries(value)) {
		const inner = Array.isArray(value)
			? schemaOfItem(schema, Number(key))
			: (schemasOfProperty(schema, key)[0]?.[1] ?? schema.additionalProperties);
		if (isRecord(inner)) Reflect.set(value, key, reshape(step, context, inner, item));
	}
	return value;
}

function schemaOfItem({ items }: TSchema, index: number): TSchema | undefined {
	return Array.isArray(items) ? items[index] : items;
}

function convertOne({ type }: TSchema, value: unknown): unknown {
	if (type === "array") return Array.isArray(value) ? value : [value];
	if (Object(value) === value || value === undefined) return value;
	const word = String(value).toLowerCase();
	const number = word === "true" ? 1 : word === "false" ? 0 : Number(value);
	if (type === "string") return String(value);
	if (type === "null") return word === "null" || number === 0 ? null : value;
	if (type === "boolean") return number === 1 || number === 0 ? number === 1 : value;
	if (!Number.isFinite(number)) return value;
	return type === "integer" ? Math.trunc(number) : type === "number" ? number : value;
}

function cleanOne(schema: TSchema, value: unknown): unknown {
	if (Array.isArray(value) && Array.isArray(schema.items)) return value.slice(0, schema.items.length);
	if (!isRecord(value) || !(schema.properties || schema.patternProperties) || schema.additionalProperties) return value;
	for (const name of Object.keys(value)) if (schemasOfProperty(schema, name).length === 0) delete value[name];
	return value;
}

function defaultOne(schema: TSchema, given: unknown): unknown {
	const value = given === undefined ? defaultOf(schema) : given;
	if (!isRecord(value)) return value;
	for (const [name, property] of Object.entries(schema.properties ?? {})) {
		if (value[name] === undefined && "default" in property) value[name] = defaultOf(property);
	}
	return value;
}

function defaultOf(schema: TSchema): unknown {
	return typeof schema.default === "function" ? schema.default() : structuredClone(schema.default);
}

export const convert = (context: Context, schema: TSchema, value: unknown) =>
	reshape(convertOne, context, schema, value);
export const clean = (context: Context, schema: TSchema, value: unknown) => reshape(cleanOne, context, schema, value);
export const fillDefaults = (context: Context, schema: TSchema, value: unknown) =>
	reshape(defaultOne, context, schema, value);

/** Makes the smallest value that fits a schema. */
export function create(outer: Context, given: TSchema): unknown {
	const [schema, context] = resolve(given, outer);
	const make = (inner: TSchema = {}) => create(context, inner);
	if ("default" in schema) return defaultOf(schema);
	if ("const" in schema || schema.enum) return schema.enum ? schema.enum[0] : schema.const;
	if (schema.anyOf) return make(schema.anyOf[0]);
	if (schema.allOf) return Object.assign({}, ...schema.allOf.map((member) => make(member)));
	if (schema.type === "object")
		return Object.fromEntries((schema.required ?? []).map((name) => [name, make(schema.properties?.[name])]));
	if (schema.type === "array")
		return Array.from({ length: Number(schema.minItems ?? 0) }, (_, i) => make(schemaOfItem(schema, i)));
	const least = schema.minimum ?? 0;
	return {
		string: "?".repeat(Number(schema.minLength ?? 0)),
		number: least,
		integer: least,
		boolean: false,
		null: null,
	}[String(schema.type)];
}
