// The main editor: an extension's in place of Tau's, and the providers that complete in either.

import { ask, notify, type Result } from "../host/ipc.ts";
import { patchedParts } from "../host/patches.ts";
import { type AutocompleteProvider, GoProvider, offerProvider } from "../pi-tui/autocomplete.ts";
import {
	type EditorComponent,
	type EditorTheme,
	getKeybindings,
	type KeybindingsManager,
	type TUI,
} from "../pi-tui/index.ts";
import type { CustomEditor } from "./custom-editor.ts";
import { getEditorTheme } from "./theme.ts";
import type { View, Views } from "./views.ts";

export type EditorFactory = (tui: TUI, theme: EditorTheme, keybindings: KeybindingsManager) => EditorComponent;

const patchedEditor: EditorFactory = (...parts) =>
	new (require("./custom-editor.ts") as typeof import("./custom-editor.ts")).CustomEditor(...parts);

export class MainEditor {
	factory: EditorFactory | undefined;
	readonly #views: Views;
	readonly #tui: TUI;
	#editor: EditorComponent | undefined;
	#view: View | undefined;
	#provider: AutocompleteProvider = new GoProvider({ suggest: "screen.suggest", apply: "screen.apply" });
	/** The rules' colour, which follows the thinking level, as what Go's style makes of a NUL. */
	#border = "\0";

	constructor(views: Views, tui: TUI) {
		this.#views = views;
		this.#tui = tui;
	}

	get isReplaced(): boolean {
		return this.#editor !== undefined;
	}

	replace(factory: EditorFactory | undefined): void {
		const make = factory ?? (patchedParts.has("editor") ? patchedEditor : undefined);
		const editor = make?.(this.#tui, getEditorTheme(), getKeybindings());
		// If a key has led here, Go must learn that it is used up, or the next editor would get it too.
		if (this.#editor) this.#views.flush();
		this.#views.unmount(this.#view);
		this.factory = factory;
		this.#editor = editor;
		if (!editor) return;
		this.#dress(editor, ask("screen.inheritance"));
		this.#view = this.#views.mount(editor, { slot: "editor" }, () => ({ text: this.text(), keys: this.#view?.keys }));
	}

	text(): string {
		return this.#editor ? (this.#editor.getExpandedText?.() ?? this.#editor.getText()) : ask("screen.editorText");
	}

	/** Like `text`, after any `setEditorText` that is still on its way back from Go. */
	settledText(): string {
		if (this.#editor) this.#takeText();
		return this.text();
	}

	#takeText(): void {
		const text = ask("screen.takeText");
		if (text !== null) this.#editor?.setText(text);
	}

	paste(text: string): void {
		if (this.#editor) this.#editor.handleInput(`\x1b[200~${text}\x1b[201~`);
		else notify("screen.paste", text);
		this.#views.requestRender();
	}

	wrapProvider(wrap: (current: AutocompleteProvider) => AutocompleteProvider): void {
		const inner = this.#provider;
		this.#provider = wrap(inner);
		this.#provider.triggerCharacters = [
			...(inner.triggerCharacters ?? []),
			...(this.#provider.triggerCharacters ?? []),
		];
		notify("screen.provide", offerProvider(this.#provider));
		this.#editor?.setAutocompleteProvider?.(this.#provider);
	}

	/** What Go tells an extension's editor. */
	methods() {
		const on = (handle: (text: string) => void) => (text: string) => {
			this.#views.guard("editor", () => handle(text));
			this.#views.requestRender();
		};
		return {
			textWaits: on(() => this.#takeText()),
			paste: on((text) => this.paste(text)),
			remember: on((text) => this.#editor?.addToHistory?.(text)),
			border: on((sample) => {
				this.#border = sample;
			}),
		};
	}

	/** What the key does to the text, such as clearing it, is done before the next key. */
	#appKey(data: string): boolean {
		const used = ask("screen.appKey", { data, text: this.text() });
		if (used) this.#takeText();
		return used;
	}

	#dress(editor: EditorComponent, { text, history, padX, menuRows }: Result<"screen.inheritance">): void {
		editor.setText(text);
		for (const entry of history) editor.addToHistory?.(entry);
		editor.setPaddingX?.(padX);
		editor.setAutocompleteMaxVisible?.(menuRows);
		editor.setAutocompleteProvider?.(this.#provider);
		editor.onSubmit = (submitted) => notify("screen.submit", submitted);
		if (editor.borderColor) editor.borderColor = (rule) => this.#border.replace("\0", () => rule);
		if (!("actionHandlers" in editor)) return;
		const custom = editor as CustomEditor;
		custom.onExtensionShortcut ??= (data) => this.#appKey(data);
		// Subclasses call this directly, as a modal editor does for Escape.
		custom.onEscape ??= () => this.#appKey("\x1b");
	}
}
