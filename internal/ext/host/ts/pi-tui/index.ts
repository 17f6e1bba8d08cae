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
	colorToOklch,
	colorToRgb,
	foregroundAnsi,
	indexedColor,
	mixColors,
	okhslColor,
	oklchColor,
	parseColor,
	rgbColor,
	styleText,
	styleTextWithAnsi,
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
export { TUI_KEYBINDINGS } from "./default-keys.ts";
export { Editor, type EditorComponent, type EditorOptions, type EditorTheme } from "./editor.ts";
export {
	allocateImageId,
	calculateImageRows,
	deleteAllKittyImages,
	deleteKittyImage,
	encodeITerm2,
	encodeKitty,
	getCellDimensions,
	renderImage,
} from "./graphics.ts";
export {
	getImageDimensions,
	getImageDimensions as getGifDimensions,
	getImageDimensions as getJpegDimensions,
	getImageDimensions as getPngDimensions,
	getImageDimensions as getWebpDimensions,
	Image,
	imageFallback,
} from "./image.ts";
export { Input } from "./input.ts";
export {
	getKeybindings,
	getKeybindings as getEditorKeybindings,
	getSelectPageIndex,
	KeybindingsManager,
	setKeybindings,
} from "./keybindings.ts";
export {
	decodeKittyPrintable,
	decodePrintableKey,
	isKeyRelease,
	isKeyRepeat,
	Key,
	type KeyId,
	matchesKey,
	parseKey,
} from "./keys.ts";
export {
	colorToOkhsl,
	formatProgramResume,
	formatProgramResumeClear,
	formatProgramStatus,
	getNativeClipboard,
	oklabToOkhslLightness,
	ProcessTerminal,
	parseTerminalColorSchemeReport,
	StdinBuffer,
	setCapabilities,
	setCapabilityOverrides,
	setCellDimensions,
	setImageTranscoder,
	setKittyProtocolActive,
	TuiAltScreen,
	TuiMainScreen,
	takeProgramResumeToken,
} from "./lacking.ts";
export { renderLatex } from "./latex.ts";
export { Box, Container, MouseRegion, Spacer, Text, TruncatedText } from "./layout.ts";
export { CancellableLoader, Loader } from "./loader.ts";
export {
	forgetLook as resetCapabilitiesCache,
	getCapabilities,
	getCapabilities as detectCapabilities,
	getTerminalColorMode,
	isAppleTerminalSession,
	isKittyProtocolActive,
} from "./look.ts";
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
