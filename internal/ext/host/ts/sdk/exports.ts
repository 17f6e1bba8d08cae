// What pi-coding-agent exports of the SDK.

export { type CreateAgentSessionOptions, createAgentSession } from "./create.ts";
export { createCodemodeExtension, createMcpExtension, createToolSearchExtension } from "./lacking.ts";
export { AuthStorage, ModelRuntime, resolveCliModel } from "./models.ts";
export { DefaultPackageManager } from "./packages.ts";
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
