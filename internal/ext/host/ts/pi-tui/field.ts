// The handle on an editor in Go, which ../../draw/fields.go holds.

import { ask, type NameIn, notify, type Params, type Result, serve } from "../host/ipc.ts";
import { toCursor, toSplit } from "./autocomplete.ts";
import { getKeybindings } from "./keybindings.ts";

export type FieldState = Result<"fields.key">;
export type FieldEvent = FieldState["events"][number];

type FieldMethod = Exclude<NameIn<"fields">, "suggestPath" | "applyPath">;
type FieldParams = Params<"fields.key">[0];

export interface Draft {
	lines: string[];
	cursorLine: number;
	cursorCol: number;
}

let lastId = 0;
const fields = new Map<number, WeakRef<Field>>();

// Extensions never dispose of an editor, so Go's half goes when this one is collected.
const collected = new FinalizationRegistry<number>((id) => {
	fields.delete(id);
	notify("fields.release", { id });
});

serve("editors", { changed: (id: number) => fields.get(id)?.deref()?.refresh() });

export class Field {
	state: FieldState = { at: { before: "", after: "" }, menu: [], selected: 0, events: [] };
	/** A copy of the text and the cursor, which may be changed in place. Go learns of that before its next step. */
	draft: Draft = { lines: [""], cursorLine: 0, cursorCol: 0 };
	readonly #id = ++lastId;
	readonly #onEvent: (event: FieldEvent) => void;
	readonly #onRefresh: (() => void) | undefined;

	/** `onRefresh` is called after a change that no call caused, such as the arrival of completions. */
	constructor(onEvent: (event: FieldEvent) => void, onRefresh?: () => void) {
		this.#onEvent = onEvent;
		this.#onRefresh = onRefresh;
		fields.set(this.#id, new WeakRef(this));
		collected.register(this, this.#id);
		const custom = Object.entries(getKeybindings().getUserBindings());
		if (custom.length > 0)
			this.change("bind", {
				bindings: Object.fromEntries(custom.map(([action, keys]) => [action, [keys ?? []].flat()])),
			});
	}

	get text(): string {
		return this.draft.lines.join("\n");
	}

	read<N extends FieldMethod>(method: N, params?: FieldParams): Result<`fields.${N}`> {
		const at = toSplit(this.draft.lines, this.draft.cursorLine, this.draft.cursorCol);
		if (at.before !== this.state.at.before || at.after !== this.state.at.after)
			this.#adopt(ask("fields.setDraft", { at, id: this.#id }));
		return ask(`fields.${method as FieldMethod}`, { ...params, id: this.#id }) as Result<`fields.${N}`>;
	}

	change(method: Exclude<FieldMethod, "expanded" | "view" | "inputView" | "release">, params?: FieldParams): void {
		this.#adopt(this.read(method, params));
		for (const event of this.state.events) this.#onEvent(event);
	}

	refresh(): void {
		this.change("poll");
		this.#onRefresh?.();
	}

	#adopt(state: FieldState): void {
		this.state = state;
		[this.draft.lines, this.draft.cursorLine, this.draft.cursorCol] = toCursor(state.at);
	}
}
