// The prompt and the tools, as a conversation's system messages declare them.

import { direct } from "../host/ipc.ts";
import type { AssistantMessage, SystemMessage, Tool, UserContent } from "../types/messages.ts";
import type { Context, TranscriptContext } from "../types/models.ts";

type Messages = readonly { role: string }[];

export function contentText(content: UserContent | AssistantMessage["content"], separator = "\n"): string {
	if (typeof content === "string") return content;
	return content.flatMap((block) => (block.type === "text" ? [block.text] : [])).join(separator);
}

export function toToolDeclaration({ name, description, parameters }: Tool): Tool {
	return JSON.parse(JSON.stringify({ name, description, parameters }));
}

export function declarationsEqual(left: Tool, right: Tool): boolean {
	return JSON.stringify(toToolDeclaration(left)) === JSON.stringify(toToolDeclaration(right));
}

export function createInitialSystemMessage(systemPrompt = "", tools: Tool[] = []): SystemMessage | undefined {
	if (!systemPrompt && tools.length === 0) return undefined;
	const declared = tools.length > 0 ? { toolsAdded: tools.map(toToolDeclaration) } : {};
	return { role: "system", content: systemPrompt, ...declared, timestamp: 0 };
}

export function normalizeContext({ systemPrompt, tools, messages }: Context): TranscriptContext {
	const head = createInitialSystemMessage(systemPrompt, tools);
	return { messages: head ? [head, ...messages] : messages };
}

function replay(messages: Messages): { message: SystemMessage; prompt: string } | undefined {
	const changes = systemMessages(messages);
	if (changes.length === 0) return undefined;
	const { message, prompt } = direct(
		"ai.currentSystem",
		changes.map((change) => ({ ...change, content: contentText(change.content) })),
	);
	return message ? { message, prompt } : undefined;
}

export function getCurrentSystemMessage(messages: Messages): SystemMessage | undefined {
	return replay(messages)?.message;
}

export function getCurrentSystemPrompt(messages: Messages): string {
	return replay(messages)?.prompt ?? "";
}

export function getSystemMessageText(message: SystemMessage): string {
	return getCurrentSystemPrompt([message]);
}

export function getCurrentTools(messages: Messages): Tool[] {
	return replay(messages)?.message.toolsAdded ?? [];
}

export function collapseSystemMessages({ messages }: TranscriptContext): TranscriptContext {
	const head = getCurrentSystemMessage(messages);
	return { messages: head ? [head, ...messages.filter((message) => message.role !== "system")] : messages };
}

export function resolveTranscript(context: TranscriptContext, takesLaterSystemMessages?: boolean): TranscriptContext {
	return takesLaterSystemMessages ? context : collapseSystemMessages(context);
}

export function getInitialSystemMessage([first]: Messages): SystemMessage | undefined {
	return first?.role === "system" ? (first as SystemMessage) : undefined;
}

export function withoutInitialSystemMessage<M extends Messages[number]>(messages: M[]): M[] {
	return getInitialSystemMessage(messages) ? messages.slice(1) : messages;
}

/** A tool whose declaration has changed is in both lists. */
export function getToolStateChanges(previous: readonly Tool[], current: readonly Tool[]) {
	const only = (these: readonly Tool[], those: readonly Tool[]) =>
		these.filter((tool) => !those.some((other) => other.name === tool.name && declarationsEqual(tool, other)));
	return {
		toolsAdded: only(current, previous).map(toToolDeclaration),
		toolsRemoved: only(previous, current).map(({ name }) => ({ name })),
	};
}

function systemMessages(messages: Messages): SystemMessage[] {
	return messages.filter((message): message is SystemMessage => message.role === "system");
}

function declarationsByName(messages: Messages): Tool[][] {
	const declared = systemMessages(messages).flatMap(({ toolsAdded = [] }) => toolsAdded);
	return [...new Set(declared.map(({ name }) => name))].map((name) => declared.filter((tool) => tool.name === name));
}

/** Returns the latest declaration of each tool, the removed ones too. */
export function getDeclaredTools(messages: Messages): Tool[] {
	return declarationsByName(messages).flatMap((versions) => versions.slice(-1));
}

export function hasToolRedefinitions(messages: Messages): boolean {
	return declarationsByName(messages).some(([first, ...later]) =>
		later.some((tool) => first && !declarationsEqual(first, tool)),
	);
}

export function hasNonAdditiveToolChanges(messages: Messages): boolean {
	const removes = systemMessages(messages).some(({ toolsRemoved }) => toolsRemoved?.length);
	return removes || declarationsByName(messages).some((versions) => versions.length > 1);
}
