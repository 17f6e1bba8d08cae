// The first code to run on either runtime. It instantiates units (files of the
// runtime and of the embedder's library), and so cannot import any itself.

/** Returns the function of this name that the embedder provides. */
export type Lookup = <F>(name: string) => F;

export interface Program {
	/** The unit to run. */
	main: string;
	/** The units that bundles can import, by specifier. */
	modules: Record<string, string>;
}

export interface Registry {
	program: Program;
	lookup: Lookup;
	load(unit: string): unknown;
}

/** The part of the loader that differs between the runtimes. */
export interface Platform {
	/** Returns the module for a specifier that is not a relative path. */
	requireBare(specifier: string): unknown;
	start(): void;
}

type Unit = (require: (specifier: string) => unknown, module: { exports: unknown }) => void;

declare const boot: Lookup;

const compile = boot<(name: string) => Unit | undefined>("scripts.unit");
const instances = new Map<string, { exports: unknown }>();
const registry: Registry = { program: boot<() => Program>("scripts.program")(), lookup: boot, load };

function load(name: string): unknown {
	const known = instances.get(name);
	if (known) return known.exports;
	const unit = compile(name);
	if (!unit) throw new Error(`Cannot find module '${name}'`);
	const module = { exports: {} };
	instances.set(name, module);
	try {
		unit(requireFrom(name), module);
	} catch (error) {
		instances.delete(name);
		throw error;
	}
	return module.exports;
}

function requireFrom(importer: string): (specifier: string) => unknown {
	const require = (specifier: string): unknown => {
		if (specifier === "tau:registry") return registry;
		return specifier.startsWith(".") ? load(resolve(specifier, importer)) : platform.requireBare(specifier);
	};
	// What ../../bundle/unit.go puts in files that only re-export.
	require.later = (specifier: string) => {
		let exports: object | undefined;
		const get = (_: object, name: PropertyKey) => {
			exports ??= require(specifier) as object;
			return Reflect.get(exports, name);
		};
		return new Proxy({}, { get });
	};
	return require;
}

function resolve(specifier: string, importer: string): string {
	const path = importer.split("/").slice(0, -1);
	for (const part of specifier.split("/")) {
		if (part === "..") path.pop();
		else if (part !== ".") path.push(part);
	}
	return path.join("/");
}

const onNode = "process" in globalThis;
const platform = load(onNode ? "tau:runtime/loader/node.ts" : "tau:runtime/engine/platform.ts") as Platform;
platform.start();
