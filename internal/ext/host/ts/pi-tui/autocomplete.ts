// Autocomplete providers, and their passage to and from Go's completers.

import { ask, call, serve } from "../host/ipc.ts";
import { fuzzyFilter } from "./text.ts";

export interface AutocompleteItem {
	value: string;
	label: string;
	description?: string;
}

export interface AutocompleteSuggestions {
	items: AutocompleteItem[];
	prefix: string;
}

export interface SlashCommand {
	name: string;
	description?: string;
	argumentHint?: string;
	getArgumentCompletions?(prefix: string): AutocompleteItem[] | null | Promise<AutocompleteItem[] | null>;
}

interface Applied {
	lines: string[];
	cursorLine: number;
	cursorCol: number;
}

interface SuggestOptions {
	signal: AbortSignal;
	force?: boolean;
}

export interface AutocompleteProvider {
	triggerCharacters?: string[];
	getSuggestions(
		lines: string[],
		line: number,
		col: number,
		options: SuggestOptions,
	): Promise<AutocompleteSuggestions | null>;
	applyCompletion(lines: string[], line: number, col: number, item: AutocompleteItem, prefix: string): Applied;
	shouldTriggerFileCompletion?(lines: string[], line: number, col: number): boolean;
}

/** The text on each side of the cursor. */
export interface Split {
	before: string;
	after: string;
}

export function toCursor({ before, after }: Split): [lines: string[], line: number, col: number] {
	return [(before + after).split("\n"), before.split("\n").length - 1, before.length - before.lastIndexOf("\n") - 1];
}

export function toSplit(lines: string[], line: number, col: number): Split {
	const text = lines.join("\n");
	let offset = lines.slice(0, line).reduce((sum, text) => sum + text.length + 1, col);
	if ((text.codePointAt(offset - 1) ?? 0) > 0xffff) offset--; // Half a character would not survive the way to Go.
	return { before: text.slice(0, offset), after: text.slice(offset) };
}

let lastId = 0;
const offered = new Map<number, WeakRef<AutocompleteProvider>>();

/** Names a provider for Go, for as long as the caller holds on to it. */
export function offerProvider(provider: AutocompleteProvider): { id: number; triggers: string } {
	offered.set(++lastId, new WeakRef(provider));
	return { id: lastId, triggers: ["@", "#", ...(provider.triggerCharacters ?? [])].join("") };
}

serve("providers", {
	async suggest({ id, at, force }: { id: number; at: Split; force: boolean }, { signal }) {
		const provider = offered.get(id)?.deref();
		if (force && provider?.shouldTriggerFileCompletion?.(...toCursor(at)) === false) return {};
		return (await provider?.getSuggestions(...toCursor(at), { signal, force })) ?? {};
	},
	apply({ id, at, item, prefix }: { id: number; at: Split; item: AutocompleteItem; prefix: string }) {
		const provider = offered.get(id)?.deref();
		const applied = provider?.applyCompletion(...toCursor(at), item, prefix);
		return applied ? toSplit(applied.lines, applied.cursorLine, applied.cursorCol) : at;
	},
});

interface GoCompleter {
	suggest: "screen.suggest" | "fields.suggestPath";
	apply: "screen.apply" | "fields.applyPath";
	dir?: string;
}

/** A completer of Go's, by the names of its two methods. */
export class GoProvider implements AutocompleteProvider {
	readonly #target: GoCompleter;

	constructor(target: GoCompleter) {
		this.#target = target;
	}

	async getSuggestions(
		lines: string[],
		line: number,
		col: number,
		options?: SuggestOptions,
	): Promise<AutocompleteSuggestions | null> {
		const { suggest, dir } = this.#target;
		const found = await call(suggest, { dir, at: toSplit(lines, line, col), force: options?.force }, options?.signal);
		return found.items.length > 0 ? found : null;
	}

	applyCompletion(lines: string[], line: number, col: number, item: AutocompleteItem, prefix: string): Applied {
		const { apply, dir } = this.#target;
		const [after, cursorLine, cursorCol] = toCursor(ask(apply, { dir, at: toSplit(lines, line, col), item, prefix }));
		return { lines: after, cursorLine, cursorCol };
	}

	shouldTriggerFileCompletion(): boolean {
		return true;
	}
}

/** Completes an extension's own commands, and paths from a folder. */
export class CombinedAutocompleteProvider extends GoProvider {
	readonly #commands: SlashCommand[];

	constructor(commands: (SlashCommand | AutocompleteItem)[] | undefined, dir: string) {
		super({ suggest: "fields.suggestPath", apply: "fields.applyPath", dir });
		this.#commands = (commands ?? []).map((command) =>
			"name" in command ? command : { name: command.value, description: command.description },
		);
	}

	override async getSuggestions(
		lines: string[],
		line: number,
		col: number,
		options?: SuggestOptions,
	): Promise<AutocompleteSuggestions | null> {
		const [typed, name, args] = /^\/([^\s/]*)(?: (.*))?$/.exec(toSplit(lines, line, col).before) ?? [];
		if (typed !== undefined && name !== undefined) {
			const items = await (args === undefined
				? this.#named(name)
				: this.#commands.find((command) => command.name === name)?.getArgumentCompletions?.(args));
			if (items?.length) return { items, prefix: args ?? typed };
		}
		return super.getSuggestions(lines, line, col, options);
	}

	#named(query: string): AutocompleteItem[] {
		return fuzzyFilter(this.#commands, query, ({ name }) => name).map(({ name, description }) => ({
			value: name,
			label: name,
			description,
		}));
	}
}
