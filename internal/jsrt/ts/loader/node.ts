// The loader on real Node.

import { load, lookup, program } from "tau:registry";
import { Loader } from "./bundles.ts";

const native = lookup<NodeJS.Require>("node.require");
const modules = native("node:module") as typeof import("node:module");
const { readFileSync } = native("node:fs") as typeof import("node:fs");
const { fileURLToPath, pathToFileURL } = native("node:url") as typeof import("node:url");
const { runInThisContext } = native("node:vm") as typeof import("node:vm");

// The bundler would turn a literal import() here into require.
const nativeImport = new Function("url", "return import(url)") as (url: string) => Promise<unknown>;
const imported = new Map<string, Promise<unknown>>();
let build: ((path: string) => Promise<string>) | undefined;

const loader = new Loader({
	evaluate: (filename) => runInThisContext(readFileSync(filename, "utf8"), { filename }),
	builtin: (name) => native(`node:${name}`),
	isBuiltin: modules.isBuiltin,
	createRequire: modules.createRequire,
	resolveImport,
	importFile,
});

const runtime: typeof import("tau:runtime") = {
	embedded: false,
	importBundle: (file) => loader.importBundle(file),
	setBundler: (to) => {
		build = to;
	},
	bind: unreachable,
	bindAsync: unreachable,
};

function unreachable(name: string): never {
	throw new Error(`The Go function ${name} cannot be reached from Node`);
}

function resolveImport(specifier: string, importer: string): string {
	return modules.createRequire(importer).resolve(specifier.startsWith("file:") ? fileURLToPath(specifier) : specifier);
}

function importFile(specifier: string, importer: string): Promise<unknown> {
	if (specifier.startsWith("data:")) return nativeImport(specifier);
	const path = resolveImport(specifier, importer);
	if (!build || !/\.[mc]?tsx?$/.test(path)) return nativeImport(pathToFileURL(path).href);
	const exports = imported.get(path) ?? build(path).then(runtime.importBundle);
	imported.set(path, exports);
	return exports;
}

/** Lets the files that Node loads by itself require the library's modules. */
function shareLibrary(): void {
	const { prototype } = modules.Module;
	const { require } = prototype;
	prototype.require = function (this: NodeJS.Module, specifier: string) {
		return Object.hasOwn(program.modules, specifier) ? loader.require(specifier) : require.call(this, specifier);
	};
}

export function requireBare(specifier: string): unknown {
	return specifier === "tau:runtime" ? runtime : loader.require(specifier);
}

/** Node 20 lacks it. */
function withResolvers<T>(): PromiseWithResolvers<T> {
	const parts = {} as PromiseWithResolvers<T>;
	parts.promise = new Promise((resolve, reject) => Object.assign(parts, { resolve, reject }));
	return parts;
}

export function start(): void {
	Promise.withResolvers ??= withResolvers;
	shareLibrary();
	load(program.main);
}
