import { ask, type Handle, type Params } from "../host/ipc.ts";

type Scope = "global" | "project" | "override";
type Settings = Record<string, unknown>;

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

// Each of these settings has a getter and a setter, named for its key unless the table says otherwise.
const namedForKey = `sessionDir defaultProvider defaultModel defaultThinkingLevel defaultTools enabledModels steeringMode
	followUpMode theme transport thinkingBudgets httpIdleTimeoutMs hideThinkingBlock shellPath shellCommandPrefix npmCommand
	quietStartup defaultProjectTrust enableSkillCommands doubleEscapeAction treeFilterMode showHardwareCursor editorPaddingX
	autocompleteMaxVisible tuiMode`;
const renamed = {
	CompactionSettings: "compaction",
	CompactionEnabled: "compaction.enabled",
	CompactionReserveTokens: "compaction.reserveTokens",
	CompactionKeepRecentTokens: "compaction.keepRecentTokens",
	BranchSummarySettings: "branchSummary",
	RetrySettings: "retry",
	RetryEnabled: "retry.enabled",
	ProviderRetrySettings: "retry.provider",
	ShowImages: "terminal.showImages",
	ImageAutoResize: "images.autoResize",
	BlockImages: "images.blockImages",
};
const lists = {
	Packages: "packages",
	ExtensionPaths: "extensions",
	SkillPaths: "skills",
	PromptTemplatePaths: "prompts",
	ThemePaths: "themes",
};

function defineAccessors(name: string, key: string, isList = false): void {
	const setter = (scope: Scope) =>
		function (this: SettingsManager, value: unknown) {
			this.set(key, value, scope);
		};
	Object.assign(SettingsManager.prototype, isList && { [`setProject${name}`]: setter("project") }, {
		[`set${name}`]: setter("global"),
		[`get${name}`](this: SettingsManager) {
			return isList ? (this.getSettings()[key] ?? []) : this.get(key);
		},
	});
}

for (const key of namedForKey.split(/\s+/))
	defineAccessors(
		key.replace(/./, (first) => first.toUpperCase()),
		key,
	);
for (const [name, key] of Object.entries(renamed)) defineAccessors(name, key);
for (const [name, key] of Object.entries(lists)) defineAccessors(name, key, true);
