// The members of `ctx.ui` that need the terminal.

import type { FooterData } from "../draw/footer.ts";
import type { EditorFactory } from "../draw/main-editor.ts";
import type { Theme } from "../draw/theme.ts";
import type { TuiInputListener } from "../pi-tui/component.ts";
import type {
	AutocompleteProvider,
	Component,
	KeybindingsManager,
	OverlayHandle,
	OverlayOptions,
	TUI,
} from "../pi-tui/index.ts";

export type Factory = (tui: TUI, theme: Theme) => Component;
export type CustomFactory<T> = (
	tui: TUI,
	theme: Theme,
	keybindings: KeybindingsManager,
	done: (result: T) => void,
) => Component | Promise<Component>;

export interface CustomOptions {
	overlay?: boolean;
	overlayOptions?: OverlayOptions | (() => OverlayOptions);
	/** What to tell the terminal that the user is being asked. */
	blocked?: { kind: "question" | "permission" | "auth"; message: string };
	onHandle?(handle: OverlayHandle): void;
}

export interface WorkingIndicatorOptions {
	frames?: string[];
	intervalMs?: number;
}

export interface DrawingUI {
	readonly theme: Theme;
	custom<T>(factory: CustomFactory<T>, options?: CustomOptions): Promise<T>;
	setWidget(key: string, factory: Factory | undefined, options?: { placement?: "aboveEditor" | "belowEditor" }): void;
	setHeader(factory: Factory | undefined): void;
	setFooter(factory: ((tui: TUI, theme: Theme, data: FooterData) => Component) | undefined): void;
	setEditorComponent(factory: EditorFactory | undefined): void;
	getEditorComponent(): EditorFactory | undefined;
	getEditorText(): string;
	pasteToEditor(text: string): void;
	addAutocompleteProvider(wrap: (current: AutocompleteProvider) => AutocompleteProvider): void;
	onTerminalInput(listener: TuiInputListener): () => void;
	setWorkingMessage(message?: string): void;
	setWorkingVisible(visible: boolean): void;
	setWorkingIndicator(options?: WorkingIndicatorOptions): void;
	setHiddenThinkingLabel(label?: string): void;
	getToolsExpanded(): boolean;
	setToolsExpanded(expanded: boolean): void;
	getAllThemes(): { name: string; path?: string }[];
	getTheme(name: string): Theme | undefined;
	setTheme(next: string | Theme): { success: boolean; error?: string };
}
