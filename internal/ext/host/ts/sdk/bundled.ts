// Tau's bundled extensions that are written in Go, for a loader's `extensionFactories`.
// Each factory only marks its extension, and `createAgentSession` has Go load the real one.

import type { ExtensionFactory } from "../types/api.ts";

export interface Bundled {
	name: "codemode" | "mcp" | "tool-search";
	/** What its options mean as settings. */
	settings?: Record<string, unknown>;
}

export type MarkedFactory = ExtensionFactory & { bundled?: Bundled };

function marked(bundled: Bundled): MarkedFactory {
	return Object.assign(() => undefined, { bundled });
}

export function createCodemodeExtension({ mode, inlineBudget }: { mode?: "on" | "only"; inlineBudget?: number } = {}) {
	const given = Object.entries({ mode, inlineBudget }).filter(([, value]) => value !== undefined);
	return marked({ name: "codemode", settings: { codemode: Object.fromEntries(given) } });
}

export function createMcpExtension(options: object = {}) {
	if (Object.keys(options).length > 0) throw new Error("Tau's createMcpExtension takes no options. Use mcp.json.");
	return marked({ name: "mcp" });
}

/** In Tau, `tool_search` is part of the MCP extension, so this needs `createMcpExtension` beside it. */
export function createToolSearchExtension() {
	return marked({ name: "tool-search" });
}
