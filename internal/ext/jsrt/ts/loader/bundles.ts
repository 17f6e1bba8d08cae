// Runs what ../../bundle builds, on either runtime.

import { load, program } from "tau:registry";
import type { Import, Part } from "tau:runtime";
import type { Parts, SharedFile } from "./parts.ts";

export type Namespace = Record<string, unknown>;

/** What a runtime must know to run code from disk. */
export interface Disk {
	/** Returns the function that a script in the cache evaluates to, or a promise of it. */
	evaluate(file: string): unknown;
	buildPart(wanted: Import): Promise<Part>;
	/** Returns one of Node's modules, by its bare name. */
	builtin(name: string): unknown;
	isBuiltin(specifier: string): boolean;
	createRequire(importer: string): NodeJS.Require;
	importFile(specifier: string, importer: string): Promise<unknown>;
	/** Returns the file that an import means. */
	resolveImport(specifier: string, importer: string): string;
}

/** The `__tau` of compiled code. */
export interface Linkage {
	require(specifier: string): unknown;
	meta(filename: string): FileMeta;
	/** Runs a file that `importer` imports. See ../../bundle/cycles.go. */
	initialize(file: Initializer, importer: Initializer): Promise<void>;
	/** Returns what `convert` makes of a module's exports. For Node's modules and the library's, that is made once. */
	namespace(exports: unknown, asNode: 1 | undefined, convert: (exports: unknown, asNode?: 1) => object): object;
	/** These two share files between a bundle and its parts. See ../../bundle/share.go. */
	offer(files: [path: string, file: SharedFile][]): void;
	borrow(path: string): unknown;
	/** Set by the script. Returns the exports of its entry, which it runs first if it has not yet. */
	entry?: () => Namespace | Promise<Namespace>;
}

/** What ../../bundle/share.go puts before an import that it leaves to a part. */
const PART_PREFIX = "tau-part:";

type Initializer = () => unknown;

/** The import that each file is waiting for. */
const awaited = new Map<Initializer, Initializer>();

async function initialize(file: Initializer, importer: Initializer): Promise<void> {
	for (let next: Initializer | undefined = file; next; next = awaited.get(next)) if (next === importer) return;
	awaited.set(importer, file);
	try {
		await file();
	} finally {
		awaited.delete(importer);
	}
}

/** The `import.meta` of one source file, which also serves its `__dirname` and `require.resolve`. */
export interface FileMeta {
	filename: string;
	dirname: string;
	url: string;
	resolve(specifier: string): string;
	require: NodeJS.Require;
	import(specifier: string | URL): Promise<unknown>;
}

export class Loader {
	readonly #disk: Disk;
	/** By the exports of the modules that this loader provides; esbuild has two forms of each. */
	readonly #namespaces = new Map<unknown, object[]>();

	constructor(disk: Disk) {
		this.#disk = disk;
	}

	/** Whether a specifier means one of Node's modules or one of the library's. */
	provides(specifier: string): boolean {
		return Object.hasOwn(program.modules, specifier) || this.#disk.isBuiltin(specifier);
	}

	require(specifier: string): unknown {
		const unit = Object.hasOwn(program.modules, specifier) && program.modules[specifier];
		const exports = unit ? load(unit) : this.#disk.builtin(specifier.replace(/^node:/, ""));
		if (!this.#namespaces.has(exports)) this.#namespaces.set(exports, unit ? ownNamespaces(exports) : []);
		return exports;
	}

	/** The scripts whose linkages have the same `parts` share their files. */
	linkage(parts = this.#newParts()): Linkage {
		return {
			require: (specifier) => this.require(specifier),
			meta: (filename) => this.#meta(filename, parts),
			initialize,
			namespace: (exports, asNode, convert) => {
				const forms = this.#namespaces.get(exports) ?? [];
				const form = forms[asNode ?? 0] ?? convert(exports, asNode);
				forms[asNode ?? 0] = form;
				return form;
			},
			offer: (files) => parts().add(files),
			borrow: (path) => parts().borrow(path),
		};
	}

	async importBundle(file: string): Promise<Namespace> {
		const linkage = await this.#run(file, this.linkage());
		return linkage.entry?.() ?? {};
	}

	async #run(file: string, linkage: Linkage): Promise<Linkage> {
		const run = (await this.#disk.evaluate(file)) as (linkage: Linkage) => Promise<void>;
		await run(linkage);
		return linkage;
	}

	// Most bundles have no parts, and never load the code for them.
	#newParts(): () => Parts {
		let parts: Parts | undefined;
		const get = (): Parts =>
			(parts ??= new (require("./parts.ts") as typeof import("./parts.ts")).Parts({
				build: (wanted) => this.#disk.buildPart(wanted),
				define: (file) => this.#run(file, this.linkage(get)),
			}));
		return get;
	}

	// Every bundle asks for one and few use it, so its members load nothing until then.
	#meta(filename: string, parts: () => Parts): FileMeta {
		const disk = this.#disk;
		const toURL = (path: string) => (disk.builtin("url") as typeof import("node:url")).pathToFileURL(path).href;
		return {
			filename,
			get dirname() {
				return (disk.builtin("path") as typeof import("node:path")).dirname(filename);
			},
			get url() {
				return toURL(filename);
			},
			resolve: (specifier) => {
				if (disk.isBuiltin(specifier)) return specifier.replace(/^(node:)?/, "node:");
				if (specifier.startsWith(".")) return new URL(specifier, toURL(filename)).href;
				return toURL(disk.resolveImport(specifier, filename));
			},
			get require() {
				return disk.createRequire(filename);
			},
			import: async (specifier) => {
				const name = String(specifier);
				if (name.startsWith(PART_PREFIX)) return parts().import(name.slice(PART_PREFIX.length));
				return this.provides(name) ? asNamespace(this.require(name)) : disk.importFile(name, filename);
			},
		};
	}
}

/** A file of the library is an ES module already. It serves as both forms, which spares a copy of hundreds of names. */
function ownNamespaces(exports: unknown): object[] {
	const module = exports as object;
	if (!("default" in module)) Object.defineProperty(module, "default", { value: module });
	return [module, module];
}

/** Presents a CommonJS module's exports as `import()` does. */
export function asNamespace(exports: unknown): Namespace {
	const named = Object(exports) as Namespace;
	if (named.__esModule) return named;
	return Object.assign(Object.create(Object.getPrototypeOf(named)), named, { default: exports });
}
