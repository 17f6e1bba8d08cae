import type {
	CommandOptions,
	EntryRenderer,
	MarkdownMessageType,
	MarkdownTransformer,
	MessageRenderer,
	ShortcutOptions,
	ToolDefinition,
} from "../types/api.ts";
import type { ExtensionContext } from "../types/context.ts";
import type { SourceInfo } from "../types/session.ts";
import type { ToolRendererResolver } from "../types/tools.ts";

export type Handler = (event: never, ctx: ExtensionContext) => unknown;

/** What one extension has registered. */
export class Extension {
	readonly path: string;
	readonly source: SourceInfo;
	/** The lists are replaced, never changed, so a dispatch is not disturbed by its own handlers. */
	readonly handlers = new Map<string, readonly Handler[]>();
	readonly tools = new Map<string, ToolDefinition>();
	readonly commands = new Map<string, CommandOptions>();
	readonly shortcuts = new Map<string, ShortcutOptions>();
	readonly messageRenderers = new Map<string, MessageRenderer>();
	readonly entryRenderers = new Map<string, EntryRenderer>();
	readonly toolRenderers: ToolRendererResolver[] = [];
	markdownTransformer?: { transformer: MarkdownTransformer; messageTypes: ReadonlySet<MarkdownMessageType> };
	readonly #cleanups: (() => void)[] = [];
	#deferred: (() => void)[] | undefined = [];

	constructor(source: SourceInfo) {
		this.path = source.path;
		this.source = source;
	}

	/** Whether it has anything to draw in the conversation. */
	get draws(): boolean {
		const renderers = this.messageRenderers.size + this.entryRenderers.size + this.toolRenderers.length;
		const drawnTool = [...this.tools.values()].some(
			({ name, renderCall, renderResult }) => drawsItself(renderCall, name) || drawsItself(renderResult, name),
		);
		return renderers > 0 || drawnTool || this.markdownTransformer !== undefined;
	}

	/** Runs `effect` now or, while the factory runs, once that has succeeded. */
	whenActive(effect: () => void): void {
		if (this.#deferred) this.#deferred.push(effect);
		else effect();
	}

	onDiscard(cleanup: () => void): void {
		if (this.#deferred) this.#cleanups.push(cleanup);
	}

	activate(): void {
		const deferred = this.#deferred ?? [];
		this.#deferred = undefined;
		for (const effect of deferred) effect();
	}

	discard(): void {
		for (const cleanup of this.#cleanups) cleanup();
	}
}

/** Whether a tool's renderer does anything that Go would not do without it. See ../draw/usual.ts. */
export function drawsItself(renderer: object | undefined, tool: string): boolean {
	return !!renderer && Reflect.get(renderer, "usualFor") !== tool;
}
