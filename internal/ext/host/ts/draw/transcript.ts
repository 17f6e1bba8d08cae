// Messages and tool calls as components, for extensions that show a conversation of their own.
// Tau's transcript is drawn in Go, and is not made of them.

import {
	Box,
	type Component,
	Container,
	Markdown,
	type MarkdownTheme,
	Spacer,
	Text,
	type TUI,
} from "../pi-tui/index.ts";
import type { AssistantMessage } from "../types/messages.ts";
import type { AgentToolResult } from "../types/session.ts";
import type { ToolRenderContext, ToolRenderers } from "../types/tools.ts";
import { keyHint, keyText } from "./hints.ts";
import { Rendered } from "./renderers.ts";
import { colored, getMarkdownTheme, theme } from "./theme.ts";
import { usualRenderers } from "./usual.ts";

export class UserMessageComponent extends Container {
	readonly #box: Box;

	constructor(text: string, markdownTheme = getMarkdownTheme(), outputPad = 1) {
		super();
		this.#box = new Box(outputPad, 1, (line) => theme.bg("userMessageBg", line));
		this.#box.addChild(new Markdown(text, 0, 0, markdownTheme, { color: colored("userMessageText") }));
		this.addChild(this.#box);
	}

	setOutputPad(padding: number): void {
		this.#box.setPaddingX(padding);
	}
}

export class AssistantMessageComponent extends Container {
	readonly #markdownTheme: MarkdownTheme;
	#message: AssistantMessage | undefined;
	#hideThinking: boolean;
	#thinkingLabel: string;
	#pad: number;

	constructor(
		message?: AssistantMessage,
		hideThinkingBlock = false,
		markdownTheme = getMarkdownTheme(),
		hiddenThinkingLabel = "Thinking…",
		outputPad = 1,
	) {
		super();
		this.#markdownTheme = markdownTheme;
		this.#hideThinking = hideThinkingBlock;
		this.#thinkingLabel = hiddenThinkingLabel;
		this.#pad = outputPad;
		this.updateContent(message);
	}

	setHideThinkingBlock(hide: boolean): void {
		this.#hideThinking = hide;
		this.updateContent(this.#message);
	}

	setHiddenThinkingLabel(label: string): void {
		this.#thinkingLabel = label;
		this.updateContent(this.#message);
	}

	setOutputPad(padding: number): void {
		this.#pad = padding;
		this.updateContent(this.#message);
	}

	updateContent(message: AssistantMessage | undefined): void {
		this.#message = message;
		const parts: Component[] = [];
		for (const block of message?.content ?? []) {
			if (block.type === "text" && block.text.trim()) parts.push(this.#markdown(block.text));
			if (block.type === "thinking" && block.thinking.trim()) {
				const thought = this.#hideThinking ? this.#thinkingLabel : block.thinking;
				parts.push(this.#markdown(thought, { color: colored("thinkingText"), italic: true }));
			}
		}
		if (message?.stopReason === "error" || message?.stopReason === "aborted")
			parts.push(new Text(theme.fg("error", message.errorMessage || "The reply did not finish."), this.#pad, 0));
		this.children = parts.flatMap((part) => [new Spacer(), part]);
	}

	#markdown(text: string, style?: object): Markdown {
		return new Markdown(text.trim(), this.#pad, 0, this.#markdownTheme, style);
	}
}

export class ToolExecutionComponent extends Container {
	readonly #context: Omit<ToolRenderContext, "lastComponent">;
	readonly #box = new Box(1, 1, (line) => theme.bg(this.#background(), line));
	#result: AgentToolResult | undefined;

	constructor(
		name: string,
		toolCallId: string,
		args: unknown,
		options: { outputPad?: number } | undefined,
		own: ToolRenderers | undefined,
		tui: TUI,
		cwd: string,
	) {
		super();
		const invalidate = () => {
			this.invalidate();
			tui.requestRender();
		};
		this.#context = {
			...{ args, toolCallId, cwd, keyHint, keyText, invalidate, state: {}, outputPad: 1, showImages: false },
			...{ executionStarted: false, argsComplete: false, isPartial: true, isError: false, expanded: false },
			durationMs: undefined,
		};
		const usual = usualRenderers(name);
		const { renderCall = usual.renderCall, renderResult = usual.renderResult } = own ?? {};
		const context = (lastComponent?: Component) => ({ ...this.#context, lastComponent });
		this.#box.children = [
			new Rendered((last) => renderCall(this.#context.args, theme, context(last))),
			new Rendered((last) => this.#result && renderResult(this.#result, context(), theme, context(last))),
		];
		this.children = [new Spacer(), ...(own?.renderShell === "self" ? this.#box.children : [this.#box])];
		this.setOutputPad(options?.outputPad ?? 1);
	}

	updateArgs(args: unknown): void {
		this.#update({ args });
	}

	setArgsComplete(): void {
		this.#update({ argsComplete: true });
	}

	markExecutionStarted(): void {
		this.#update({ executionStarted: true });
	}

	updateResult(result: AgentToolResult & { isError: boolean; durationMs?: number }, isPartial = false): void {
		this.#result = result;
		this.#update({ isPartial, isError: result.isError, durationMs: result.durationMs });
	}

	setExpanded(expanded: boolean): void {
		this.#update({ expanded });
	}

	setOutputPad(outputPad: number): void {
		this.#box.setPaddingX(outputPad);
		this.#update({ outputPad });
	}

	// It draws no images, so these have nothing to do.
	setShowImages(): void {}
	setImageWidthCells(): void {}

	#update(change: Partial<ToolRenderContext>): void {
		Object.assign(this.#context, change);
		this.invalidate();
	}

	#background(): string {
		if (this.#context.isPartial) return "toolPendingBg";
		return this.#context.isError ? "toolErrorBg" : "toolSuccessBg";
	}
}
