import type { SessionManager } from "../pi-coding-agent/session-manager.ts";
import type { Usage } from "../types/messages.ts";

/** Counts all that a session holds, on every branch and before any compaction. */
export function sessionStats(manager: SessionManager) {
	const entries = manager.getEntries();
	const messages = entries.flatMap((entry) => (entry.type === "message" ? [entry.message] : []));
	const replies = messages.filter((message) => message.role === "assistant");
	const usages = [...entries, ...messages].flatMap((holder) =>
		"usage" in holder && holder.usage ? [holder.usage] : [],
	);
	const sum = (part: (usage: Usage) => number) => usages.reduce((total, usage) => total + part(usage), 0);
	const tokens = (["input", "output", "cacheRead", "cacheWrite"] as const).map(
		(kind) => [kind, sum((usage) => usage[kind])] as const,
	);
	return {
		sessionFile: manager.getSessionFile(),
		sessionId: manager.getSessionId(),
		userMessages: messages.filter(({ role }) => role === "user").length,
		assistantMessages: replies.length,
		toolCalls: replies.flatMap(({ content }) => content.filter(({ type }) => type === "toolCall")).length,
		toolResults: messages.filter(({ role }) => role === "toolResult").length,
		totalMessages: messages.length,
		tokens: { ...Object.fromEntries(tokens), total: tokens.reduce((total, [, count]) => total + count, 0) },
		cost: sum((usage) => usage.cost.total),
	};
}
