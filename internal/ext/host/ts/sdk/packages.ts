import { ask, call, describeError, type Handle, type Params } from "../host/ipc.ts";
import { lacks } from "../host/lacking.ts";
import type { SourceInfo } from "../types/session.ts";
import type { SettingsManager } from "./settings.ts";

interface Where {
	/** The project, and not the user. */
	local?: boolean;
}

interface ConfiguredPackage {
	source: string;
	scope: "user" | "project";
	filtered: boolean;
	installedPath?: string;
}

interface ProgressEvent {
	type: "start" | "complete" | "error";
	action: "install" | "remove" | "update";
	source: string;
	message?: string;
}

type Kind = "extensions" | "skills" | "prompts" | "themes";
type ResolvedPaths = Record<Kind, { path: string; enabled: boolean; metadata: Omit<SourceInfo, "path"> }[]>;

/** What `tau install` and its kin do. See ../../sdk/packages.go. */
export class DefaultPackageManager {
	readonly #handle: Handle<"packages">;
	readonly #settings: SettingsManager;
	#onProgress: ((event: ProgressEvent) => void) | undefined;

	constructor({ cwd, agentDir, settingsManager }: { cwd: string; agentDir: string; settingsManager: SettingsManager }) {
		this.#handle = ask("sdk.openPackages", { cwd, agentDir, settings: settingsManager.handle }) as Handle<"packages">;
		this.#settings = settingsManager;
	}

	setProgressCallback(callback: ((event: ProgressEvent) => void) | undefined): void {
		this.#onProgress = callback;
	}

	listConfiguredPackages(): ConfiguredPackage[] {
		return ask(`${this.#handle}.list`) as ConfiguredPackage[];
	}

	getInstalledPath(source: string, scope: "user" | "project"): string | undefined {
		return ask(`${this.#handle}.path`, { source, local: scope === "project" }) || undefined;
	}

	/** Returns whether the settings changed, as does `removeSourceFromSettings`. */
	addSourceToSettings(source: string, where?: Where): boolean {
		return this.#edit("record", { ...where, source });
	}

	removeSourceFromSettings(source: string, where?: Where): boolean {
		return this.#edit("forget", { ...where, source });
	}

	install(source: string, where?: Where): Promise<void> {
		return this.#run("install", source, () => call(`${this.#handle}.fetch`, { ...where, source }));
	}

	installAndPersist(source: string, where?: Where): Promise<void> {
		return this.#run("install", source, () => call(`${this.#handle}.install`, { ...where, source }));
	}

	remove(source: string, where?: Where): Promise<void> {
		return this.#run("remove", source, () => call(`${this.#handle}.delete`, { ...where, source }));
	}

	async removeAndPersist(source: string, where?: Where): Promise<boolean> {
		await this.remove(source, where);
		return this.removeSourceFromSettings(source, where);
	}

	update(source = ""): Promise<void> {
		return this.#run("update", source, () => call(`${this.#handle}.update`, source));
	}

	/** Lists every resource, the disabled ones too. A missing package is installed first, unless `onMissing` objects. */
	async resolve(onMissing?: (source: string) => Promise<"install" | "skip" | "error">): Promise<ResolvedPaths> {
		for (const { source, scope, installedPath } of onMissing ? this.listConfiguredPackages() : []) {
			const action = installedPath || !/^(npm:|git:|\w+:\/\/)/.test(source) ? "skip" : await onMissing?.(source);
			if (action === "error") throw new Error(`${source} is not installed`);
			if (action === "install") await this.install(source, { local: scope === "project" });
		}
		return this.#find({ fetch: !onMissing });
	}

	/** Lists the resources of sources, which are fetched as for `-e`. */
	resolveExtensionSources(sources: string[]): Promise<ResolvedPaths> {
		return this.#find({ sources, fetch: true });
	}

	async #find(search: Params<"<packages>.find">[0]): Promise<ResolvedPaths> {
		const entries = await call(`${this.#handle}.find`, search);
		const found: ResolvedPaths = { extensions: [], skills: [], prompts: [], themes: [] };
		for (const { kind, path, enabled, ...metadata } of entries)
			found[kind].push({ path, enabled, metadata: metadata as Omit<SourceInfo, "path"> });
		return found;
	}

	#edit(method: "record" | "forget", order: Params<"<packages>.record">[0]): boolean {
		const packages = () =>
			JSON.stringify([
				this.#settings.getGlobalSettings().packages ?? [],
				this.#settings.getProjectSettings().packages ?? [],
			]);
		const before = packages();
		ask(`${this.#handle}.${method}`, order);
		return packages() !== before;
	}

	async #run(action: ProgressEvent["action"], source: string, change: () => Promise<void>): Promise<void> {
		this.#onProgress?.({ type: "start", action, source });
		try {
			await change();
		} catch (error) {
			this.#onProgress?.({ type: "error", action, source, message: describeError(error).message });
			throw error;
		}
		this.#onProgress?.({ type: "complete", action, source });
	}
}

lacks(DefaultPackageManager, "checkForAvailableUpdates");
