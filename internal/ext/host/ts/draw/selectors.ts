// Ready-made choices among a few things, for `ctx.ui.custom`.

import { ask } from "../host/ipc.ts";
import { watch } from "../host/patches.ts";
import { getKeybindings, replaceControlCharacters, type SelectItem, SelectList } from "../pi-tui/index.ts";
import type { ThinkingLevel } from "../types/models.ts";
import { Dialog } from "./dialogs.ts";
import { SearchList } from "./search-list.ts";
import { getSelectListTheme } from "./theme.ts";

const ROWS = 10;

class Choice extends Dialog<SelectList> {
	constructor(
		title: string,
		items: SelectItem[],
		current: string | undefined,
		onSelect: (value: string) => void,
		onCancel: () => void,
	) {
		super(title, new SelectList(items, ROWS, getSelectListTheme()), onCancel);
		this.body.setSelectedIndex(items.findIndex(({ value }) => value === current));
		this.body.onSelect = ({ value }) => onSelect(value);
		this.body.onCancel = onCancel;
	}

	getSelectList(): SelectList {
		return this.body;
	}
}

function marking(current: string, values: readonly string[]): SelectItem[] {
	return values.map((value) => ({ value, label: value === current ? `${value} ✓` : value }));
}

export class ThemeSelectorComponent extends Choice {
	constructor(
		current: string,
		onSelect: (name: string) => void,
		onCancel: () => void,
		onPreview: (name: string) => void,
	) {
		const names = ask("screen.themes").map(({ name }) => name);
		super("Pick a theme", marking(current, names), current, onSelect, onCancel);
		this.body.onSelectionChange = ({ value }) => onPreview(value);
	}
}

export class ThinkingSelectorComponent extends Choice {
	readonly #onSave: ((level: ThinkingLevel) => void) | undefined;

	constructor(
		current: ThinkingLevel,
		levels: ThinkingLevel[],
		onSelect: (level: ThinkingLevel) => void,
		onCancel: () => void,
		onSelectAsDefault?: (level: ThinkingLevel) => void,
	) {
		super(
			"Pick a thinking level",
			marking(current, levels),
			current,
			(level) => onSelect(level as ThinkingLevel),
			onCancel,
		);
		this.#onSave = onSelectAsDefault;
	}

	override handleInput(data: string): void {
		const level = this.body.getSelectedItem()?.value;
		if (level && this.#onSave && getKeybindings().matches(data, "app.thinking.save"))
			this.#onSave(level as ThinkingLevel);
		else super.handleInput(data);
	}
}

export class ShowImagesSelectorComponent extends Choice {
	constructor(current: boolean, onSelect: (show: boolean) => void, onCancel: () => void) {
		const answer = current ? "yes" : "no";
		super("Show images?", marking(answer, ["yes", "no"]), answer, (value) => onSelect(value === "yes"), onCancel);
	}
}

export class UserMessageSelectorComponent extends Choice {
	constructor(
		messages: { id: string; text: string }[],
		onSelect: (entryId: string) => void,
		onCancel: () => void,
		selectedId = messages.at(-1)?.id,
	) {
		const items = messages.map(({ id, text }) => ({ value: id, label: replaceControlCharacters(text) }));
		super("Pick a prompt", items, selectedId, onSelect, onCancel);
	}

	getMessageList(): SelectList {
		return this.body;
	}
}

interface SignIn {
	id: string;
	name: string;
	authType: "oauth" | "api_key";
	status?: { kind: string };
}

export class OAuthSelectorComponent extends Dialog<SearchList<SignIn>> {
	constructor(
		mode: "login" | "logout",
		providers: SignIn[],
		onSelect: (providerId: string, authType: SignIn["authType"]) => void,
		onCancel: () => void,
		query = "",
	) {
		const label = ({ name, authType, status }: SignIn) =>
			`${name} [${authType === "oauth" ? "account" : "key"}]${status?.kind === "configured" ? " ✓" : ""}`;
		super(mode === "login" ? "Sign in to" : "Sign out of", new SearchList({ rows: ROWS, label }), onCancel);
		this.body.onChoose = ({ id, authType }) => onSelect(id, authType);
		this.body.onCancel = onCancel;
		this.body.search.setValue(query);
		this.body.setItems(providers);
	}
}

watch(ThinkingSelectorComponent);
watch(UserMessageSelectorComponent);
