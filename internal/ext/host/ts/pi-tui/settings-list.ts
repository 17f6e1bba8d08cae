import type { Component } from "./component.ts";
import { Input } from "./input.ts";
import { getKeybindings, navigate } from "./keybindings.ts";
import { matchesKey } from "./keys.ts";
import { windowStart } from "./select-list.ts";
import { fuzzyFilter, padToWidth, type Style, truncateToWidth, visibleWidth, wrapTextWithAnsi } from "./text.ts";

export interface SettingItem {
	id: string;
	label: string;
	description?: string;
	currentValue: string;
	values?: string[];
	submenu?(currentValue: string, done: (value?: string, options?: { navigateTo?: string }) => void): Component;
}

export interface SettingsListTheme {
	label(text: string, selected: boolean): string;
	value(text: string, selected: boolean): string;
	description: Style;
	hint: Style;
	cursor: string;
}

export class SettingsList implements Component {
	readonly capturesViewportInput = true;
	readonly #items: SettingItem[];
	readonly #visible: number;
	readonly #theme: SettingsListTheme;
	readonly #onChange: (id: string, value: string) => void;
	readonly #onCancel: () => void;
	readonly #search: Input | undefined;
	#shown: SettingItem[];
	#index = 0;
	#submenu: Component | undefined;

	constructor(
		items: SettingItem[],
		maxVisible: number,
		theme: SettingsListTheme,
		onChange: (id: string, value: string) => void,
		onCancel: () => void,
		options: { enableSearch?: boolean } = {},
	) {
		this.#items = items;
		this.#shown = items;
		this.#visible = maxVisible;
		this.#theme = theme;
		this.#onChange = onChange;
		this.#onCancel = onCancel;
		this.#search = options.enableSearch ? new Input() : undefined;
	}

	updateValue(id: string, value: string): void {
		const item = this.#items.find((item) => item.id === id);
		if (item) item.currentValue = value;
	}

	selectItem(id: string): void {
		const index = this.#shown.findIndex((item) => item.id === id);
		if (index >= 0) this.#index = index;
	}

	/** Takes no mouse events, but subclasses pass theirs on. */
	handleMouse(): undefined {}

	invalidate(): void {
		this.#submenu?.invalidate?.();
	}

	render(width: number): readonly string[] {
		if (this.#submenu) return this.#submenu.render(width);
		const theme = this.#theme;
		const keys = getKeybindings();
		const description = this.#shown[this.#index]?.description;
		const hint = `${keys.getKeys("tui.select.confirm")[0]} changes · ${keys.getKeys("tui.select.cancel")[0]} closes`;
		return [
			...(this.#search ? [...this.#search.render(width), ""] : []),
			...this.#rows(),
			...(description
				? ["", ...wrapTextWithAnsi(description, width - 4).map((line) => theme.description(`  ${line}`))]
				: []),
			"",
			theme.hint(`  ${this.#search ? "typing filters · " : ""}${hint}`),
		].map((line) => truncateToWidth(line, width));
	}

	handleInput(data: string): void {
		if (this.#submenu) {
			this.#submenu.handleInput?.(data);
			return;
		}
		const keys = getKeybindings();
		const index = navigate(data, this.#index, this.#shown.length, this.#visible);
		if (index !== undefined) this.#index = index;
		else if (keys.matches(data, "tui.select.confirm") || (matchesKey(data, "space") && !this.#search?.getValue()))
			this.#activate();
		else if (keys.matches(data, "tui.select.cancel")) this.#onCancel();
		else if (this.#search) {
			this.#search.handleInput(data);
			this.#shown = fuzzyFilter(this.#items, this.#search.getValue(), (item) => item.label);
			this.#index = 0;
		}
	}

	#rows(): string[] {
		const theme = this.#theme;
		const count = this.#shown.length;
		if (count === 0) return [theme.hint("  Nothing matches")];
		const column = this.#items.reduce((widest, item) => Math.max(widest, Math.min(visibleWidth(item.label), 36)), 0);
		const start = windowStart(this.#index, count, this.#visible);
		const rows = this.#shown.slice(start, start + this.#visible).map((item, i) => {
			const selected = start + i === this.#index;
			return `${selected ? theme.cursor : "  "}${theme.label(padToWidth(item.label, column), selected)}  ${theme.value(item.currentValue, selected)}`;
		});
		return rows.length < count ? [...rows, theme.hint(`  (${this.#index + 1}/${count})`)] : rows;
	}

	#activate(): void {
		const item = this.#shown[this.#index];
		if (!item) return;
		const done = (value?: string, options?: { navigateTo?: string }) => {
			this.#submenu = undefined;
			if (options?.navigateTo) this.selectItem(options.navigateTo);
			if (value === undefined) return;
			item.currentValue = value;
			this.#onChange(item.id, value);
		};
		if (item.submenu) this.#submenu = item.submenu(item.currentValue, done);
		else done(item.values?.[(item.values.indexOf(item.currentValue) + 1) % item.values.length]);
	}
}
