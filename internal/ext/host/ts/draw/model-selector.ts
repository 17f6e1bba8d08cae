import { watch } from "../host/patches.ts";
import type { Input, TUI } from "../pi-tui/index.ts";
import type { Model } from "../types/models.ts";
import { Dialog } from "./dialogs.ts";
import { SearchList } from "./search-list.ts";

type Listing = () => readonly Model[] | Promise<readonly Model[]>;

export class ModelSelectorComponent extends Dialog<SearchList<Model>> {
	constructor(
		tui: TUI,
		current: Model | undefined,
		models: { getAvailable?: Listing; getAvailableSnapshot?: Listing },
		scoped: readonly { model: Model }[],
		onSelect: (model: Model) => void,
		onCancel: () => void,
		query = "",
	) {
		const isCurrent = ({ provider, id }: Model) => provider === current?.provider && id === current.id;
		const list = new SearchList<Model>({
			rows: 10,
			label: (model) => `${model.id} [${model.provider}]${isCurrent(model) ? " ✓" : ""}`,
			searched: ({ provider, id }) => `${provider}/${id}`,
		});
		super("Pick a model", list, onCancel);
		list.onChoose = onSelect;
		list.onCancel = onCancel;
		list.search.setValue(query);
		const listed =
			scoped.length > 0
				? scoped.map(({ model }) => model)
				: (models.getAvailableSnapshot?.() ?? models.getAvailable?.() ?? []);
		void Promise.resolve(listed).then((all) => {
			list.setItems(all.toSorted((a, b) => Number(isCurrent(b)) - Number(isCurrent(a))));
			tui.requestRender();
		});
	}

	getSearchInput(): Input {
		return this.body.search;
	}
}

watch(ModelSelectorComponent);
