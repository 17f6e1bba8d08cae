// Validation, with errors in the form that TypeBox 1 gives them. It does not check `format`.

import { isDeepStrictEqual } from "node:util";
import { type Context, isRecord, resolve, schemasOfProperty, type TSchema } from "./schema.ts";

export interface ValidationError {
	keyword: string;
	schemaPath: string;
	instancePath: string;
	params: Record<string, unknown>;
	message: string;
}

type Errors = Generator<ValidationError>;

/** A place in both a schema and a value. */
class Place {
	readonly context: Context;
	readonly schemaPath: string;
	readonly instancePath: string;

	constructor(context: Context, schemaPath = "#", instancePath = "") {
		this.context = context;
		this.schemaPath = schemaPath;
		this.instancePath = instancePath;
	}

	into(keyword: string, key?: string | number): Place {
		return new Place(
			this.context,
			`${this.schemaPath}/${keyword}`,
			this.instancePath + (key === undefined ? "" : `/${key}`),
		);
	}

	error(keyword: string, message: string, params = {}): ValidationError {
		return { keyword, schemaPath: this.schemaPath, instancePath: this.instancePath, params, message };
	}
}

export function errorsIn(context: Context, schema: TSchema, value: unknown): Errors {
	return validate(schema, value, new Place(context));
}

export function conforms(context: Context, schema: TSchema | boolean, value: unknown): boolean {
	return validate(schema, value, new Place(context)).next().done === true;
}

function* validate(given: TSchema | boolean, value: unknown, outer: Place): Errors {
	if (given === false) yield outer.error("boolean", "schema is false");
	if (typeof given === "boolean") return;
	const [schema, context] = resolve(given, outer.context);
	const at = new Place(context, outer.schemaPath, outer.instancePath);
	if (schema.type && ![schema.type].flat().some((type) => hasType(value, type))) {
		yield at.error("type", `must be ${[schema.type].flat().join(" or ")}`, { type: schema.type });
	}
	if (isRecord(value)) yield* validateObject(schema, value, at);
	if (Array.isArray(value)) yield* validateArray(schema, value, at);
	if (typeof value === "string") yield* validateString(schema, value, at);
	if (typeof value === "number") yield* validateNumber(schema, value, at);
	if ("const" in schema && !isDeepStrictEqual(schema.const, value)) {
		yield at.error("const", "must be equal to constant", { allowedValue: schema.const });
	}
	if (schema.enum?.some((allowed) => isDeepStrictEqual(allowed, value)) === false) {
		yield at.error("enum", "must be equal to one of the allowed values", { allowedValues: schema.enum });
	}
	yield* validateLogic(schema, value, at);
}

function hasType(value: unknown, type: string): boolean {
	switch (type) {
		case "object":
			return isRecord(value);
		case "array":
			return Array.isArray(value);
		case "integer":
			return Number.isInteger(value);
		case "number":
			return Number.isFinite(value);
		case "null":
			return value === null;
		default:
			return typeof value === (type === "void" ? "undefined" : type);
	}
}

function* validateSize(
	schema: TSchema,
	what: "Length" | "Items" | "Properties",
	size: () => number,
	at: Place,
): Errors {
	const unit = what === "Length" ? "characters" : what.toLowerCase();
	const [least, most] = [schema[`min${what}`], schema[`max${what}`]];
	if (typeof most === "number" && size() > most)
		yield at.error(`max${what}`, `must not have more than ${most} ${unit}`, { limit: most });
	if (typeof least === "number" && size() < least)
		yield at.error(`min${what}`, `must not have fewer than ${least} ${unit}`, { limit: least });
}

function* validateObject(schema: TSchema, value: Record<string, unknown>, at: Place): Errors {
	const requiredProperties = schema.required?.filter((name) => !(name in value)) ?? [];
	if (requiredProperties.length > 0) {
		yield at.error("required", `must have required properties ${requiredProperties.join(", ")}`, {
			requiredProperties,
		});
	}
	const names = Object.keys(value);
	const others = schema.additionalProperties ?? true;
	const additionalProperties = names.filter(
		(name) => schemasOfProperty(schema, name).length === 0 && !conforms(at.context, others, value[name]),
	);
	for (const name of additionalProperties) yield* validate(others, value[name], at.into("additionalProperties", name));
	if (additionalProperties.length > 0)
		yield at.error("additionalProperties", "must not have additional properties", { additionalProperties });
	for (const name of names) {
		if (value[name] === undefined && !schema.required?.includes(name)) continue;
		for (const [place, inner] of schemasOfProperty(schema, name))
			yield* validate(inner, value[name], at.into(place, name));
	}
	yield* validateSize(schema, "Properties", () => names.length, at);
}

function* validateArray(schema: TSchema, value: unknown[], at: Place): Errors {
	const { items = true, additionalItems = true } = schema;
	for (const [i, item] of value.entries()) {
		if (!Array.isArray(items)) yield* validate(items, item, at.into("items", i));
		else yield* validate(items[i] ?? additionalItems, item, at.into(items[i] ? `items/${i}` : "additionalItems", i));
	}
	yield* validateSize(schema, "Items", () => value.length, at);
	if (schema.uniqueItems && new Set(value.map(canonical)).size < value.length)
		yield at.error("uniqueItems", "must not have duplicate items");
}

/** JSON in which equal values are equal text. */
function canonical(value: unknown): string {
	const sorted = (_: string, inner: unknown) =>
		isRecord(inner)
			? Object.fromEntries(
					Object.keys(inner)
						.sort()
						.map((key) => [key, inner[key]]),
				)
			: inner;
	return JSON.stringify(value, sorted);
}

function* validateString(schema: TSchema, value: string, at: Place): Errors {
	yield* validateSize(schema, "Length", () => [...value].length, at);
	const { pattern } = schema;
	if (pattern !== undefined && !new RegExp(pattern, "u").test(value))
		yield at.error("pattern", `must match pattern "${pattern}"`, { pattern });
}

const bounds: [keyword: string, comparison: string, holds: (value: number, limit: number) => boolean][] = [
	["exclusiveMaximum", "<", (value, limit) => value < limit],
	["exclusiveMinimum", ">", (value, limit) => value > limit],
	["maximum", "<=", (value, limit) => value <= limit],
	["minimum", ">=", (value, limit) => value >= limit],
];

function* validateNumber(schema: TSchema, value: number, at: Place): Errors {
	for (const [keyword, comparison, holds] of bounds) {
		const limit = schema[keyword];
		if (typeof limit === "number" && !holds(value, limit))
			yield at.error(keyword, `must be ${comparison} ${limit}`, { comparison, limit });
	}
	const { multipleOf } = schema;
	if (typeof multipleOf === "number" && Math.abs(value / multipleOf - Math.round(value / multipleOf)) > 1e-10) {
		yield at.error("multipleOf", `must be multiple of ${multipleOf}`, { multipleOf });
	}
}

function* validateLogic({ not, allOf, anyOf, oneOf }: TSchema, value: unknown, at: Place): Errors {
	const fits = (member: TSchema) => conforms(at.context, member, value);
	if (not && fits(not)) yield at.error("not", "must not be valid");
	for (const [i, member] of allOf?.entries() ?? []) yield* validate(member, value, at.into(`allOf/${i}`));
	if (anyOf && !anyOf.some(fits)) {
		for (const [i, member] of anyOf.entries()) yield* validate(member, value, at.into(`anyOf/${i}`));
		yield at.error("anyOf", "must match a schema in anyOf");
	}
	if (oneOf && oneOf.filter(fits).length !== 1) yield at.error("oneOf", "must match exactly one schema in oneOf");
}
