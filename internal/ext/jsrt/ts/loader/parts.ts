// Adds to a bundle what its import() calls need, when they run. See ../../bundle/part.go.

import type { Import, Part } from "tau:runtime";

/** A file of a bundle or of one of its parts. */
export interface SharedFile {
	form: Import["loaded"][string];
	/** Runs the file unless it has run. That of a CommonJS file returns its exports. */
	run(): unknown;
	exports?: object;
}

export interface PartSource {
	build(wanted: Import): Promise<Part>;
	/** Evaluates a part's script, which offers its files and runs none of them. */
	define(file: string): Promise<{ entry?: () => unknown }>;
}

/** The files of one instance of a bundle. */
export class Parts {
	readonly #source: PartSource;
	readonly #files = new Map<string, SharedFile>();
	readonly #imports = new Map<string, Promise<unknown>>();
	/** Settles when the part that was asked for last has offered its files. */
	#lastDefined: Promise<unknown> = Promise.resolve();

	constructor(source: PartSource) {
		this.#source = source;
	}

	add(files: [string, SharedFile][]): void {
		for (const [path, file] of files) this.#files.set(path, file);
	}

	borrow(path: string): unknown {
		const file = this.#files.get(path);
		const result = file?.run();
		return file?.exports ?? result;
	}

	/** `name` holds the specifier and the importer. An import that fails is tried again the next time. */
	import(name: string): Promise<unknown> {
		let exports = this.#imports.get(name);
		if (!exports) {
			exports = this.#load(name).catch((error) => {
				this.#imports.delete(name);
				throw error;
			});
			this.#imports.set(name, exports);
		}
		return exports.then((same) => same); // each caller must handle a failure for itself
	}

	// Parts are defined one at a time, so that each knows the files of all before it.
	// They run outside that line, because one may await the import of another.
	async #load(name: string): Promise<unknown> {
		const defined = this.#lastDefined.then(() => this.#define(name));
		this.#lastDefined = defined.catch(() => undefined);
		const { awaits, entry } = await defined;
		await Promise.all(awaits.map((path) => this.#files.get(path)?.run()));
		return entry?.();
	}

	async #define(name: string) {
		const [specifier = "", importer = ""] = name.split("/").map(decodeURIComponent);
		const loaded = Object.fromEntries(Array.from(this.#files, ([path, { form }]) => [path, form]));
		const { file, awaits } = await this.#source.build({ specifier, importer, loaded });
		const { entry } = await this.#source.define(file);
		return { awaits, entry };
	}
}
