// Node's modules, each loaded when it is first imported. ../../bundle/builtins.txt says which names they lack.

import { load } from "tau:registry";
import { bind } from "./go.ts";

const coverageOf = bind<(module: string) => { present: boolean; lacks: string[] }>("scripts.coverage");
const listBuiltins = bind<() => string[]>("scripts.builtins");
const instances = new Map<string, object>();
let names: string[] | undefined;

export function builtinNames(): string[] {
	names ??= listBuiltins();
	return names;
}

export function isBuiltin(specifier: string): boolean {
	return specifier.startsWith("node:") || builtinNames().includes(specifier);
}

/** The error for using something that only real Node has. */
export function needsNode(what: string): Error {
	const way =
		'Install Node.js 22 or later. If it is on PATH already, set "tau": { "extensionRuntime": "node" } in settings.json.';
	const error = Object.assign(new Error(`${what} is not part of Tau's embedded JavaScript runtime. ${way}`), {
		code: "ERR_NEEDS_NODE",
	});
	// Code often catches it and goes on without a feature. The embedder can still tell the user why.
	(process as NodeJS.EventEmitter).emit("needsNode", error);
	return error;
}

/** Stands for a function, class or object that only real Node has. Code can import and extend it, but not run it. */
export function missing(what: string): object {
	function refuse(): never {
		throw needsNode(what);
	}
	return new Proxy(refuse, {
		get: (target, name) => (isMember(target, name) ? missing(`${what}.${name}`) : Reflect.get(target, name)),
	});
}

// Loaders and promises probe for these two on anything.
function isMember(target: object, name: string | symbol): name is string {
	return typeof name === "string" && !(name in target) && name !== "then" && name !== "__esModule";
}

/** Makes the names that a module lacks throw. They are inherited, so that importing the module need not copy them. */
function explainGaps(module: object, name: string, lacks: (member: string) => boolean): object {
	const parent = Object.getPrototypeOf(module);
	// A module that is a class must still find a constructor above it.
	const gaps = new Proxy(typeof module === "function" ? parent : Object.create(parent), {
		get: (target, member, receiver) =>
			isMember(target, member) && lacks(member)
				? missing(`${member} of node:${name}`)
				: Reflect.get(target, member, receiver),
	});
	return Object.setPrototypeOf(module, gaps);
}

function instantiate(name: string): object {
	const { present, lacks } = coverageOf(name);
	if (!present) return explainGaps({}, name, () => true);
	const exports = load(`tau:runtime/node/${name.replace("/", "_")}.ts`) as { default?: object };
	const module = exports.default ?? { ...exports };
	return lacks.length > 0 ? explainGaps(module, name, (member) => lacks.includes(member)) : module;
}

export function builtin(name: string): object {
	const module = instances.get(name) ?? instantiate(name);
	instances.set(name, module);
	return module;
}
