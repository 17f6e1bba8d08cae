// The package "typebox". One that an extension has installed is used in its place.

import { Type } from "./type.ts";

export type { TSchema } from "./schema.ts";
export { Type, Type as default };

// The package also exports each builder by its own name, many of which would hide a global here.
Object.assign(module.exports, Type);
