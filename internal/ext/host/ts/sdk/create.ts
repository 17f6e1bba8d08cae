import type { SessionManager } from "../pi-coding-agent/session-manager.ts";
import type { ToolDefinition } from "../types/api.ts";
import type { Model, ScopedModel, ThinkingLevel } from "../types/models.ts";
import { Link } from "./link.ts";
import { ModelRuntime } from "./models.ts";
import { DefaultResourceLoader, type LoadExtensionsResult, type ResourceLoader } from "./resources.ts";
import { AgentSession } from "./session.ts";
import { SettingsManager } from "./settings.ts";

export interface CreateAgentSessionOptions {
	cwd?: string;
	agentDir?: string;
	model?: Model;
	thinkingLevel?: ThinkingLevel;
	scopedModels?: ScopedModel[];
	tools?: string[];
	excludeTools?: string[];
	noTools?: "all" | "builtin";
	customTools?: ToolDefinition[];
	modelRuntime?: ModelRuntime;
	/** An extension's `ctx.modelRegistry`, to use the models of the session that it is in. */
	modelRegistry?: { handle: string };
	authStorage?: { handle: string };
	resourceLoader?: ResourceLoader;
	sessionManager?: SessionManager;
	settingsManager?: SettingsManager;
}

export function defaultModels(agentDir?: string): Promise<ModelRuntime> {
	return ModelRuntime.create(
		agentDir ? { authPath: `${agentDir}/auth.json`, modelsPath: `${agentDir}/models.json` } : {},
	);
}

/** Returns the names of the Go extensions that a loader has, and applies their options. */
function bundledIn({ extensions }: LoadExtensionsResult, settings: SettingsManager): string[] {
	const all = extensions.flatMap(({ bundled }) => bundled ?? []);
	const names = all.map(({ name }) => name);
	if (names.includes("tool-search") && !names.includes("mcp"))
		throw new Error("In Tau, createToolSearchExtension needs createMcpExtension in the same loader");
	for (const one of all) settings.applyOverrides(one.settings ?? {});
	return names;
}

export async function createAgentSession(options: CreateAgentSessionOptions = {}) {
	const { agentDir, sessionManager, model, thinkingLevel, excludeTools, noTools } = options;
	const cwd = options.cwd ?? sessionManager?.getCwd() ?? process.cwd();
	const settingsManager = options.settingsManager ?? SettingsManager.create(cwd, agentDir);
	const shared = (options.modelRegistry ?? options.authStorage)?.handle;
	const modelRuntime = options.modelRuntime ?? (shared ? new ModelRuntime(shared) : await defaultModels(agentDir));
	const resourceLoader = options.resourceLoader ?? new DefaultResourceLoader({ cwd, agentDir, settingsManager });
	if (!options.resourceLoader) await resourceLoader.reload();

	const link = new Link(resourceLoader);
	const session = new AgentSession(link, { settingsManager, modelRuntime, resourceLoader, sessionManager });
	link.prepare = (pi) => session.agent.attachFirst(pi);
	link.extend = (pi) => {
		for (const tool of options.customTools ?? []) pi.registerTool(tool);
		modelRuntime.attach(pi);
		session.agent.attach(pi);
	};
	const extensionsResult = resourceLoader.getExtensions();
	await link.open({
		bundled: bundledIn(extensionsResult, settingsManager),
		...{ cwd, agentDir, model, thinkingLevel, excludeTools, noTools },
		tools: options.tools,
		flags: Object.fromEntries([...extensionsResult.runtime.flagValues].map(([name, value]) => [name, String(value)])),
		log: sessionManager?.handle,
		settings: settingsManager.handle,
		models: modelRuntime.handle,
	});
	if (options.scopedModels) session.setScopedModels(options.scopedModels);
	const modelFallbackMessage = session.model
		? undefined
		: "No model is available: run tau and use /login, or set a provider's key.";
	return { session, extensionsResult, modelFallbackMessage };
}
