// The entries of a session file, what compaction works on, and other records that Go hands out.

import type { AgentMessage, CustomMessageDraft, ImageContent, JsonValue, TextContent, Usage } from "./messages.ts";

export interface SessionHeader {
	type: "session";
	version?: number;
	id: string;
	timestamp: string;
	cwd: string;
	parentSession?: string;
}

export interface SessionEntryBase<Type extends string = string> {
	type: Type;
	id: string;
	parentId: string | null;
	timestamp: string;
}

export interface Summary {
	summary: string;
	details?: unknown;
	usage?: Usage;
}

export interface CompactionResult extends Summary {
	firstKeptEntryId: string;
	tokensBefore: number;
}

/** Tokens spent outside the session's own messages, such as by a sub-agent. */
export interface UsageRecord {
	kind: string;
	provider: string;
	model: string;
	usage: Usage;
	note?: string;
}

export interface ContextEdit {
	targetId: string;
	/** `null` hides the message from the model. */
	replacement: { content: unknown } | null;
}

export type SessionMessageEntry = SessionEntryBase<"message"> & { message: AgentMessage };
export type ThinkingLevelChangeEntry = SessionEntryBase<"thinking_level_change"> & { thinkingLevel: string };
export type ModelChangeEntry = SessionEntryBase<"model_change"> & { provider: string; modelId: string };
export type UsageEntry = SessionEntryBase<"usage"> & UsageRecord;
export type CompactionEntry = SessionEntryBase<"compaction"> & CompactionResult & { fromHook?: boolean };
export type BranchSummaryEntry = SessionEntryBase<"branch_summary"> & Summary & { fromId: string; fromHook?: boolean };
export type CustomEntry<T = unknown> = SessionEntryBase<"custom"> & { customType: string; data?: T };
export type CustomMessageEntry<T = unknown> = SessionEntryBase<"custom_message"> & CustomMessageDraft<T>;
export type ContextEditEntry = SessionEntryBase<"context_edit"> & ContextEdit;
export type LabelEntry = SessionEntryBase<"label"> & { targetId: string; label?: string };
export type SessionInfoEntry = SessionEntryBase<"session_info"> & { name?: string };

export type SessionEntry =
	| SessionMessageEntry
	| ThinkingLevelChangeEntry
	| ModelChangeEntry
	| UsageEntry
	| CompactionEntry
	| BranchSummaryEntry
	| CustomEntry
	| CustomMessageEntry
	| ContextEditEntry
	| LabelEntry
	| SessionInfoEntry;

export type FileEntry = SessionHeader | SessionEntry;

export interface SessionTreeNode {
	entry: SessionEntry;
	children: SessionTreeNode[];
	label?: string;
	labelTimestamp?: string;
}

export interface SessionContext {
	messages: AgentMessage[];
	thinkingLevel: string;
	model: { provider: string; modelId: string } | null;
}

export interface ProjectedSessionEntry {
	sourceEntry: SessionEntry;
	messages: AgentMessage[];
}

export interface SessionProjection extends SessionContext {
	entries: ProjectedSessionEntry[];
}

export interface CompactionSettings {
	enabled: boolean;
	reserveTokens: number;
	keepRecentTokens: number;
}

export interface CompactionPreparation {
	firstKeptEntryId: string;
	messagesToSummarize: AgentMessage[];
	/** The start of a turn that the cut splits. */
	turnPrefixMessages: AgentMessage[];
	isSplitTurn: boolean;
	tokensBefore: number;
	previousSummary?: string;
	fileOps: Record<"read" | "written" | "edited", Set<string>>;
	settings: CompactionSettings;
}

export interface TreeOptions {
	customInstructions?: string;
	/** Uses `customInstructions` instead of the default ones, not after them. */
	replaceInstructions?: boolean;
	label?: string;
}

export interface TreePreparation extends TreeOptions {
	targetId: string;
	oldLeafId: string | null;
	commonAncestorId: string | null;
	entriesToSummarize: SessionEntry[];
	userWantsSummary: boolean;
}

/** An entry that a `turn_end` or `agent_before_settle` handler proposes. */
export type SessionBoundaryDraft =
	| { type: "custom"; customType: string; data?: unknown }
	| ({ type: "custom_message" } & CustomMessageDraft)
	| ({ type: "context_edit" } & ContextEdit)
	| ({ type: "compaction"; firstKeptEntryId: string | null } & Summary);

export interface SourceInfo {
	path: string;
	source: string;
	scope: "user" | "project" | "temporary";
	origin: "package" | "top-level";
	baseDir?: string;
}

export interface AgentToolResult<TDetails = unknown> {
	/** What the model reads. */
	content: (TextContent | ImageContent)[];
	/** Stored in the session for renderers and for restoring state. The model does not see it. */
	details?: TDetails;
	/** The result for other tools that call this one. */
	structuredContent?: JsonValue;
	/** Tokens of model requests that the tool made itself. */
	usage?: Usage;
	isError?: boolean;
	/** Ends the run after this turn, if every result of the turn sets it. */
	terminate?: boolean;
}

export interface ContextUsage {
	/** `null` after a compaction, until the next reply. */
	tokens: number | null;
	contextWindow: number;
	percent: number | null;
}
