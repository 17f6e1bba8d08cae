import { Container, fuzzyFilter, getKeybindings, Input, SelectList, Spacer, type TUI } from "../pi-tui/index.ts";
import { navigate } from "../pi-tui/keybindings.ts";
import type { Model } from "../types/models.ts";
import { Dialog } from "./dialogs.ts";
import { getSelectListTheme } from "./theme.ts";

const ROWS = 10;

type Listing = () => readonly Model[] | Promise<readonly Model[]>;

/** A search field above the models that match it. */
class ModelList extends Container {
	readonly search = new Input();
	readonly #current: Model | undefined;
	#all: Model[] = [];
	#shown: Model[] = [];
	#index = 0;

	constructor(current: Model | undefined) {
		super();
		this.#current = current;
	}

	get selected(): Model | undefined {
		return this.#shown[this.#index];
	}

	get focused(): boolean {
		return this.search.focused;
	}

	set focused(focused: boolean) {
		this.search.focused = focused;
	}

	setModels(models: readonly Model[]): void {
		this.#all = models.toSorted((a, b) => Number(this.#isCurrent(b)) - Number(this.#isCurrent(a)));
		this.#filter();
	}

	handleInput(data: string): void {
		const index = navigate(data, this.#index, this.#shown.length, ROWS);
		if (index === undefined) {
			this.search.handleInput(data);
			this.#filter();
		} else {
			this.#index = index;
		}
	}

	override render(width: number): readonly string[] {
		const items = this.#shown.map((model) => ({
			value: model.id,
			label: `${model.id} [${model.provider}]${this.#isCurrent(model) ? " ✓" : ""}`,
		}));
		const list = new SelectList(items, ROWS, getSelectListTheme());
		list.setSelectedIndex(this.#index);
		this.children = [this.search, new Spacer(), list];
		return super.render(width);
	}

	#isCurrent({ provider, id }: Model): boolean {
		return provider === this.#current?.provider && id === this.#current.id;
	}

	#filter(): void {
		this.#shown = fuzzyFilter(this.#all, this.search.getValue(), ({ provider, id }) => `${provider}/${id}`);
		this.#index = 0;
	}
}

export class ModelSelectorComponent extends Dialog<ModelList> {
	readonly capturesViewportInput = true;
	readonly #onSelect: (model: Model) => void;
	readonly #onCancel: () => void;

	constructor(
		tui: TUI,
		current: Model | undefined,
		models: { getAvailable?: Listing; getAvailableSnapshot?: Listing },
		scoped: readonly { model: Model }[],
		onSelect: (model: Model) => void,
		onCancel: () => void,
		query = "",
	) {
		super("Pick a model", new ModelList(current), onCancel);
		this.#onSelect = onSelect;
		this.#onCancel = onCancel;
		this.body.search.setValue(query);
		const listed =
			scoped.length > 0
				? scoped.map(({ model }) => model)
				: (models.getAvailableSnapshot?.() ?? models.getAvailable?.() ?? []);
		void Promise.resolve(listed).then((all) => {
			this.body.setModels(all);
			tui.requestRender();
		});
	}

	getSearchInput(): Input {
		return this.body.search;
	}

	override handleInput(data: string): void {
		const keys = getKeybindings();
		if (keys.matches(data, "tui.select.cancel")) this.#onCancel();
		else if (!keys.matches(data, "tui.select.confirm")) super.handleInput(data);
		else if (this.body.selected) this.#onSelect(this.body.selected);
	}
}
