import type { Bundler } from "tau:runtime";
import { ask, call } from "./ipc.ts";

/** The bundler in Tau's own process. */
export const bundler: Bundler = {
	resolve: (specifier, importer) => ask("host.resolve", { specifier, importer }),
	build: (path) => call("host.build", path),
	buildPart: (wanted) => call("host.buildPart", wanted),
};
