// The loader on real Node.

import { load, lookup, program } from "tau:registry";
import type { Bundler } from "tau:runtime";
import { Loader } from "./bundles.ts";
import { evaluate } from "./code-cache.ts";

const native = lookup<NodeJS.Require>("node.require");
const modules = native("node:module") as typeof import("node:module");
const { fileURLToPath, pathToFileURL } = native("node:url") as typeof import("node:url");

// The bundler would turn a literal import() here into require.
const nativeImport = new Function("url", "return import(url)") as (url: string) => Promise<unknown>;
const imported = new Map<string, Promise<unknown>>();
let bundler: Bundler | undefined;

const loader = new Loader({
	evaluate,
	buildPart: (wanted) => bundler?.buildPart(wanted) ?? unreachable("scripts.part"),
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
		bundler = to;
	},
	bind: unreachable,
	bindAsync: unreachable,
};

function unreachable(name: string): never {
	throw new Error(`The Go function ${name} cannot be reached from Node`);
}

/** Node's own resolver knows only what `require` means, and throws the right error for a name that means nothing. */
function resolveImport(specifier: string, importer: string): string {
	const name = specifier.startsWith("file:") ? fileURLToPath(specifier) : specifier;
	return bundler?.resolve(name, importer) || modules.createRequire(importer).resolve(name);
}

function importFile(specifier: string, importer: string): Promise<unknown> {
	if (specifier.startsWith("data:")) return nativeImport(specifier);
	const path = resolveImport(specifier, importer);
	if (!bundler) return nativeImport(pathToFileURL(path).href);
	// As on Node, a query in a file URL asks for a fresh instance.
	const key = path + (/^file:.*(\?.*)/.exec(specifier)?.[1] ?? "");
	const exports = imported.get(key) ?? importOnce(path, key.slice(path.length), bundler);
	imported.set(key, exports);
	return exports;
}

/** Leaves to Node what it can load. It cannot load TypeScript, nor find the library's modules. */
async function importOnce(path: string, query: string, { build }: Bundler): Promise<unknown> {
	try {
		if (/\.[mc]?js$/.test(path)) return await nativeImport(pathToFileURL(path).href + query);
	} catch (error) {
		if ((error as NodeJS.ErrnoException).code !== "ERR_MODULE_NOT_FOUND") throw error;
	}
	return runtime.importBundle(await build(path));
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
