// Prompts and replies as components. Tau's own transcript uses them only while one is patched; see ./hosted.ts.
// Their fields have the names of Pi's private ones, because patches read and write those.

import { watch } from "../host/patches.ts";
import { type Component, Container, Markdown, type MarkdownTheme, Spacer, Text } from "../pi-tui/index.ts";
import type { DefaultTextStyle } from "../pi-tui/markdown.ts";
import type { MarkdownMessageType, MarkdownTransformer } from "../types/api.ts";
import type { AssistantMessage } from "../types/messages.ts";
import { colored, getMarkdownTheme, theme } from "./theme.ts";

/** Returns the options with which a Markdown passes its text through transformers. */
export function transformedBy(
	transformers: readonly MarkdownTransformer[],
	messageType: MarkdownMessageType,
	isStreaming = false,
) {
	const transform = (source: string, availableWidth: number) =>
		transformers.reduce((text, next) => next(text, { messageType, isStreaming, availableWidth }), source);
	return { transform };
}

export class UserMessageComponent extends Container {
	protected text: string;
	protected markdownTheme: MarkdownTheme;
	protected outputPad: number;
	protected markdownTransformers: readonly MarkdownTransformer[];

	constructor(
		text: string,
		markdownTheme = getMarkdownTheme(),
		outputPad = 1,
		markdownTransformers: readonly MarkdownTransformer[] = [],
	) {
		super();
		this.text = text;
		this.markdownTheme = markdownTheme;
		this.outputPad = outputPad;
		this.markdownTransformers = markdownTransformers;
		this.rebuild();
	}

	setOutputPad(padding: number): void {
		this.outputPad = padding;
		this.rebuild();
	}

	protected rebuild(): void {
		const style = { color: colored("userMessageText"), bgColor: (line: string) => theme.bg("userMessageBg", line) };
		const options = transformedBy(this.markdownTransformers, "user");
		this.children = [new Markdown(this.text, this.outputPad, 1, this.markdownTheme, style, options)];
	}
}

export class AssistantMessageComponent extends Container {
	protected contentContainer = new Container();
	protected hideThinkingBlock: boolean;
	protected markdownTheme: MarkdownTheme;
	protected hiddenThinkingLabel: string;
	protected outputPad: number;
	protected markdownTransformers: readonly MarkdownTransformer[];
	protected lastMessage: AssistantMessage | undefined;
	protected hasToolCalls = false;
	protected isStreaming = false;

	constructor(
		message?: AssistantMessage,
		hideThinkingBlock = false,
		markdownTheme = getMarkdownTheme(),
		hiddenThinkingLabel = "Thinking…",
		outputPad = 1,
		markdownTransformers: readonly MarkdownTransformer[] = [],
	) {
		super();
		this.hideThinkingBlock = hideThinkingBlock;
		this.markdownTheme = markdownTheme;
		this.hiddenThinkingLabel = hiddenThinkingLabel;
		this.outputPad = outputPad;
		this.markdownTransformers = markdownTransformers;
		this.addChild(this.contentContainer);
		if (message) this.updateContent(message);
	}

	setHideThinkingBlock(hide: boolean): void {
		this.hideThinkingBlock = hide;
		this.#update();
	}

	setHiddenThinkingLabel(label: string): void {
		this.hiddenThinkingLabel = label;
		this.#update();
	}

	setOutputPad(padding: number): void {
		this.outputPad = padding;
		this.#update();
	}

	updateContent(message: AssistantMessage, isStreaming = this.isStreaming): void {
		this.lastMessage = message;
		this.isStreaming = isStreaming;
		this.hasToolCalls = message.content.some(({ type }) => type === "toolCall");
		const parts: Component[] = [];
		for (const block of message.content) {
			if (block.type === "text" && block.text.trim()) parts.push(this.#markdown(block.text, "assistant"));
			if (block.type === "thinking" && block.thinking.trim()) parts.push(this.#thinking(block.thinking));
		}
		const ending = endingOf(message);
		if (ending) parts.push(new Text(theme.fg("error", ending), this.outputPad, 0));
		this.contentContainer.children = parts.flatMap((part) => [new Spacer(), part]);
	}

	#update(): void {
		if (this.lastMessage) this.updateContent(this.lastMessage);
	}

	#thinking(thought: string): Component {
		const color = colored("thinkingText");
		if (this.hideThinkingBlock) return new Text(theme.italic(color(this.hiddenThinkingLabel)), this.outputPad, 0);
		return this.#markdown(thought, "assistant-thinking", { color, italic: true });
	}

	#markdown(text: string, kind: MarkdownMessageType, style?: DefaultTextStyle): Markdown {
		const options = transformedBy(this.markdownTransformers, kind, this.isStreaming);
		return new Markdown(text.trim(), this.outputPad, 0, this.markdownTheme, style, options);
	}
}

function endingOf({ stopReason, errorMessage }: AssistantMessage): string | undefined {
	if (stopReason === "error") return `Error: ${errorMessage || "the request failed"}`;
	if (stopReason === "length") return "The reply was cut off at the model's output limit.";
	return stopReason === "aborted" ? "Reply aborted." : undefined;
}

watch(UserMessageComponent, ["user"]);
watch(AssistantMessageComponent, ["assistant"]);
