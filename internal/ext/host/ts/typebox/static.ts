// What an editor infers from the common builders. None of this exists at run time.

import type { TSchema } from "./schema.ts";

/** A schema of values of type T. */
export type Of<T> = TSchema & { readonly "~static": T };

/** The type of the values that a schema admits. A schema that no typed builder made gives `unknown`. */
export type Static<S> = S extends { readonly "~static": infer T } ? T : unknown;

type Optional = { readonly "~optional": true };
type Flat<T> = { [K in keyof T]: T[K] };
type Shape<P> = Flat<
	{ [K in keyof P as P[K] extends Optional ? never : K]: Static<P[K]> } & {
		[K in keyof P as P[K] extends Optional ? K : never]?: Static<P[K]>;
	}
>;

export interface TypedBuilders {
	String(options?: TSchema): Of<string>;
	Number(options?: TSchema): Of<number>;
	Integer(options?: TSchema): Of<number>;
	Boolean(options?: TSchema): Of<boolean>;
	Null(options?: TSchema): Of<null>;
	Literal<const T>(value: T, options?: TSchema): Of<T>;
	Enum<const T>(values: readonly T[] | Record<string, T>, options?: TSchema): Of<T>;
	Array<S extends TSchema>(items: S, options?: TSchema): Of<Static<S>[]>;
	Union<S extends TSchema[]>(members: [...S], options?: TSchema): Of<Static<S[number]>>;
	Record<S extends TSchema>(key: TSchema, value: S, options?: TSchema): Of<Record<string, Static<S>>>;
	Object<P extends Record<string, TSchema>>(properties: P, options?: TSchema): Of<Shape<P>>;
	Optional<S extends TSchema>(schema: S): S & Optional;
	Unsafe<T>(schema?: TSchema): Of<T>;
}
