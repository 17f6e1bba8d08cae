// The steps of a compaction and of a branch's summary, for extensions that put them together in their own way.

import { call, describeError } from "../host/ipc.ts";
import type { AgentMessage, Usage } from "../types/messages.ts";
import type { Model, ProviderHeaders, ThinkingLevel } from "../types/models.ts";
import type { SessionEntry } from "../types/session.ts";
import { estimateTokens, sessionEntryToContextMessages } from "./entries.ts";
import type { SessionManager } from "./session-manager.ts";

interface FileLists {
	readFiles?: string[];
	modifiedFiles?: string[];
}

function roleOf(entry: SessionEntry | undefined): string | undefined {
	if (entry?.type === "message") return entry.message.role;
	return entry?.type === "custom_message" || entry?.type === "branch_summary" ? "user" : undefined;
}

/** Whether the model sees the entry as something that the user said. */
function startsTurn(entry: SessionEntry | undefined): boolean {
	return ![undefined, "system", "assistant", "toolResult"].includes(roleOf(entry));
}

function tokensOf(messages: AgentMessage[]): number {
	return messages.reduce((sum, message) => sum + estimateTokens(message), 0);
}

/** Returns -1 if the turn starts before `startIndex`. */
export function findTurnStartIndex(entries: SessionEntry[], entryIndex: number, startIndex: number): number {
	return entries.findLastIndex((entry, i) => i >= startIndex && i <= entryIndex && startsTurn(entry));
}

/** Finds the first entry to keep so that about `keepRecentTokens` stay. A result is never parted from its call. */
export function findCutPoint(entries: SessionEntry[], startIndex: number, endIndex: number, keepRecentTokens: number) {
	let cut: number | undefined;
	let kept = 0;
	for (let i = Math.min(endIndex, entries.length) - 1; i >= startIndex; i--) {
		const entry = entries[i];
		if (roleOf(entry)) kept += tokensOf(sessionEntryToContextMessages(entry));
		if (startsTurn(entry) || roleOf(entry) === "assistant") cut = i;
		if (kept >= keepRecentTokens && cut !== undefined) break;
	}
	const firstKeptEntryIndex = cut ?? startIndex;
	const isWhole = cut === undefined || startsTurn(entries[cut]);
	const turnStartIndex = isWhole ? -1 : findTurnStartIndex(entries, firstKeptEntryIndex, startIndex);
	return { firstKeptEntryIndex, turnStartIndex, isSplitTurn: turnStartIndex >= 0 };
}

/** Returns the entries that a move from one leaf to another leaves behind. */
export function collectEntriesForBranchSummary(
	log: SessionManager,
	oldLeafId: string | null,
	newLeafId: string | null,
) {
	const branch = (id: string | null) => (id ? log.getBranch(id) : []);
	const ahead = new Set(branch(newLeafId).map(({ id }) => id));
	const behind = branch(oldLeafId);
	return {
		entries: behind.filter(({ id }) => !ahead.has(id)),
		commonAncestorId: behind.findLast(({ id }) => ahead.has(id))?.id ?? null,
	};
}

function filesTouched(entries: SessionEntry[]) {
	const fileOps = { read: new Set<string>(), written: new Set<string>(), edited: new Set<string>() };
	const byTool = new Map(Object.entries({ read: fileOps.read, write: fileOps.written, edit: fileOps.edited }));
	for (const entry of entries) {
		const { readFiles = [], modifiedFiles = [] }: FileLists = Object(entry.type === "branch_summary" && entry.details);
		for (const path of readFiles) fileOps.read.add(path);
		for (const path of modifiedFiles) fileOps.edited.add(path);
		if (entry.type !== "message" || entry.message.role !== "assistant") continue;
		for (const block of entry.message.content)
			if (block.type === "toolCall" && typeof block.arguments.path === "string")
				byTool.get(block.name)?.add(block.arguments.path);
	}
	return fileOps;
}

/** Returns the latest messages that fit the budget, which has no limit if it is 0. Tools' results are left out. */
export function prepareBranchEntries(entries: SessionEntry[], tokenBudget = 0) {
	const latestFirst: AgentMessage[] = [];
	let totalTokens = 0;
	for (const entry of entries.toReversed()) {
		const messages = sessionEntryToContextMessages(entry).filter(
			({ role }) => role !== "system" && role !== "toolResult",
		);
		const tokens = tokensOf(messages);
		if (tokenBudget > 0 && totalTokens + tokens > tokenBudget) break;
		latestFirst.push(...messages.reverse());
		totalTokens += tokens;
	}
	return { messages: latestFirst.reverse(), fileOps: filesTouched(entries), totalTokens };
}

interface BranchSummaryOptions {
	model: Model;
	apiKey?: string;
	headers?: ProviderHeaders;
	env?: Record<string, string>;
	signal?: AbortSignal;
	thinkingLevel?: ThinkingLevel;
	customInstructions?: string;
	replaceInstructions?: boolean;
	reserveTokens?: number;
}

export async function generateBranchSummary(
	entries: SessionEntry[],
	{ model, signal, apiKey, headers, env, thinkingLevel: reasoning, ...task }: BranchSummaryOptions,
): Promise<FileLists & { summary?: string; usage?: Usage; aborted?: boolean; error?: string }> {
	try {
		const request = { reserveTokens: 16384, ...task, entries, model, options: { apiKey, headers, env, reasoning } };
		const made = await call("request.branchSummary", request, signal);
		return { summary: made?.summary ?? "", usage: made?.usage, ...(made?.details as FileLists) };
	} catch (error) {
		return signal?.aborted ? { aborted: true } : { error: describeError(error).message };
	}
}

export async function generateSummaryWithUsage(
	messagesToSummarize: AgentMessage[],
	model: Model,
	_reserveTokens?: number,
	apiKey?: string,
	headers?: ProviderHeaders,
	signal?: AbortSignal,
	instructions?: string,
	previousSummary?: string,
	reasoning?: ThinkingLevel,
): Promise<{ text: string; usage?: Usage }> {
	const preparation = { messagesToSummarize, previousSummary };
	const request = { preparation, model, instructions, options: { apiKey, headers, reasoning } };
	const made = await call("request.compact", request, signal);
	return { text: made?.summary ?? "", usage: made?.usage };
}

export async function generateSummary(...request: Parameters<typeof generateSummaryWithUsage>): Promise<string> {
	return (await generateSummaryWithUsage(...request)).text;
}
