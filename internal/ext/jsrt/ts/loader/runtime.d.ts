/** What the runtime offers the embedder's library. Bundles cannot import it. */
declare module "tau:runtime" {
	/** False on real Node. */
	export const embedded: boolean;

	/** Runs a bundle, given as `Bundle.File`, and returns the exports of its entry. Each call makes fresh instances. */
	export function importBundle(file: string): Promise<Record<string, unknown>>;

	/** Go's `bundle.Import`. */
	export interface Import {
		specifier: string;
		importer: string;
		loaded: Record<string, { commonJS?: boolean; hasDefault?: boolean; awaits?: boolean }>;
	}

	/** Go's `bundle.Part`. */
	export interface Part {
		file: string;
		awaits: string[];
	}

	/** Finds and builds the files that code imports while it runs. */
	export interface Bundler {
		/** Returns the file that an import means, or "" if there is none; Go's `bundle.Resolve`. */
		resolve(specifier: string, importer: string): string;
		/** Returns `Bundle.File`. */
		build(path: string): Promise<string>;
		buildPart(wanted: Import): Promise<Part>;
	}

	/** Node has no bundler in its process. The embedded runtime does, but leaves parts to this one, which can work beside it. */
	export function setBundler(bundler: Bundler): void;

	/** Returns a Go function of `Config.Funcs`. Embedded only. */
	export function bind<F extends (...args: never[]) => unknown>(name: string): F;

	/** Like `bind`, for calls that run on a goroutine. Unless `ref` is false, they keep the program alive. Embedded only. */
	export function bindAsync<F extends (...args: never[]) => Promise<unknown>>(
		name: string,
		options?: { ref: boolean },
	): F;
}

/** For the runtime's own files. */
declare module "tau:registry" {
	type Registry = import("./registry.ts").Registry;
	export const program: Registry["program"];
	export const lookup: Registry["lookup"];
	export const load: Registry["load"];
}
