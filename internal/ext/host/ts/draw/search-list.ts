import { Container, fuzzyFilter, getKeybindings, Input, SelectList, Spacer } from "../pi-tui/index.ts";
import { navigate } from "../pi-tui/keybindings.ts";
import { getSelectListTheme } from "./theme.ts";

export interface Listing<Item> {
	rows: number;
	label(item: Item): string;
	/** The text to search, if that is not the label. */
	searched?(item: Item): string;
	/** Keeps the items that have every word, in their own order. Otherwise the closest match comes first. */
	ordered?: boolean;
}

/** A search field above the items that match it. */
export class SearchList<Item> extends Container {
	readonly capturesViewportInput = true;
	readonly search = new Input();
	onChoose: (item: Item) => void = () => undefined;
	declare onCancel?: () => void;
	readonly #listing: Listing<Item>;
	#all: Item[] = [];
	#shown: Item[] = [];
	#index = 0;

	constructor(listing: Listing<Item>) {
		super();
		this.#listing = listing;
	}

	get selected(): Item | undefined {
		return this.#shown[this.#index];
	}

	get focused(): boolean {
		return this.search.focused;
	}

	set focused(focused: boolean) {
		this.search.focused = focused;
	}

	/** The cursor goes to the last item that `isWanted`, or else to the first. */
	setItems(items: Item[], isWanted?: (item: Item) => boolean): void {
		const { label, searched = label, ordered } = this.#listing;
		const query = this.search.getValue();
		const words = query.toLowerCase().split(/\s+/).filter(Boolean);
		const hasWords = (item: Item) => words.every((word) => searched(item).toLowerCase().includes(word));
		this.#all = items;
		this.#shown = ordered ? items.filter(hasWords) : fuzzyFilter(items, query, searched);
		this.#index = isWanted ? Math.max(this.#shown.findLastIndex(isWanted), 0) : 0;
	}

	handleInput(data: string): void {
		const keys = getKeybindings();
		const index = navigate(data, this.#index, this.#shown.length, this.#listing.rows);
		if (index !== undefined) this.#index = index;
		else if (keys.matches(data, "tui.select.cancel")) this.onCancel?.();
		else if (!keys.matches(data, "tui.select.confirm")) this.#type(data);
		else if (this.selected) this.onChoose(this.selected);
	}

	override render(width: number): readonly string[] {
		const { rows, label } = this.#listing;
		const near = (i: number) => Math.abs(i - this.#index) <= rows; // Labels can be costly, and lists long.
		const items = this.#shown.map((item, i) => ({ value: "", label: near(i) ? label(item) : "" }));
		const list = new SelectList(items, rows, getSelectListTheme());
		list.setSelectedIndex(this.#index);
		this.children = [this.search, new Spacer(), list];
		return super.render(width);
	}

	#type(data: string): void {
		const before = this.search.getValue();
		this.search.handleInput(data);
		if (this.search.getValue() !== before) this.setItems(this.#all);
	}
}
