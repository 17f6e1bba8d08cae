import { watch } from "../host/patches.ts";
import type { Component, TuiMouseEvent, TuiMouseEventResult } from "./component.ts";
import { getKeybindings, navigate } from "./keybindings.ts";
import { cells, type Style, truncateToWidth, visibleWidth } from "./text.ts";

export interface SelectItem {
	value: string;
	label: string;
	description?: string;
}

export type SelectListTheme = Record<
	"selectedPrefix" | "selectedText" | "description" | "scrollInfo" | "noMatch",
	Style
>;

export interface SelectListLayoutOptions {
	minPrimaryColumnWidth?: number;
	maxPrimaryColumnWidth?: number;
	truncatePrimary?(context: {
		text: string;
		maxWidth: number;
		columnWidth: number;
		item: SelectItem;
		isSelected: boolean;
	}): string;
}

/** The first row to show of a list, so that the cursor is near the middle. */
export function windowStart(index: number, count: number, visible: number): number {
	return Math.max(Math.min(index - Math.floor(visible / 2), count - visible), 0);
}

const COLUMN = 32;
const GAP = 2;
const LEAST_DESCRIPTION = 12;

export class SelectList implements Component {
	readonly capturesViewportInput = true;
	declare onSelect?: (item: SelectItem) => void;
	declare onCancel?: () => void;
	declare onSelectionChange?: (item: SelectItem) => void;

	// Extensions read and write these, though Pi declares them private.
	protected items: SelectItem[];
	protected filteredItems: SelectItem[];
	protected selectedIndex = 0;
	protected maxVisible: number;
	readonly #theme: SelectListTheme;
	readonly #layout: SelectListLayoutOptions;

	constructor(items: SelectItem[], maxVisible: number, theme: SelectListTheme, layout: SelectListLayoutOptions = {}) {
		this.items = items;
		this.filteredItems = items;
		this.maxVisible = maxVisible;
		this.#theme = theme;
		this.#layout = layout;
	}

	setFilter(filter: string): void {
		this.filteredItems = this.items.filter((item) => item.value.toLowerCase().startsWith(filter.toLowerCase()));
		this.selectedIndex = 0;
	}

	setSelectedIndex(index: number): void {
		this.selectedIndex = Math.max(Math.min(index, this.filteredItems.length - 1), 0);
	}

	getSelectedItem(): SelectItem | null {
		return this.filteredItems[this.selectedIndex] ?? null;
	}

	invalidate(): void {}

	render(width: number): string[] {
		const count = this.filteredItems.length;
		if (count === 0) return [this.#theme.noMatch(truncateToWidth("  Nothing matches", width))];
		const start = windowStart(this.selectedIndex, count, this.maxVisible);
		const column = this.#columnWidth();
		const lines = this.filteredItems
			.slice(start, start + this.maxVisible)
			.map((item, i) => this.#row(item, start + i === this.selectedIndex, column, width));
		if (lines.length < count)
			lines.push(this.#theme.scrollInfo(truncateToWidth(`  (${this.selectedIndex + 1}/${count})`, width)));
		return lines;
	}

	handleInput(data: string): void {
		const keys = getKeybindings();
		const index = navigate(data, this.selectedIndex, this.filteredItems.length, this.maxVisible);
		if (index !== undefined) this.#moveTo(index);
		else if (keys.matches(data, "tui.select.confirm")) this.#choose();
		else if (keys.matches(data, "tui.select.cancel")) this.onCancel?.();
	}

	handleMouse({ type, y, wheelDelta = 0 }: TuiMouseEvent): TuiMouseEventResult | undefined {
		const count = this.filteredItems.length;
		if (type === "wheel") {
			this.#moveTo(this.selectedIndex + Math.sign(wheelDelta));
		} else if (type === "click" && y < Math.min(count, this.maxVisible)) {
			this.#moveTo(windowStart(this.selectedIndex, count, this.maxVisible) + y);
			this.#choose();
		} else {
			return undefined;
		}
		return { handled: true };
	}

	#moveTo(index: number): void {
		this.setSelectedIndex(index);
		const item = this.getSelectedItem();
		if (item) this.onSelectionChange?.(item);
	}

	#choose(): void {
		const item = this.getSelectedItem();
		if (item) this.onSelect?.(item);
	}

	#columnWidth(): number {
		const { minPrimaryColumnWidth: least, maxPrimaryColumnWidth: most } = this.#layout;
		if (least === undefined || most === undefined) return least ?? most ?? COLUMN;
		const widest = this.filteredItems.reduce(
			(width, item) => Math.max(width, visibleWidth(item.label || item.value)),
			0,
		);
		return Math.min(Math.max(widest + GAP, least), most);
	}

	#row(item: SelectItem, isSelected: boolean, column: number, width: number): string {
		const room = width - column - 2 * GAP;
		const described = !!item.description && room >= LEAST_DESCRIPTION;
		const maxWidth = described ? column - GAP : width - 2 * GAP;
		const text = item.label || item.value;
		const label = truncateToWidth(
			this.#layout.truncatePrimary?.({ text, maxWidth, columnWidth: column, item, isSelected }) ?? text,
			maxWidth,
			"",
		);
		const description = described
			? " ".repeat(cells(column - visibleWidth(label))) +
				truncateToWidth(item.description?.replace(/\s+/g, " ") ?? "", room, "")
			: "";
		return isSelected
			? this.#theme.selectedText(`→ ${label}${description}`)
			: `  ${label}${description && this.#theme.description(description)}`;
	}
}

watch(SelectList);
