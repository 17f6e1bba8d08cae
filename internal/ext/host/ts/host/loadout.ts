// The hooks of a tool that runs other tools. Their other half is ../../loadout.go.

import type { ToolDefinition } from "../types/api.ts";
import type { ToolInfo, ToolLoadout, ToolLoadoutChanges } from "../types/tools.ts";
import type { ExtensionSet } from "./extension-set.ts";

/** What each tool made of the last loadout that it saw. */
const prepared = new WeakMap<ToolDefinition, { state: string; changes: ToolLoadoutChanges | undefined }>();

function loadoutOf({ session }: ExtensionSet): ToolLoadout {
	const registered = session.ask("tools") as ToolInfo[];
	const active = new Set(session.ask("activeTools"));
	const find = (name: string) => registered.find((tool) => tool.name === name);
	return {
		registered,
		declared: registered.filter(({ name }) => active.has(name)),
		callable: session.ask("callableTools") as ToolInfo[],
		getExposure: (name) => find(name)?.exposure ?? "direct",
		getNamespace: (name) => find(name)?.namespace,
		getPromptGuidelines: (name) => find(name)?.promptGuidelines ?? [],
	};
}

/** Go asks before each turn. The hook runs only if the tools have changed, so requests keep their cached start. */
export function prepareLoadout(loaded: ExtensionSet, tool: ToolDefinition): ToolLoadoutChanges | undefined {
	const loadout = loadoutOf(loaded);
	const state = JSON.stringify([loadout.registered, loadout.declared.map(({ name }) => name)]);
	let last = prepared.get(tool);
	if (last?.state !== state) {
		last = { state, changes: undefined };
		prepared.set(tool, last); // first, so that a hook that throws is reported once
		last.changes = tool.prepareLoadout?.(loadout);
	}
	return last.changes;
}

export function directCallError(loaded: ExtensionSet, tool: ToolDefinition, name: string): string | undefined {
	return tool.directCallError?.(name, loadoutOf(loaded));
}

export function reachesTools(tool: ToolDefinition, input: Record<string, unknown>) {
	const reached = tool.reachesTools?.(input) ?? [];
	return reached === "all" ? { all: true } : { words: reached };
}
