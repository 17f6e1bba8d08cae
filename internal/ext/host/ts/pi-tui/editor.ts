import { watch } from "../host/patches.ts";
import { type AutocompleteProvider, offerProvider } from "./autocomplete.ts";
import type { Component, Focusable, TUI, TuiMouseEvent, TuiMouseEventResult } from "./component.ts";
import { type Draft, Field } from "./field.ts";
import { SelectList, type SelectListTheme } from "./select-list.ts";
import { cells, frame, padToWidth, type Style, truncateToWidth } from "./text.ts";

export interface EditorTheme {
	borderColor: Style;
	selectList: SelectListTheme;
}

export interface EditorOptions {
	paddingX?: number;
	autocompleteMaxVisible?: number;
}

/** What may take the place of the main editor. */
export interface EditorComponent extends Component {
	getText(): string;
	setText(text: string): void;
	handleInput(data: string): void;
	onSubmit?: (text: string) => void;
	onChange?: (text: string) => void;
	addToHistory?(text: string): void;
	insertTextAtCursor?(text: string): void;
	getExpandedText?(): string;
	setAutocompleteProvider?(provider: AutocompleteProvider): void;
	borderColor?: Style;
	setPaddingX?(padding: number): void;
	setAutocompleteMaxVisible?(maxVisible: number): void;
}

/** Tau's editor. Its text and keys live in Go; the rules and the menu are drawn here, where subclasses can change them. */
export class Editor implements EditorComponent, Focusable {
	focused = false;
	disableSubmit = false;
	borderColor: Style;
	declare onSubmit?: (text: string) => void;
	declare onChange?: (text: string) => void;
	protected tui: TUI;
	protected theme: EditorTheme;
	readonly #menuTheme: SelectListTheme;
	#padX: number;
	#menuRows: number;
	/** Holds the provider, which Go knows only by a weak name. */
	protected autocompleteProvider: AutocompleteProvider | undefined;
	readonly #field = new Field(
		({ type, text }) => (type === "submit" ? this.onSubmit?.(text) : this.onChange?.(text)),
		() => this.tui.requestRender(),
	);

	constructor(tui: TUI, theme: EditorTheme, options: EditorOptions = {}) {
		this.tui = tui;
		this.theme = theme;
		this.borderColor = theme.borderColor;
		this.#menuTheme = theme.selectList;
		this.#padX = cells(options.paddingX ?? 0);
		this.#menuRows = options.autocompleteMaxVisible ?? 5;
	}

	// Modal editors use these four, though Pi declares them private.
	protected get state(): Draft {
		return this.#field.draft;
	}

	protected set state(draft: Draft) {
		this.#field.draft = draft;
	}

	protected setCursorCol(col: number): void {
		this.#field.draft.cursorCol = col;
	}

	/** Has nothing to do: each change of `state` is a step to undo. */
	protected pushUndoSnapshot(): void {}

	get capturesViewportInput(): boolean {
		return this.isShowingAutocomplete();
	}

	getPaddingX(): number {
		return this.#padX;
	}

	setPaddingX(padding: number): void {
		this.#padX = cells(padding);
	}

	getAutocompleteMaxVisible(): number {
		return this.#menuRows;
	}

	setAutocompleteMaxVisible(maxVisible: number): void {
		this.#menuRows = maxVisible;
	}

	setAutocompleteProvider(provider: AutocompleteProvider): void {
		this.autocompleteProvider = provider;
		this.#field.change("provide", { provider: offerProvider(provider) });
	}

	isShowingAutocomplete(): boolean {
		return this.#field.state.menu.length > 0;
	}

	addToHistory(text: string): void {
		this.#field.change("remember", { text });
	}

	getText(): string {
		return this.#field.text;
	}

	getExpandedText(): string {
		return this.#field.text.includes("[paste #") ? this.#field.read("expanded") : this.#field.text;
	}

	getLines(): string[] {
		return [...this.#field.draft.lines];
	}

	getCursor(): { line: number; col: number } {
		return { line: this.#field.draft.cursorLine, col: this.#field.draft.cursorCol };
	}

	setText(text: string): void {
		this.#field.change("setText", { text });
	}

	insertTextAtCursor(text: string): void {
		this.#field.change("insert", { text });
	}

	handleInput(text: string): void {
		this.#field.change("key", { text, noSubmit: this.disableSubmit });
	}

	/** Takes no mouse events, but subclasses pass theirs on. */
	handleMouse(_event: TuiMouseEvent): TuiMouseEventResult | undefined {
		return undefined;
	}

	invalidate(): void {}

	render(width: number): string[] {
		const size = { width: cells(width), rows: cells(this.tui.terminal.rows), padX: this.#padX, focused: this.focused };
		const { lines, above, below } = this.#field.read("view", size);
		return [
			this.renderTopBorder(width, above),
			...lines.map((line) => padToWidth(line, width)),
			this.renderBottomBorder(width, below),
			...this.#menu(width),
		];
	}

	protected renderTopBorder(width: number, hiddenLineCount: number): string {
		return this.#rule(width, "↑", hiddenLineCount);
	}

	protected renderBottomBorder(width: number, hiddenLineCount: number): string {
		return this.#rule(width, "↓", hiddenLineCount);
	}

	#rule(width: number, arrow: string, hidden: number): string {
		const note = hidden > 0 ? ` ${arrow} ${hidden} more ──` : "";
		return this.borderColor(truncateToWidth(note.padStart(width, "─"), width, ""));
	}

	#menu(width: number): string[] {
		const { menu, selected } = this.#field.state;
		if (menu.length === 0) return [];
		const list = new SelectList(menu, this.#menuRows, this.#menuTheme, {
			minPrimaryColumnWidth: 12,
			maxPrimaryColumnWidth: 32,
		});
		list.setSelectedIndex(selected);
		return frame(list.render(width - 2 * this.#padX), { width, padX: this.#padX, padY: 0 });
	}
}

watch(Editor, ["editor"]);
