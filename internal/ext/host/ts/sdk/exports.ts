// What pi-coding-agent exports of the SDK.

export { type CreateAgentSessionOptions, createAgentSession } from "./create.ts";
export {
	discoverAndLoadExtensions,
	formatSkillsForPrompt,
	loadProjectContextFiles,
	loadSkills,
	loadSkillsFromDir,
	wrapRegisteredTool,
	wrapRegisteredTools,
} from "./discovery.ts";
export {
	AuthStorage,
	CredentialSynchronizationError,
	ModelRuntime,
	resolveCliModel,
	resolveModelScopeWithDiagnostics,
} from "./models.ts";
export { DefaultPackageManager } from "./packages.ts";
export { runPrintMode } from "./print.ts";
export {
	createExtensionRuntime,
	createSyntheticSourceInfo,
	DefaultResourceLoader,
	type ResourceLoader,
} from "./resources.ts";
export {
	AgentSessionRuntime,
	createAgentSessionFromServices,
	createAgentSessionRuntime,
	createAgentSessionServices,
} from "./runtime.ts";
export { AgentSession } from "./session.ts";
export { SettingsManager } from "./settings.ts";
