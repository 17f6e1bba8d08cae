// The loader on the embedded engine.

import { load, program } from "tau:registry";
import type { Bundler } from "tau:runtime";
import { Loader } from "../loader/bundles.ts";
import { builtin, isBuiltin } from "./builtins.ts";
import { installErrors } from "./errors.ts";
import { installGlobals } from "./globals.ts";
import { bind, bindAsync } from "./go.ts";
import { attach, Immediate } from "./loop.ts";

const modules = (): typeof import("./modules.ts") => require("./modules.ts");

let bundler: Bundler | undefined;

export const loader: Loader = new Loader({
	// A large bundle takes seconds to compile, which must not look like a busy loop.
	evaluate: bindAsync<(file: string) => Promise<unknown>>("scripts.load"),
	buildPart: (wanted) => (bundler?.buildPart ?? bindAsync<Bundler["buildPart"]>("scripts.part"))(wanted),
	builtin,
	isBuiltin,
	// Each bundle asks for one and few call it.
	createRequire: (importer) => {
		const real = () => modules().createRequire(importer);
		return new Proxy(real, {
			apply: (_, __, [specifier]) => real()(specifier),
			get: (_, name) => Reflect.get(real(), name),
		}) as unknown as NodeJS.Require;
	},
	importFile: (specifier, importer) => modules().importFile(specifier, importer),
	resolveImport: (specifier, importer) => modules().resolve(specifier, importer, true),
});

const runtime: typeof import("tau:runtime") = {
	embedded: true,
	importBundle: (file) => loader.importBundle(file),
	setBundler: (to) => {
		bundler = to;
	},
	bind,
	bindAsync,
};

export function requireBare(specifier: string): unknown {
	return specifier === "tau:runtime" ? runtime : loader.require(specifier);
}

export function start(): void {
	installErrors();
	installGlobals();
	attach();
	new Immediate(() => load(program.main));
}
