// Tau's own views of tool calls, as renderers that extensions can call and build on.

import { ask } from "../host/ipc.ts";
import { type Component, LineCache } from "../pi-tui/component.ts";
import type { ToolRenderers } from "../types/tools.ts";

export function usualRenderers(name: string): Required<Pick<ToolRenderers, "renderCall" | "renderResult">> {
	const renderers: ReturnType<typeof usualRenderers> = {
		renderCall: (args, _theme, context) => view({ name, args, expanded: !!context?.expanded }),
		renderResult: (result, { expanded, isPartial }, _theme, context) =>
			view({ name, args: context?.args, result: { isError: context?.isError, ...result }, expanded, done: !isPartial }),
	};
	for (const renderer of Object.values(renderers)) Object.assign(renderer, { usualFor: name }); // for drawsItself
	return renderers;
}

function view(order: object): Component {
	const cache = new LineCache();
	return {
		render: (width) =>
			cache.get([width], () => ask("screen.toolView", { ...order, width: Math.max(Math.floor(width), 1) })),
		invalidate: () => cache.clear(),
	};
}
