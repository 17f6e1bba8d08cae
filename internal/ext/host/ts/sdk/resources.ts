import { importBundle } from "tau:runtime";
import { createEventBus } from "../host/event-bus.ts";
import { ask, call, describeError } from "../host/ipc.ts";
import { lacks } from "../host/lacking.ts";
import type { EventBus, ExtensionFactory } from "../types/api.ts";
import type { Skill } from "../types/events.ts";
import type { SourceInfo } from "../types/session.ts";
import { LoadedExtension } from "./extension.ts";
import type { SettingsManager } from "./settings.ts";

export interface PromptTemplate {
	name: string;
	description: string;
	content: string;
	filePath: string;
	sourceInfo: SourceInfo;
}

interface Diagnostic {
	type: string;
	message: string;
	path?: string;
}

export interface LoadExtensionsResult {
	extensions: LoadedExtension[];
	errors: { path: string; error: string }[];
	runtime: { flagValues: Map<string, boolean | string> };
}

interface Found {
	extensions: LoadExtensionsResult;
	skills: { skills: Skill[]; diagnostics: Diagnostic[] };
	prompts: { prompts: PromptTemplate[]; diagnostics: Diagnostic[] };
	agentsFiles: { agentsFiles: { path: string; content: string }[] };
	systemPrompt: string | undefined;
	appendSystemPrompt: string[];
}

/** Gives a session its extensions, skills, templates and instructions. */
export type ResourceLoader = { [Kind in keyof Found as `get${Capitalize<Kind>}`]: () => Found[Kind] } & {
	reload(): Promise<void>;
};

type Overrides = { [Kind in keyof Found as `${Kind}Override`]?: (found: Found[Kind]) => Found[Kind] };

/** The options that Go reads are those of `search` in ../../sdk/resources.go. */
export interface ResourceLoaderOptions extends Overrides {
	cwd?: string;
	agentDir?: string;
	settingsManager?: SettingsManager;
	/** What `pi.events` is for the loader's extensions. */
	eventBus?: EventBus;
	additionalExtensionPaths?: string[];
	extensionFactories?: (ExtensionFactory | { name: string; factory: ExtensionFactory })[];
}

export function createExtensionRuntime(): LoadExtensionsResult["runtime"] {
	return { flagValues: new Map() };
}

export function createSyntheticSourceInfo(path: string, options: Partial<SourceInfo> & { source: string }): SourceInfo {
	return { path, scope: "temporary", origin: "top-level", ...options };
}

export function inlineSource(name: string): SourceInfo {
	return createSyntheticSourceInfo(`<inline:${name}>`, { source: "inline" });
}

async function importFactory(path: string): Promise<ExtensionFactory> {
	const exported = (await importBundle(await call("host.build", path))).default;
	const factory = typeof exported === "function" ? exported : Object(exported).default;
	if (typeof factory !== "function") throw new Error("the file's default export must be a function");
	return factory;
}

/** Finds what the command would find, once it is reloaded. */
export class DefaultResourceLoader implements ResourceLoader {
	/** Extensions set this in Pi to get fresh instances of modules, and complain without it. Here each reload makes them. */
	loaded = false;
	readonly #options: ResourceLoaderOptions;
	#found: Found = {
		extensions: { extensions: [], errors: [], runtime: createExtensionRuntime() },
		skills: { skills: [], diagnostics: [] },
		prompts: { prompts: [], diagnostics: [] },
		agentsFiles: { agentsFiles: [] },
		systemPrompt: undefined,
		appendSystemPrompt: [],
	};

	constructor(options: ResourceLoaderOptions = {}) {
		this.#options = options;
	}

	getExtensions = () => this.#found.extensions;
	getSkills = () => this.#found.skills;
	getPrompts = () => this.#found.prompts;
	getAgentsFiles = () => this.#found.agentsFiles;
	getSystemPrompt = () => this.#found.systemPrompt;
	getAppendSystemPrompt = () => this.#found.appendSystemPrompt;
	/** A session of the SDK draws nothing. */
	getThemes = () => ({ themes: [], diagnostics: [] });

	/** Adds the skills and templates at some paths, until the next reload. A name that is taken stays as it is. */
	extendResources({
		skillPaths = [],
		promptPaths = [],
	}: Partial<Record<`${"skill" | "prompt"}Paths`, { path: string }[]>>) {
		const more = ask("sdk.discover", {
			...{ cwd: this.#options.cwd ?? process.cwd(), noExtensions: true, noSkills: true, noPromptTemplates: true },
			additionalSkillPaths: skillPaths.map(({ path }) => path),
			additionalPromptTemplatePaths: promptPaths.map(({ path }) => path),
		});
		const add = <T extends { name: string }>(known: T[], found: T[]) =>
			known.push(...found.filter(({ name }) => !known.some((other) => other.name === name)));
		add(this.#found.skills.skills, more.skills);
		add(this.#found.prompts.prompts, more.prompts);
	}

	async reload(): Promise<void> {
		const { settingsManager, eventBus: _, ...options } = this.#options;
		const search = { ...options, cwd: options.cwd ?? process.cwd(), settings: settingsManager?.handle };
		const { skills, prompts, agentsFiles, diagnostics, ...rest } = await call("sdk.discover", search);
		const apply = <T>(found: T, override?: (found: T) => T) => (override ? override(found) : found);
		this.#found = {
			extensions: apply(await this.#importAll(rest.extensions, diagnostics), options.extensionsOverride),
			skills: apply(
				{ skills, diagnostics: diagnostics.filter(({ type }) => type !== "error") },
				options.skillsOverride,
			),
			prompts: apply<Found["prompts"]>({ prompts, diagnostics: [] }, options.promptsOverride),
			agentsFiles: apply({ agentsFiles }, options.agentsFilesOverride),
			systemPrompt: apply(rest.systemPrompt, options.systemPromptOverride),
			appendSystemPrompt: apply(rest.appendSystemPrompt, options.appendSystemPromptOverride),
		};
		this.loaded = true;
	}

	async #importAll(sources: SourceInfo[], diagnostics: Diagnostic[]): Promise<LoadExtensionsResult> {
		const { cwd = process.cwd(), eventBus: events = createEventBus(), extensionFactories = [] } = this.#options;
		const errors = diagnostics
			.filter(({ type }) => type === "error")
			.map(({ path = "", message }) => ({ path, error: message }));
		const result: LoadExtensionsResult = { extensions: [], errors, runtime: createExtensionRuntime() };
		const load = async (source: SourceInfo, given?: ExtensionFactory) => {
			try {
				const factory = given ?? (await importFactory(source.path));
				const extension = new LoadedExtension(source, factory, { cwd, events, ...result.runtime });
				await extension.preload();
				result.extensions.push(extension);
			} catch (error) {
				errors.push({ path: source.path, error: describeError(error).message });
			}
		};
		for (const source of sources) await load(source);
		for (const [i, inline] of extensionFactories.entries()) {
			const { name, factory } = typeof inline === "function" ? { name: String(i + 1), factory: inline } : inline;
			await load(inlineSource(name), factory);
		}
		return result;
	}
}

lacks(DefaultResourceLoader, "getSystemPromptSource getAppendSystemPromptSources loadProjectTrustExtensions");
