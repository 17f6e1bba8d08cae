// The getters and setters that Pi's SettingsManager has for single settings.

/** A setting's key, and the value that it has if Tau has no default for it. */
type Accessor = readonly [key: string, fallback?: unknown];

const namedForKey = `sessionDir defaultProvider defaultModel enabledModels steeringMode followUpMode
	httpIdleTimeoutMs hideThinkingBlock shellPath shellCommandPrefix npmCommand quietStartup
	defaultProjectTrust enableSkillCommands doubleEscapeAction treeFilterMode showHardwareCursor editorPaddingX
	autocompleteMaxVisible tuiMode outputPad fullscreenExitOutput fullscreenScrollbar fullscreenCopyOnSelect
	fullscreenWheelScrollLines lastChangelogVersion trackingId`;

/** By the name that follows "get" and "set". */
export const accessors: Record<string, Accessor> = {
	...Object.fromEntries(namedForKey.split(/\s+/).map((key) => [key.charAt(0).toUpperCase() + key.slice(1), [key]])),
	AllModelThinkingLevels: ["modelThinkingLevels", {}],
	BlockImages: ["images.blockImages"],
	BranchSummarySettings: ["branchSummary"],
	BranchSummarySkipPrompt: ["branchSummary.skipPrompt"],
	CacheWarmingMode: ["cacheWarming"],
	ClearOnShrink: ["terminal.clearOnShrink", false],
	CodeBlockIndent: ["markdown.codeBlockIndent"],
	CollapseChangelog: ["collapseChangelog", false],
	CompactionEnabled: ["compaction.enabled"],
	EnableAnalytics: ["enableAnalytics", false],
	ImageAutoResize: ["images.autoResize"],
	ImageWidthCells: ["terminal.imageWidthCells"],
	MermaidRenderingMode: ["markdown.mermaid", "streaming"],
	RadiusIntroShown: ["radiusIntroShown", false],
	RetryEnabled: ["retry.enabled"],
	SessionShareDestination: ["sessionShareDestination", "auto"],
	ShowImages: ["terminal.showImages"],
	ShowLinkUrls: ["markdown.showLinkUrls", false],
	ShowTerminalProgress: ["terminal.showTerminalProgress", false],
	Transport: ["transport", "auto"],
	Warnings: ["warnings", {}],
	WebSocketConnectTimeoutMs: ["websocketConnectTimeoutMs"],
};

/** These are undefined until the user sets them, so that a program can tell a choice from a default. */
export const choices = {
	DefaultThinkingLevel: "defaultThinkingLevel",
	DefaultTools: "defaultTools",
	Theme: "theme",
	ThemeSetting: "theme",
	ThinkingBudgets: "thinkingBudgets",
};

/** These also have a setter for the project's file. */
export const lists = {
	Packages: "packages",
	ExtensionPaths: "extensions",
	SkillPaths: "skills",
	PromptTemplatePaths: "prompts",
	ThemePaths: "themes",
};
