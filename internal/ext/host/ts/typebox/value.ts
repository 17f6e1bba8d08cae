// The package "typebox/value".

import { isDeepStrictEqual } from "node:util";
import { conforms, errorsIn, type ValidationError } from "./errors.ts";
import { clean, convert, create, fillDefaults } from "./reshape.ts";
import type { Context, TSchema } from "./schema.ts";
import { explainGaps } from "./type.ts";

/** TypeBox stops at this many errors. */
const mostErrors = 8;

/** Lets a caller leave out the context in front. */
function contextual<T>(operation: (context: Context, schema: TSchema, value: unknown) => T) {
	return (...args: unknown[]): T =>
		Reflect.apply(operation, undefined, args.length < operation.length ? [{}, ...args] : args);
}

export class AssertError extends Error {
	constructor(source: string, value: unknown, errors: ValidationError[]) {
		super(source, { cause: { source, errors, value } });
	}
}

export class ParseError extends AssertError {}

export const Check = contextual(conforms);
export const Errors = contextual((context, schema, value) =>
	errorsIn(context, schema, value).take(mostErrors).toArray(),
);
export const Convert = contextual(convert);
export const Clean = contextual(clean);
export const Default = contextual(fillDefaults);
export const Create = contextual(create);
export const Clone = structuredClone;
export const Equal = isDeepStrictEqual;

export const Assert = contextual((context, schema, value) => {
	if (!conforms(context, schema, value)) throw new AssertError("Assert", value, Errors(context, schema, value));
});

export const Parse = contextual((context, schema, value) => {
	if (conforms(context, schema, value)) return value;
	throw new ParseError("Parse", value, Errors(context, schema, value));
});

export const Value = explainGaps("Value", {
	Assert,
	Check,
	Clean,
	Clone,
	Convert,
	Create,
	Default,
	Equal,
	Errors,
	Parse,
});
export default Value;
