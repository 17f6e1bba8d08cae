// Functions of session entries and messages that belong to no open session.

import { direct } from "../host/ipc.ts";
import type { AgentMessage, Message, Usage } from "../types/messages.ts";
import type { CompactionEntry, FileEntry, SessionContext, SessionEntry, SessionProjection } from "../types/session.ts";

export const CURRENT_SESSION_VERSION = 3;

/** `leafId` defaults to the last entry; null means before the first. */
export function buildSessionProjection(entries: SessionEntry[], leafId?: string | null): SessionProjection {
	return direct("entries.project", { entries, leafId: leafId === null ? "" : leafId }) as SessionProjection;
}

export function buildSessionContext(entries: SessionEntry[], leafId?: string | null): SessionContext {
	const { messages, thinkingLevel, model } = buildSessionProjection(entries, leafId);
	return { messages, thinkingLevel, model };
}

export function buildContextEntries(entries: SessionEntry[], leafId?: string | null): SessionEntry[] {
	return buildSessionProjection(entries, leafId).entries.map((entry) => entry.sourceEntry);
}

export function sessionEntryToContextMessages(entry: SessionEntry): AgentMessage[] {
	if (entry.type === "message") return [entry.message];
	return buildSessionProjection([{ ...entry, parentId: null }]).messages;
}

export function getLatestCompactionEntry(entries: SessionEntry[]): CompactionEntry | null {
	return entries.findLast((entry) => entry.type === "compaction") ?? null;
}

/** Brings the entries of a file, with their header, to the current format. */
export function migrateSessionEntries(entries: FileEntry[]): void {
	const [header] = entries;
	if (header?.type !== "session") return;
	for (const [i, entry] of direct("entries.migrate", entries).entries()) entries[i + 1] = entry;
	header.version = CURRENT_SESSION_VERSION;
}

/** Passes over damaged lines. */
export function parseSessionEntries(content: string): FileEntry[] {
	return content.split("\n").flatMap((line) => {
		try {
			return [JSON.parse(line)];
		} catch {
			return [];
		}
	});
}

export function convertToLlm(messages: AgentMessage[]): Message[] {
	return direct("entries.forModel", messages) as Message[];
}

export function estimateTokens(message: AgentMessage): number {
	return direct("entries.estimate", [message]);
}

/** Returns a conversation as text for a summarizer. */
export function serializeConversation(messages: Message[]): string {
	return direct("entries.serialize", messages);
}

export function calculateContextTokens(usage: Usage): number {
	return usage.totalTokens || usage.input + usage.output + usage.cacheRead + usage.cacheWrite;
}

export function getLastAssistantUsage(entries: SessionEntry[]): Usage | undefined {
	const replies = entries.flatMap((entry) =>
		entry.type === "message" && entry.message.role === "assistant" ? [entry.message] : [],
	);
	return replies.findLast(({ stopReason }) => stopReason !== "aborted" && stopReason !== "error")?.usage;
}
