// JSON Schema as TypeBox writes it: plain keywords, and notes to itself in hidden properties that start with "~".

export interface TSchema {
	type?: string | string[];
	const?: unknown;
	enum?: unknown[];
	default?: unknown;
	properties?: Record<string, TSchema>;
	patternProperties?: Record<string, TSchema>;
	additionalProperties?: TSchema | boolean;
	required?: string[];
	items?: TSchema | TSchema[];
	additionalItems?: TSchema | boolean;
	anyOf?: TSchema[];
	oneOf?: TSchema[];
	allOf?: TSchema[];
	not?: TSchema;
	pattern?: string;
	$ref?: string;
	$defs?: Record<string, TSchema>;
	[keyword: string]: unknown;
}

/** Schemas that references may name. */
export type Context = Record<string, TSchema>;

export function isRecord(value: unknown): value is Record<string, unknown> {
	return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Returns a copy of a schema, hidden properties included. */
export function copyOf(schema: TSchema): TSchema {
	return Object.defineProperties({}, Object.getOwnPropertyDescriptors(schema));
}

export function annotate(schema: TSchema, name: `~${string}`, value: unknown): TSchema {
	return Object.defineProperty(schema, name, { value, writable: true, configurable: true });
}

/** Follows references, and returns the schema at their end with all that is in scope there. */
export function resolve(schema: TSchema, outer: Context): [TSchema, Context] {
	const context = schema.$defs ? { ...outer, ...schema.$defs } : outer;
	if (schema.$ref === undefined) return [schema, context];
	return resolve(context[schema.$ref.replace("#/$defs/", "")] ?? { not: {} }, context);
}

/** Returns the schemas that an object's schema gives for one property, each with its place in that schema. */
export function schemasOfProperty(schema: TSchema, name: string): [place: string, schema: TSchema][] {
	const patterns = Object.entries(schema.patternProperties ?? {}).filter(([pattern]) =>
		new RegExp(pattern, "u").test(name),
	);
	const found = patterns.map(([pattern, inner]): [string, TSchema] => [`patternProperties/${pattern}`, inner]);
	const declared = schema.properties && Object.hasOwn(schema.properties, name) && schema.properties[name];
	return declared ? [[`properties/${name}`, declared], ...found] : found;
}
