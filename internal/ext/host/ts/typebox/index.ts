// The package "typebox". One that an extension has installed is used in its place.

import type { TypedBuilders } from "./static.ts";
import { Type as builders } from "./type.ts";

const Type = builders as unknown as TypedBuilders & Omit<typeof builders, keyof TypedBuilders>;

export type { TSchema } from "./schema.ts";
export type { Static } from "./static.ts";
export { Type, Type as default };

// The package also exports each builder by its own name, many of which would hide a global here.
Object.assign(module.exports, Type);
