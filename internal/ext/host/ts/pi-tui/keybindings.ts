import { direct } from "../host/ipc.ts";
import { lacks } from "../host/lacking.ts";
import { type KeyId, matchesKey } from "./keys.ts";
import { look } from "./look.ts";

export interface KeybindingDefinition {
	defaultKeys: KeyId | KeyId[];
	description?: string;
}

export type KeybindingDefinitions = Record<string, KeybindingDefinition>;
export type KeybindingsConfig = Record<string, KeyId | KeyId[] | undefined>;

export class KeybindingsManager {
	readonly #definitions: KeybindingDefinitions;
	#user: KeybindingsConfig;

	constructor(definitions: KeybindingDefinitions, userBindings: KeybindingsConfig = {}) {
		this.#definitions = definitions;
		this.#user = userBindings;
	}

	matches(data: string, action: string): boolean {
		return this.getKeys(action).some((key) => matchesKey(data, key));
	}

	getKeys(action: string): KeyId[] {
		return [this.#user[action] ?? this.#definitions[action]?.defaultKeys ?? []].flat();
	}

	getDefinition(action: string): KeybindingDefinition | undefined {
		return this.#definitions[action];
	}

	/** The keys that the user has bound to more than one action. */
	getConflicts(): { key: KeyId; keybindings: string[] }[] {
		const claims = new Map<KeyId, string[]>();
		for (const action of Object.keys(this.#user)) {
			for (const key of this.getKeys(action)) claims.set(key, [...(claims.get(key) ?? []), action]);
		}
		return [...claims].filter(([, actions]) => actions.length > 1).map(([key, keybindings]) => ({ key, keybindings }));
	}

	setUserBindings(userBindings: KeybindingsConfig): void {
		this.#user = userBindings;
	}

	getUserBindings(): KeybindingsConfig {
		return { ...this.#user };
	}

	getResolvedBindings(): KeybindingsConfig {
		const resolve = (keys: KeyId[]) => (keys.length === 1 ? keys[0] : keys);
		return Object.fromEntries(Object.keys(this.#definitions).map((action) => [action, resolve(this.getKeys(action))]));
	}

	getEffectiveConfig(): KeybindingsConfig {
		return this.getResolvedBindings();
	}
}

lacks(KeybindingsManager, "static:create reload getLoadError");

let current: KeybindingsManager | undefined;

export function getKeybindings(): KeybindingsManager {
	current ??= new KeybindingsManager(direct("keys.actions"), look().bindings);
	return current;
}

/** Undefined goes back to the user's bindings, read afresh. */
export function setKeybindings(keybindings: KeybindingsManager | undefined): void {
	current = keybindings;
}

export function getSelectPageIndex(
	keys: KeybindingsManager,
	data: string,
	index: number,
	count: number,
	pageSize: number,
): number | undefined {
	const pages = Number(keys.matches(data, "tui.select.pageDown")) - Number(keys.matches(data, "tui.select.pageUp"));
	return pages === 0 ? undefined : Math.max(Math.min(index + pages * pageSize, count - 1), 0);
}

/** Where a key moves the cursor of a list, or undefined if it is not a key that moves. */
export function navigate(data: string, index: number, count: number, pageSize: number): number | undefined {
	const keys = getKeybindings();
	const step = Number(keys.matches(data, "tui.select.down")) - Number(keys.matches(data, "tui.select.up"));
	return step === 0
		? getSelectPageIndex(keys, data, index, count, pageSize)
		: (index + step + count) % Math.max(count, 1);
}
