// require and import() for names that are known only at run time.

import type { Linkage } from "../loader/bundles.ts";
import { needsNode } from "./builtins.ts";
import { codedError } from "./errors.ts";
import { bind, bindAsync } from "./go.ts";
import { loader } from "./platform.ts";

interface Module {
	id: string;
	filename: string;
	exports: unknown;
}

type ModuleFunction = (
	exports: unknown,
	require: NodeJS.Require,
	module: Module,
	linkage: Linkage,
	dynamicImport: (specifier: string) => Promise<unknown>,
) => void;

const find = bind<(specifier: string, importer: string, isImport: boolean) => string>("scripts.resolve");
const compile = bind<(path: string) => string>("scripts.module");
const evaluate = bind<(file: string) => unknown>("scripts.load");
const build = bindAsync<(path: string) => Promise<{ file: string }>>("scripts.build");

const cache: Record<string, Module> = Object.create(null);
const imported = new Map<string, Promise<unknown>>();

export function resolve(specifier: string, importer: string, isImport: boolean): string {
	const path = find(specifier, importer, isImport);
	if (path !== "") return path;
	const code = isImport ? "ERR_MODULE_NOT_FOUND" : "MODULE_NOT_FOUND";
	throw codedError(Error, code, `Cannot find module '${specifier}' from ${importer}`);
}

export function createRequire(importer: string): NodeJS.Require {
	const require = (specifier: string) =>
		loader.provides(specifier) ? loader.require(specifier) : requireFile(resolve(specifier, importer, false));
	const resolveName = (specifier: string, options?: { paths?: string[] }) => {
		if (loader.provides(specifier)) return specifier;
		const start = options?.paths?.find((folder) => find(specifier, `${folder}/_`, false));
		return resolve(specifier, start ? `${start}/_` : importer, false);
	};
	return Object.assign(require, { resolve: resolveName, cache }) as unknown as NodeJS.Require;
}

function requireFile(filename: string): unknown {
	if (cache[filename]) return cache[filename].exports;
	if (/\.(node|wasm)$/.test(filename)) throw needsNode(`Loading ${filename}`);
	const run = evaluate(compile(filename)) as ModuleFunction;
	const module = { id: filename, filename, exports: {} };
	const linkage = loader.linkage();
	cache[filename] = module;
	try {
		run.call(module.exports, module.exports, createRequire(filename), module, linkage, linkage.meta(filename).import);
	} catch (error) {
		delete cache[filename];
		throw error;
	}
	return module.exports;
}

export function importFile(specifier: string, importer: string): Promise<unknown> {
	const path = resolve(specifier, importer, true);
	// As on Node, a query in a file URL asks for a fresh instance.
	const key = path + (/^file:.*(\?.*)/.exec(specifier)?.[1] ?? "");
	const exports = imported.get(key) ?? build(path).then(({ file }) => loader.importBundle(file));
	imported.set(key, exports);
	return exports;
}
