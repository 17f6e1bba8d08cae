// The builders of TypeBox's `Type` that describe JSON. They give the same schemas as TypeBox 1.

import { annotate, copyOf, isRecord, type TSchema } from "./schema.ts";

type Properties = Record<string, TSchema>;

function make(kind: string, keywords: TSchema, options?: TSchema): TSchema {
	return annotate({ ...keywords, ...options }, "~kind", kind);
}

const plain =
	(kind: string, keywords: TSchema = { type: kind.toLowerCase() }) =>
	(options?: TSchema) =>
		make(kind, keywords, options);
const optional = (schema: TSchema, is = true) => annotate(copyOf(schema), "~optional", is);
const union = (anyOf: TSchema[], options?: TSchema) => make("Union", { anyOf }, options);
const literal = (value: unknown, options?: TSchema) => make("Literal", { type: typeof value, const: value }, options);

function object(properties: Properties, options?: TSchema): TSchema {
	const required = Object.keys(properties).filter((name) => !properties[name]?.["~optional"]);
	return make("Object", { type: "object", ...(required.length > 0 && { required }), properties }, options);
}

/** The properties of an object, or of all the parts of an intersection. */
function propertiesOf(schema: TSchema): Properties {
	return Object.assign({}, ...(schema.allOf ?? []).map(propertiesOf), schema.properties);
}

/** The names that a list, literal, enum or union of them stands for. Any other schema stands for none. */
function namesOf(keys: TSchema | string[]): string[] {
	if (Array.isArray(keys)) return keys;
	return "const" in keys ? [String(keys.const)] : (keys.enum?.map(String) ?? keys.anyOf?.flatMap(namesOf) ?? []);
}

/** Makes an object from another, changing each property or leaving it out. */
function derive(
	schema: TSchema,
	change: (property: TSchema, name: string) => TSchema | false,
	options?: TSchema,
): TSchema {
	if (schema.anyOf)
		return union(
			schema.anyOf.map((member) => derive(member, change)),
			options,
		);
	const entries = Object.entries(propertiesOf(schema)).map(([name, property]) => [name, change(property, name)]);
	return object(Object.fromEntries(entries.filter(([, property]) => property)), options);
}

function record(key: TSchema, value: TSchema, options?: TSchema): TSchema {
	const names = namesOf(key);
	if (names.length > 0) return object(Object.fromEntries(names.map((name) => [name, value])), options);
	const integer = "^-?(?:0|[1-9][0-9]*)";
	const numeric = { integer: `${integer}$`, number: `${integer}(?:\\.[0-9]+)?$` }[String(key.type)];
	return make("Record", { type: "object", patternProperties: { [numeric ?? key.pattern ?? "^.*$"]: value } }, options);
}

function enumeration(values: unknown[] | Record<string, unknown>, options?: TSchema): TSchema {
	// A numeric enum of TypeScript also maps its numbers back to their names.
	const named = Object.entries(values).filter(([name]) => Array.isArray(values) || Number.isNaN(Number(name)));
	return make("Enum", { enum: named.map(([, value]) => value) }, options);
}

function index(schema: TSchema, keys: TSchema | string[], options?: TSchema): TSchema {
	const found: TSchema[] = namesOf(keys).flatMap((name) => {
		const property = propertiesOf(schema)[name];
		return property ? [property] : [];
	});
	return found.length === 1 && found[0] ? Object.assign(copyOf(found[0]), options) : union(found, options);
}

function cyclic(definitions: Properties, $ref: string, options?: TSchema): TSchema {
	const named = Object.entries(definitions).map(([$id, schema]) => [$id, Object.assign(copyOf(schema), { $id })]);
	return make("Cyclic", { $defs: Object.fromEntries(named), $ref }, options);
}

const merge = (parts: TSchema[], options?: TSchema) => object(propertiesOf({ allOf: parts }), options);

const builders = {
	Any: plain("Any", {}),
	Unknown: plain("Unknown", {}),
	Never: plain("Never", { not: {} }),
	String: plain("String"),
	Number: plain("Number"),
	Integer: plain("Integer"),
	Boolean: plain("Boolean"),
	Null: plain("Null"),
	BigInt: plain("BigInt"),
	Undefined: plain("Undefined"),
	Void: plain("Void"),
	Literal: literal,
	Enum: enumeration,
	Union: union,
	Object: object,
	Record: record,
	Index: index,
	Cyclic: cyclic,
	Composite: merge, // from before version 1
	Array: (items: TSchema, options?: TSchema) => make("Array", { type: "array", items }, options),
	Tuple: (items: TSchema[], options?: TSchema) =>
		make("Tuple", { type: "array", additionalItems: false, items, minItems: items.length }, options),
	Intersect: (allOf: TSchema[], options?: TSchema) => make("Intersect", { allOf }, options),
	Interface: (bases: TSchema[], properties: Properties, options?: TSchema) =>
		merge([...bases, { properties }], options),
	Evaluate: (schema: TSchema, options?: TSchema) =>
		schema.allOf ? merge(schema.allOf, options) : Object.assign(copyOf(schema), options),
	Ref: ($ref: string, options?: TSchema) => make("Ref", { $ref }, options),
	Optional: (schema: TSchema) => optional(schema),
	Readonly: (schema: TSchema) => annotate(copyOf(schema), "~readonly", true),
	Immutable: (schema: TSchema) => annotate(copyOf(schema), "~immutable", true),
	Unsafe: (schema: TSchema = {}) => annotate(copyOf(schema), "~unsafe", null),
	With: (schema: TSchema, options: TSchema) => Object.assign(copyOf(schema), options),
	Partial: (schema: TSchema, options?: TSchema) => derive(schema, (property) => optional(property), options),
	Required: (schema: TSchema, options?: TSchema) => derive(schema, (property) => optional(property, false), options),
	Pick: (schema: TSchema, keys: TSchema | string[], options?: TSchema) =>
		derive(schema, (property, name) => namesOf(keys).includes(name) && property, options),
	Omit: (schema: TSchema, keys: TSchema | string[], options?: TSchema) =>
		derive(schema, (property, name) => !namesOf(keys).includes(name) && property, options),
	KeyOf: (schema: TSchema, options?: TSchema) =>
		union(
			Object.keys(propertiesOf(schema)).map((name) => literal(name)),
			options,
		),
	IsSchema: isRecord,
	IsOptional: (value: unknown) => isRecord(value) && value["~optional"] === true,
	IsKind: (value: unknown, kind: string) => isRecord(value) && value["~kind"] === kind,
};

const kinds =
	"Any Array Boolean Enum Integer Intersect Literal Never Null Number Object Record Ref String Tuple Union Unknown";
for (const kind of kinds.split(" "))
	Reflect.set(builders, `Is${kind}`, (value: unknown) => builders.IsKind(value, kind));

/** Makes every name that an object lacks a function that says how to get it. */
export function explainGaps<T extends object>(owner: string, members: T): T {
	const gaps = new Proxy(
		{},
		{
			get(base, name) {
				if (typeof name !== "string" || !/^[A-Z]/.test(name)) return Reflect.get(base, name);
				return () => {
					throw new Error(
						`${owner}.${name} is not in Tau's built-in TypeBox. Run "npm install typebox" in the extension's folder.`,
					);
				};
			},
		},
	);
	return Object.setPrototypeOf(members, gaps);
}

export const Type = explainGaps("Type", builders);
