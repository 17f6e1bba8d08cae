// The package "typebox/compile". Its validators interpret their schema.

import type { Context, TSchema } from "./schema.ts";
import { Value } from "./value.ts";

export class Validator {
	readonly #context: Context;
	readonly #schema: TSchema;

	constructor(context: Context, schema: TSchema) {
		this.#context = context;
		this.#schema = schema;
	}

	IsAccelerated = () => false;
	Context = () => this.#context;
	Type = () => this.#schema;
	Create = () => Value.Create(this.#context, this.#schema);
	Check = (value: unknown) => Value.Check(this.#context, this.#schema, value);
	Errors = (value: unknown) => Value.Errors(this.#context, this.#schema, value);
	Parse = (value: unknown) => Value.Parse(this.#context, this.#schema, value);
	Clean = (value: unknown) => Value.Clean(this.#context, this.#schema, value);
	Convert = (value: unknown) => Value.Convert(this.#context, this.#schema, value);
	Default = (value: unknown) => Value.Default(this.#context, this.#schema, value);
}

export function Compile(first: TSchema | Context, second?: TSchema): Validator {
	return second ? new Validator(first as Context, second) : new Validator({}, first);
}

/** Its name before version 1. */
export const TypeCompiler = { Compile };
export default Compile;
