// The events of `pi.on`. Handlers run in the order of their extensions, then of their registration.

import type {
	AgentMessage,
	AssistantMessageEvent,
	BashResult,
	CustomMessage,
	CustomMessageDraft,
	ImageContent,
	Message,
	ToolResultMessage,
} from "./messages.ts";
import type { Model, ProviderHeaders, ThinkingLevel } from "./models.ts";
import type {
	AgentToolResult,
	BranchSummaryEntry,
	CompactionEntry,
	CompactionPreparation,
	CompactionResult,
	ProjectedSessionEntry,
	SessionBoundaryDraft,
	SessionEntry,
	SourceInfo,
	Summary,
	TreeOptions,
	TreePreparation,
} from "./session.ts";
import type { BashOperations } from "./tools.ts";

/** For each event, its members and what a handler may return. */
export interface Events {
	/** Before an undecided project's files load. The first "yes" or "no" wins. */
	project_trust: [{ cwd: string }, { trusted: "yes" | "no" | "undecided"; remember?: boolean }];
	/** The place to restore state and to start timers, watchers and processes. */
	session_start: [{ reason: "startup" | Replacement; previousSessionFile?: string }];
	resources_discover: [
		{ cwd: string; reason: "startup" | "reload" },
		Partial<Record<"skillPaths" | "promptPaths" | "themePaths", string[]>>,
	];
	/** The place to stop what `session_start` started. */
	session_shutdown: [{ reason: "quit" | Replacement; targetSessionFile?: string }];
	session_info_changed: [{ name?: string }];
	session_before_switch: [{ reason: "new" | "resume"; targetSessionFile?: string }, Veto];
	session_before_fork: [{ entryId: string; position: "before" | "at" }, Veto];
	session_before_compact: [
		Compacting & {
			preparation: CompactionPreparation;
			branchEntries: SessionEntry[];
			customInstructions?: string;
			signal: AbortSignal;
		},
		Veto & { compaction?: CompactionResult },
	];
	session_compact: [Compacting & { compactionEntry: CompactionEntry; fromExtension: boolean }];
	session_compact_failed: [Compacting & { errorMessage?: string; aborted: boolean; fromExtension: boolean }];
	session_before_tree: [
		{ preparation: TreePreparation; signal: AbortSignal },
		Veto & TreeOptions & { summary?: Summary },
	];
	session_tree: [
		{ newLeafId: string | null; oldLeafId: string | null; summaryEntry?: BranchSummaryEntry; fromExtension?: boolean },
	];

	/** What the user typed, before skills and templates are expanded. */
	input: [
		{
			text: string;
			images?: ImageContent[];
			source: "interactive" | "rpc" | "extension";
			streamingBehavior?: "steer" | "followUp";
		},
		{ action: "continue" | "handled" } | { action: "transform"; text: string; images?: ImageContent[] },
	];
	/** A `!` command. A handler that throws blocks it. */
	user_bash: [
		{ command: string; excludeFromContext: boolean; cwd: string },
		{ operations?: BashOperations; result?: BashResult },
	];
	/** Change `systemPromptOptions` in place, or return a whole prompt. Either lasts for this run. */
	before_agent_start: [
		{
			messageType: "user" | "custom";
			prompt: string;
			images?: ImageContent[];
			message?: CustomMessage;
			readonly systemPrompt: string;
			systemPromptOptions: BuildSystemPromptOptions;
		},
		{ message?: CustomMessageDraft; systemPrompt?: string },
	];
	agent_start: [unknown];
	/** A retry or a queued message may still follow; `agent_settled` is the real end. */
	agent_end: [{ messages: AgentMessage[] }];
	agent_before_settle: [BoundaryState, BoundaryResult];
	agent_settled: [{ aborted: boolean }];
	turn_start: [{ turnIndex: number; timestamp: number }];
	turn_end: [
		BoundaryState & {
			turnIndex: number;
			message: AgentMessage;
			toolResults: ToolResultMessage[];
			messageEntryId: string;
			toolResultEntryIds: string[];
		},
		BoundaryResult,
	];
	message_start: [{ message: AgentMessage }];
	message_update: [{ message: AgentMessage; assistantMessageEvent: AssistantMessageEvent }];
	/** A replacement must keep the role. */
	message_end: [{ message: AgentMessage }, { message?: AgentMessage }];

	/** The conversation for one request, without system messages. Changes are not stored. */
	context: [{ messages: AgentMessage[] }, { messages?: AgentMessage[] }];
	/** The same with the system messages, of which one must stay first. */
	context_with_system: [{ messages: AgentMessage[] }, { messages?: AgentMessage[] }];
	/** Change `headers` in place. */
	before_provider_headers: [{ headers: ProviderHeaders }];
	/** Return a body to send instead. */
	before_provider_request: [{ payload: unknown }, unknown];
	after_provider_response: [{ status: number; headers: Record<string, string> }];
	provider_stream_event: [{ provider: string; api: string; model: string; data: unknown }];
	/** Before each refresh of the prompt cache. Costs are in dollars, and the last action returned wins. */
	cache_warming_decision: [
		{ warmCost: number; missCost: number; continuationProbability: number; action: "warm" | "stop" },
		{ action?: "warm" | "stop" },
	];

	tool_execution_start: [ToolUse & { args: unknown }];
	/** Change `input` in place, or block the call. A handler that throws blocks it too. */
	tool_call: [ToolUse & { input: Record<string, unknown> }, { block?: boolean; reason?: string; terminate?: boolean }];
	tool_execution_update: [ToolUse & { args: unknown; partialResult: AgentToolResult }];
	/** Return the members to replace. */
	tool_result: [ToolUse & ToolOutcome & { input: Record<string, unknown>; isError: boolean }, Partial<ToolOutcome>];
	tool_execution_end: [ToolUse & { result: AgentToolResult; isError: boolean; durationMs?: number }];

	model_select: [{ model: Model; previousModel?: Model; source: "set" | "cycle" | "restore" }];
	thinking_level_select: [{ level: ThinkingLevel; previousLevel: ThinkingLevel }];
	ui_prompt_start: [UIPrompt];
	ui_prompt_end: [UIPrompt];
	mcp_servers_change: [{ servers: RegisteredMcpServer[] }];
}

export type EventName = keyof Events;
export type EventOf<Name extends EventName> = { type: Name } & Events[Name][0];
export type ResultOf<Name extends EventName> = Events[Name] extends [unknown, infer Result] ? Result : unknown;
export type ExtensionEvent = { [Name in EventName]: EventOf<Name> }[EventName];

export type ToolCallEvent = EventOf<"tool_call">;
export type ToolResultEvent = EventOf<"tool_result">;

type Replacement = "reload" | "new" | "resume" | "fork";
type Veto = { cancel?: boolean };
type Compacting = { reason: "manual" | "threshold" | "overflow"; willRetry: boolean };
type ToolUse = { toolCallId: string; toolName: string; parentToolCallId?: string };
type ToolOutcome = Omit<AgentToolResult, "terminate">;
export type UIPrompt = {
	reason: "ui_prompt";
	kind: "select" | "confirm" | "input" | "editor" | "custom";
	title?: string;
};

export interface BoundaryResult {
	/** Entries to store, in place of those that earlier handlers proposed. */
	entries?: SessionBoundaryDraft[];
	/** Asks for one more reply. Guard it, or the run never ends. */
	continue?: boolean;
}

export interface BoundaryState extends Required<BoundaryResult> {
	outcome: "completed" | "aborted" | "error";
	/** The context as it would be with `entries` stored. */
	readonly context: {
		contextEntries: ProjectedSessionEntry[];
		contextMessages: AgentMessage[];
		llmMessages: Message[];
		pendingMessages: AgentMessage[];
		canContinue: boolean;
	};
}

export interface Skill {
	name: string;
	description: string;
	filePath: string;
	baseDir: string;
	sourceInfo: SourceInfo;
	disableModelInvocation: boolean;
}

/** Everything that the system prompt is made from. */
export interface BuildSystemPromptOptions {
	/** Replaces Tau's own instructions. */
	customPrompt?: string;
	/** Replaces the whole prompt. */
	forceSystemPrompt?: string;
	selectedTools: string[];
	hiddenTools: string[];
	toolSnippets: Record<string, string>;
	toolGuidelines: Record<string, string[]>;
	promptGuidelines: string[];
	appendSystemPrompt: string;
	/** Further sections, by tag name. */
	sections: Record<string, string>;
	model?: Pick<Model, "id" | "name" | "provider">;
	cwd: string;
	contextFiles: { path: string; content: string }[];
	skills: Skill[];
}

export interface RegisteredMcpServer {
	name: string;
	/** As an entry of `mcpServers` in mcp.json. */
	config: Record<string, unknown>;
	extensionPath: string;
}
