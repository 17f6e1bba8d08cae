import { builtinNames, isBuiltin } from "../engine/builtins.ts";
import { codedError } from "../engine/errors.ts";
import { createRequire as requireFrom } from "../engine/modules.ts";
import path from "./path.ts";
import { fileURLToPath } from "./url.ts";

export function createRequire(location: string | URL): NodeJS.Require {
	const file = String(location).startsWith("file:") ? fileURLToPath(location) : String(location);
	if (!path.isAbsolute(file)) {
		throw codedError(
			TypeError,
			"ERR_INVALID_ARG_VALUE",
			`createRequire needs a file URL or an absolute path. Received '${file}'`,
		);
	}
	return requireFrom(file.endsWith(path.sep) ? `${file}_` : file);
}

export const builtinModules = builtinNames();
export { isBuiltin };
