// @earendil-works/pi-coding-agent

export { CustomEditor } from "../draw/custom-editor.ts";
export {
	BorderedLoader,
	DynamicBorder,
	ExtensionEditorComponent,
	ExtensionInputComponent,
	ExtensionSelectorComponent,
	truncateToVisualLines,
} from "../draw/dialogs.ts";
export { FooterComponent } from "../draw/footer.ts";
export { keyHint, keyText, rawKeyHint } from "../draw/hints.ts";
export { LoginDialogComponent } from "../draw/login-dialog.ts";
export { AssistantMessageComponent, UserMessageComponent } from "../draw/messages.ts";
export { ModelSelectorComponent } from "../draw/model-selector.ts";
export {
	BashExecutionComponent,
	BranchSummaryMessageComponent,
	CompactionSummaryMessageComponent,
	CustomMessageComponent,
	SkillInvocationMessageComponent,
} from "../draw/notes.ts";
export {
	OAuthSelectorComponent,
	ShowImagesSelectorComponent,
	ThemeSelectorComponent,
	ThinkingSelectorComponent,
	UserMessageSelectorComponent,
} from "../draw/selectors.ts";
export { SessionSelectorComponent } from "../draw/session-selector.ts";
export {
	getLanguageFromPath,
	getMarkdownTheme,
	getSelectListTheme,
	getSettingsListTheme,
	highlightCode,
	initTheme,
	renderDiff,
	Theme,
} from "../draw/theme.ts";
export { ToolExecutionComponent } from "../draw/tool-execution.ts";
export { TreeSelectorComponent } from "../draw/tree-selector.ts";
export { createEventBus } from "../host/event-bus.ts";
export type { KeybindingsManager } from "../pi-tui/keybindings.ts";
export { createCodemodeExtension, createMcpExtension, createToolSearchExtension } from "../sdk/bundled.ts";
export { type CreateAgentSessionOptions, createAgentSession } from "../sdk/create.ts";
export {
	discoverAndLoadExtensions,
	formatSkillsForPrompt,
	loadProjectContextFiles,
	loadSkills,
	loadSkillsFromDir,
	wrapRegisteredTool,
	wrapRegisteredTools,
} from "../sdk/discovery.ts";
export {
	AuthStorage,
	CredentialSynchronizationError,
	ModelRuntime,
	resolveCliModel,
	resolveModelScopeWithDiagnostics,
} from "../sdk/models.ts";
export { DefaultPackageManager } from "../sdk/packages.ts";
export { runPrintMode } from "../sdk/print.ts";
export {
	createExtensionRuntime,
	createSyntheticSourceInfo,
	DefaultResourceLoader,
	type ResourceLoader,
} from "../sdk/resources.ts";
export {
	AgentSessionRuntime,
	createAgentSessionFromServices,
	createAgentSessionRuntime,
	createAgentSessionServices,
} from "../sdk/runtime.ts";
export { AgentSession } from "../sdk/session.ts";
export { SettingsManager } from "../sdk/settings.ts";
export type * from "../types/api.ts";
export type * from "../types/context.ts";
export type { WorkingIndicatorOptions } from "../types/drawing.ts";
export type * from "../types/events.ts";
export type {
	ModelRoute,
	ModelRouteRequest,
	ProviderConfig,
	ProviderModelConfig,
	ScopedModel,
} from "../types/models.ts";
export type * from "../types/session.ts";
export type * from "../types/tools.ts";
export type * from "./aliases.ts";
export { compact, DEFAULT_COMPACTION_SETTINGS, shouldCompact } from "./compaction.ts";
export {
	CONFIG_DIR_NAME,
	getAgentDir,
	getDocsPath,
	getPackageDir,
	getReadmePath,
	readStoredCredential,
	VERSION,
} from "./config.ts";
export {
	buildContextEntries,
	buildSessionContext,
	buildSessionProjection,
	CURRENT_SESSION_VERSION,
	calculateContextTokens,
	convertToLlm,
	estimateTokens,
	getLastAssistantUsage,
	getLatestCompactionEntry,
	migrateSessionEntries,
	parseSessionEntries,
	serializeConversation,
	sessionEntryToContextMessages,
} from "./entries.ts";
export {
	defineTool,
	isBashToolResult,
	isEditToolResult,
	isFindToolResult,
	isGrepToolResult,
	isLsToolResult,
	isPowerShellToolResult,
	isReadToolResult,
	isToolCallEventType,
	isWriteToolResult,
} from "./guards.ts";
export { detectSupportedImageMimeTypeFromFile, formatDimensionNote, resizeImage } from "./images.ts";
export {
	ArminComponent,
	createLocalPowerShellOperations,
	createPowerShellTool,
	createPowerShellToolDefinition,
	ExtensionRunner,
	getExamplesPath,
	getPowerShellConfig,
	InteractiveMode,
	main,
	parseArgs,
	runRpcMode,
	SettingsSelectorComponent,
} from "./lacking.ts";
export { ModelRegistry } from "./model-registry.ts";
export { withFileMutationQueue } from "./mutation-queue.ts";
export { RpcClient } from "./rpc-client.ts";
export { type SessionInfo, SessionManager } from "./session-manager.ts";
export { createLocalBashOperations, getShellConfig, SHELL_COMMAND_ENV_VAR } from "./shell.ts";
export {
	collectEntriesForBranchSummary,
	findCutPoint,
	findTurnStartIndex,
	generateBranchSummary,
	generateSummary,
	generateSummaryWithUsage,
	prepareBranchEntries,
} from "./summaries.ts";
export {
	convertToPng,
	copyToClipboard,
	generateDiffString,
	generateUnifiedPatch,
	parseFrontmatter,
	parseSkillBlock,
	stripFrontmatter,
} from "./text.ts";
export {
	createBashTool,
	createBashTool as createBashToolDefinition,
	createCodingTools,
	createEditTool,
	createEditTool as createEditToolDefinition,
	createFindTool,
	createFindTool as createFindToolDefinition,
	createGrepTool,
	createGrepTool as createGrepToolDefinition,
	createLsTool,
	createLsTool as createLsToolDefinition,
	createReadOnlyTools,
	createReadTool,
	createReadTool as createReadToolDefinition,
	createWriteTool,
	createWriteTool as createWriteToolDefinition,
} from "./tools.ts";
export {
	DEFAULT_MAX_BYTES,
	DEFAULT_MAX_LINES,
	formatReadLineRange,
	formatSize,
	type TruncationOptions,
	type TruncationResult,
	truncateHead,
	truncateLine,
	truncateTail,
} from "./truncate.ts";
export { hasTrustRequiringProjectResources, ProjectTrustStore } from "./trust.ts";
export { VIRTUAL_MODEL_STATE_ENTRY } from "./virtual-model.ts";
