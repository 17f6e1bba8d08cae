import { ask, type Handle, type Params } from "../host/ipc.ts";
import { lacks } from "../host/lacking.ts";
import { accessors, choices, lists } from "./settings-accessors.ts";

type Scope = "global" | "project" | "override";
type Settings = Record<string, unknown>;

type ModelRef = { provider: string; id: string };
type Compaction = { enabled: boolean; reserveTokens: number; keepRecentTokens: number };

const isGroup = (value: unknown): value is Settings =>
	typeof value === "object" && value !== null && !Array.isArray(value);

/** A handle on settings in Go. Each change is saved before its setter returns. */
export class SettingsManager {
	/** The name of the Go object; see ../../sdk/settings.go. */
	readonly handle: Handle<"settings">;
	readonly #errors: { scope: Scope; error: Error }[] = [];

	private constructor(source: Params<"sdk.openSettings">[0]) {
		this.handle = ask("sdk.openSettings", source) as Handle<"settings">;
		this.#noteProblems();
	}

	static create(cwd = process.cwd(), agentDir?: string, options?: { projectTrusted?: boolean }): SettingsManager {
		return new SettingsManager({ cwd, agentDir, ...options });
	}

	static inMemory(settings: Settings = {}): SettingsManager {
		return new SettingsManager({ memory: settings });
	}

	getSettings = () => this.#read();
	getGlobalSettings = () => this.#read("global");
	getProjectSettings = () => this.#read("project");
	isProjectTrusted = () => ask(`${this.handle}.trusted`);
	setProjectTrusted = (trusted: boolean) => ask(`${this.handle}.setTrusted`, trusted);
	drainErrors = () => this.#errors.splice(0);
	flush = () => Promise.resolve();

	/** Returns a setting as it takes effect, which may be its default. */
	get<T>(key: string): T | undefined {
		const value = key.split(".").reduce((group: unknown, name) => Object(group)[name], ask(`${this.handle}.effective`));
		const unset = value === "" || value === null || (Array.isArray(value) && value.length === 0);
		return (unset || value === undefined ? ask(`${this.handle}.read`, { keys: [key] }) : value) as T | undefined;
	}

	/** A failure to save is kept for `drainErrors`. */
	set(key: string | string[], value: unknown, scope: Scope = "global"): void {
		try {
			ask(`${this.handle}.write`, { scope, keys: typeof key === "string" ? key.split(".") : key, value });
		} catch (error) {
			this.#errors.push({ scope, error: error as Error });
		}
	}

	/** Changes settings for this process only. */
	applyOverrides(overrides: Settings, within: string[] = []): void {
		for (const [name, value] of Object.entries(overrides)) {
			if (isGroup(value)) this.applyOverrides(value, [...within, name]);
			else this.set([...within, name], value, "override");
		}
	}

	setDefaultModelAndProvider(provider: string, model: string): void {
		this.set("defaultProvider", provider);
		this.set("defaultModel", model);
	}

	getModelThinkingLevel(provider: string, id: string): string | undefined {
		return this.get<Record<string, string>>("modelThinkingLevels")?.[`${provider}/${id}`];
	}

	setModelThinkingLevel(provider: string, id: string, level: string | undefined): void {
		this.set(["modelThinkingLevels", `${provider}/${id}`], level);
	}

	removeModelThinkingLevel = (provider: string, id: string) => this.setModelThinkingLevel(provider, id, undefined);

	/** A model may have token counts of its own. */
	getCompactionSettings(model?: ModelRef): Compaction {
		const { modelOverrides, ...general } = Object(this.get("compaction"));
		return { ...general, ...(model && modelOverrides?.[`${model.provider}/${model.id}`]) };
	}

	getCompactionReserveTokens = (model?: ModelRef) => this.getCompactionSettings(model).reserveTokens;
	getCompactionKeepRecentTokens = (model?: ModelRef) => this.getCompactionSettings(model).keepRecentTokens;
	getExtensionChangelogVersion = (key: string) => this.get<Settings>("extensionChangelogVersions")?.[key];
	setExtensionChangelogVersion = (key: string, version: string) =>
		this.set(["extensionChangelogVersions", key], version);
	setRadiusIntroShown = () => this.set("radiusIntroShown", true);
	setNotice = (key: string, shown: boolean) => this.set(["notices", key], shown);

	getRetrySettings(): Settings {
		const { provider: _, ...ofAgent } = Object(this.get("retry"));
		return ofAgent;
	}

	/** Go's time-out of 0 is none, which to Pi's providers would be at once. */
	getProviderRetrySettings(): Settings {
		const { timeoutMs, ...rest } = Object(this.get("retry.provider"));
		return { ...rest, timeoutMs: timeoutMs || undefined };
	}

	getNotices(): Record<string, boolean> {
		const off = { cacheMisses: false, cacheWarming: false, compactionCosts: false, reasoningDrops: false };
		return { ...off, ...Object(this.getSettings().notices) };
	}

	getExternalEditorCommand(): string {
		const usual = process.platform === "win32" ? "notepad" : "nano";
		return this.get<string>("externalEditor") || process.env.VISUAL || process.env.EDITOR || usual;
	}

	/** Returns the abilities that the user has set, and has not left to be detected. */
	getTerminalCapabilityOverrides(): Settings {
		const { images, trueColor, hyperlinks } = Object(this.getSettings().terminal);
		const all = Object.entries({ images: images === false ? null : images, trueColor, hyperlinks });
		return Object.fromEntries(all.filter(([, value]) => value !== undefined && value !== "auto"));
	}

	/** Only the user's own file counts, or every clone of a project would have the same id. */
	getOrCreateDeviceId(): string {
		const { deviceId } = this.getGlobalSettings();
		if (typeof deviceId === "string") return deviceId;
		const made = crypto.randomUUID();
		this.set("deviceId", made);
		return made;
	}

	async reload(): Promise<void> {
		ask(`${this.handle}.reload`);
		this.#noteProblems();
	}

	#read(scope?: Scope): Settings {
		return (ask(`${this.handle}.read`, { scope }) ?? {}) as Settings;
	}

	#noteProblems(): void {
		for (const text of ask(`${this.handle}.problems`)) this.#errors.push({ scope: "global", error: new Error(text) });
	}
}

function defineAccessors(
	name: string,
	key: string,
	read: (settings: SettingsManager) => unknown,
	scopes: Scope[],
): void {
	const members: Record<string, (this: SettingsManager, value?: unknown) => unknown> = {};
	members[`get${name}`] = function () {
		return read(this);
	};
	for (const scope of scopes) {
		members[`set${scope === "project" ? "Project" : ""}${name}`] = function (value) {
			this.set(key, value, scope);
		};
	}
	Object.assign(SettingsManager.prototype, members);
}

for (const [name, [key, fallback]] of Object.entries(accessors))
	defineAccessors(name, key, (settings) => settings.get(key) ?? structuredClone(fallback), ["global"]);
for (const [name, key] of Object.entries(choices))
	defineAccessors(name, key, (settings) => (key in settings.getSettings() ? settings.get(key) : undefined), ["global"]);
for (const [name, key] of Object.entries(lists))
	defineAccessors(name, key, (settings) => settings.getSettings()[key] ?? [], ["global", "project"]);

lacks(SettingsManager, "static:fromStorage");
