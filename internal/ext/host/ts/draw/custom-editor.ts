import { lacks } from "../host/lacking.ts";
import { watch } from "../host/patches.ts";
import type { TUI } from "../pi-tui/component.ts";
import { Editor, type EditorOptions, type EditorTheme } from "../pi-tui/editor.ts";
import type { KeybindingsManager } from "../pi-tui/keybindings.ts";

/** The editor with the application's keys: the class to extend when replacing the main editor. */
export class CustomEditor extends Editor {
	/** Tau shows its status above the editor, and never in its border. */
	readonly embedWorkingStatus = false;
	actionHandlers = new Map<string, () => void>();
	declare onEscape?: () => void;
	declare onCtrlD?: () => void;
	declare onPasteImage?: () => void;
	/** Set when this becomes the main editor, to offer keys to the application and to extensions' shortcuts. */
	declare onExtensionShortcut?: (data: string) => boolean;
	protected keybindings: KeybindingsManager;

	constructor(tui: TUI, theme: EditorTheme, keybindings: KeybindingsManager, options?: EditorOptions) {
		super(tui, theme, options);
		this.keybindings = keybindings;
	}

	onAction(action: string, handler: () => void): void {
		this.actionHandlers.set(action, handler);
	}

	override handleInput(data: string): void {
		if (this.#isEditors(data)) {
			super.handleInput(data);
			return;
		}
		const handler = this.#handlerOf(data);
		if (handler) handler();
		else if (!this.onExtensionShortcut?.(data)) super.handleInput(data);
	}

	/** Whether the editor has the first claim on a key that the application also binds. */
	#isEditors(data: string): boolean {
		const is = (action: string) => this.keybindings.matches(data, action);
		return (
			(this.isShowingAutocomplete() && is("app.interrupt")) ||
			(this.getText() !== "" && is("app.exit")) ||
			is("tui.editor.historyPrevious") ||
			is("tui.editor.historyNext")
		);
	}

	#handlerOf(data: string): (() => void) | undefined {
		const handlers = [
			["app.interrupt", this.onEscape],
			["app.exit", this.onCtrlD],
			["app.clipboard.pasteImage", this.onPasteImage],
			...this.actionHandlers,
		] as const;
		return handlers.find(([action, handler]) => handler && this.keybindings.matches(data, action))?.[1]?.bind(this);
	}
}

lacks(CustomEditor, "setWorkingStatusIndicator");
watch(CustomEditor, ["editor"]);
