// What @earendil-works/pi-coding-agent exports for drawing.

export type { KeybindingsManager } from "../pi-tui/keybindings.ts";
export type { WorkingIndicatorOptions } from "../types/drawing.ts";
export { CustomEditor } from "./custom-editor.ts";
export {
	BorderedLoader,
	DynamicBorder,
	ExtensionEditorComponent,
	ExtensionInputComponent,
	ExtensionSelectorComponent,
	truncateToVisualLines,
} from "./dialogs.ts";
export { FooterComponent } from "./footer.ts";
export { keyHint, keyText, rawKeyHint } from "./hints.ts";
export { LoginDialogComponent } from "./login-dialog.ts";
export { AssistantMessageComponent, UserMessageComponent } from "./messages.ts";
export { ModelSelectorComponent } from "./model-selector.ts";
export {
	BashExecutionComponent,
	BranchSummaryMessageComponent,
	CompactionSummaryMessageComponent,
	CustomMessageComponent,
	SkillInvocationMessageComponent,
} from "./notes.ts";
export {
	OAuthSelectorComponent,
	ShowImagesSelectorComponent,
	ThemeSelectorComponent,
	ThinkingSelectorComponent,
	UserMessageSelectorComponent,
} from "./selectors.ts";
export { SessionSelectorComponent } from "./session-selector.ts";
export {
	getLanguageFromPath,
	getMarkdownTheme,
	getSelectListTheme,
	getSettingsListTheme,
	highlightCode,
	initTheme,
	renderDiff,
	Theme,
} from "./theme.ts";
export { ToolExecutionComponent } from "./tool-execution.ts";
export { TreeSelectorComponent } from "./tree-selector.ts";
