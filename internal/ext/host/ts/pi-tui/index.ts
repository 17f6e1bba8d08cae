// @earendil-works/pi-tui

export {
	type AutocompleteItem,
	type AutocompleteProvider,
	type AutocompleteSuggestions,
	CombinedAutocompleteProvider,
	type SlashCommand,
} from "./autocomplete.ts";
export {
	backgroundAnsi,
	type Color,
	colorToHex,
	colorToRgb,
	foregroundAnsi,
	indexedColor,
	mixColors,
	okhslColor,
	oklchColor,
	parseColor,
	rgbColor,
	styleText,
} from "./colors.ts";
export type {
	Component,
	Focusable,
	OverlayAnchor,
	OverlayHandle,
	OverlayOptions,
	TUI,
	TuiMouseEvent,
} from "./component.ts";
export { CURSOR_MARKER, isFocusable, isViewportTUI, renderFakeCursor } from "./component.ts";
export { Editor, type EditorComponent, type EditorOptions, type EditorTheme } from "./editor.ts";
export { getImageDimensions, Image, imageFallback } from "./image.ts";
export { Input } from "./input.ts";
export {
	getKeybindings,
	getKeybindings as getEditorKeybindings,
	getSelectPageIndex,
	KeybindingsManager,
	setKeybindings,
} from "./keybindings.ts";
export * from "./keys.ts";
export { renderLatex } from "./latex.ts";
export { Box, Container, MouseRegion, Spacer, Text, TruncatedText } from "./layout.ts";
export { CancellableLoader, Loader } from "./loader.ts";
export { getCapabilities, getTerminalColorMode } from "./look.ts";
export { Markdown, type MarkdownTheme } from "./markdown.ts";
export { Marked } from "./marked.ts";
export { type SelectItem, SelectList, type SelectListTheme } from "./select-list.ts";
export { type SettingItem, SettingsList, type SettingsListTheme } from "./settings-list.ts";
export { HStack, ScrollView, VStack } from "./stack.ts";
export {
	compositeTuiLine,
	fuzzyFilter,
	fuzzyMatch,
	getOsc8LinkAtColumn,
	hyperlink,
	replaceControlCharacters,
	sliceByColumn,
	stripTerminalSequences,
	truncateToWidth,
	visibleWidth,
	wrapTextWithAnsi,
} from "./text.ts";
