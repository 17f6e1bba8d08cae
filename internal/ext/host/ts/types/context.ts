// The `ctx` that handlers, tools and commands receive.

import type { ModelRegistry } from "../pi-coding-agent/model-registry.ts";
import type { SessionManager } from "../pi-coding-agent/session-manager.ts";
import type { DrawingUI } from "./drawing.ts";
import type { BuildSystemPromptOptions } from "./events.ts";
import type { CustomMessageDraft, ToolCall, UserContent } from "./messages.ts";
import type { Model, ScopedModel, ThinkingLevel } from "./models.ts";
import type { AgentToolResult, CompactionResult, ContextUsage, TreeOptions } from "./session.ts";
import type { AgentToolUpdateCallback, ToolInfo } from "./tools.ts";

export interface ExtensionUIDialogOptions {
	signal?: AbortSignal;
	/** Milliseconds until the dialog dismisses itself. */
	timeout?: number;
}

export interface ExtensionWidgetOptions {
	placement?: "aboveEditor" | "belowEditor";
}

/** What works in the terminal and over RPC. Without a user, dialogs are dismissed at once. */
export interface TextUI {
	select(title: string, options: string[], settings?: ExtensionUIDialogOptions): Promise<string | undefined>;
	confirm(title: string, message: string, settings?: ExtensionUIDialogOptions): Promise<boolean>;
	input(title: string, placeholder?: string, settings?: ExtensionUIDialogOptions): Promise<string | undefined>;
	editor(title: string, prefill?: string): Promise<string | undefined>;
	notify(message: string, level?: "info" | "warning" | "error"): void;
	/** Sets a text in the footer; `undefined` removes it. */
	setStatus(key: string, text: string | undefined): void;
	/** Sets lines next to the editor; `undefined` removes them. */
	setWidget(key: string, lines: string[] | undefined, options?: ExtensionWidgetOptions): void;
	setTitle(title: string): void;
	setEditorText(text: string): void;
}

/** The members of `DrawingUI` need the terminal, and do nothing elsewhere. */
export type ExtensionUIContext = TextUI & DrawingUI;

export type ExtensionMode = "tui" | "rpc" | "json" | "print";

export interface CompactOptions {
	customInstructions?: string;
	onComplete?(result: CompactionResult): void;
	onError?(error: Error): void;
}

export interface ExtensionContext {
	readonly ui: ExtensionUIContext;
	readonly mode: ExtensionMode;
	/** Whether a user can answer dialogs. */
	readonly hasUI: boolean;
	readonly cwd: string;
	readonly sessionManager: SessionManager;
	readonly modelRegistry: ModelRegistry;
	readonly model: Model | undefined;
	readonly scopedModels: readonly ScopedModel[];
	readonly thinkingLevel: ThinkingLevel;
	/** Aborts with the current run; `undefined` while idle. */
	readonly signal: AbortSignal | undefined;
	isIdle(): boolean;
	isProjectTrusted(): boolean;
	hasPendingMessages(): boolean;
	getContextUsage(): ContextUsage | undefined;
	getSystemPrompt(): string;
	abort(): void;
	/** Starts a compaction, without waiting for it. */
	compact(options?: CompactOptions): void;
	/** Asks Tau to exit once it is idle. */
	shutdown(): void;
}

export interface AgentToolCallOutcome {
	toolCall: ToolCall;
	result: AgentToolResult;
	isError: boolean;
}

export interface CallableTool extends ToolInfo {
	/** `ctx.executeTool` for this tool. */
	execute(
		id: string,
		args: unknown,
		signal?: AbortSignal,
		onUpdate?: AgentToolUpdateCallback,
	): Promise<AgentToolResult>;
}

export interface ExtensionToolContext extends ExtensionContext {
	/** The tools that `executeTool` can call. */
	readonly tools: readonly CallableTool[];
	/** Runs another tool through validation and every gate. Its failure is an outcome, not a rejection. */
	executeTool(
		name: string,
		args: unknown,
		options?: { signal?: AbortSignal; onUpdate?: AgentToolUpdateCallback },
	): Promise<AgentToolCallOutcome>;
}

export interface ReplacementOptions {
	/** Runs in the new session. The earlier `pi` and `ctx` throw from then on. */
	withSession?(ctx: ReplacedSessionContext): void | Promise<void>;
}

type Outcome = Promise<{ cancelled: boolean }>;

export interface ExtensionCommandContext extends ExtensionContext {
	getSystemPromptOptions(): BuildSystemPromptOptions;
	waitForIdle(): Promise<void>;
	newSession(
		options?: ReplacementOptions & { parentSession?: string; setup?(session: SessionManager): void | Promise<void> },
	): Outcome;
	fork(entryId: string, options?: ReplacementOptions & { position?: "before" | "at" }): Outcome;
	switchSession(path: string, options?: ReplacementOptions): Outcome;
	navigateTree(targetId: string, options?: TreeOptions & { summarize?: boolean }): Outcome;
	/** Loads all extensions anew. Return straight after it. */
	reload(): Promise<void>;
}

export interface ReplacedSessionContext extends ExtensionCommandContext {
	sendMessage(message: CustomMessageDraft, options?: SendMessageOptions): Promise<void>;
	sendUserMessage(content: UserContent, options?: SendUserMessageOptions): Promise<void>;
}

export interface SendMessageOptions {
	/** Starts a run if the agent is idle. */
	triggerTurn?: boolean;
	/** During a run: before the next request (the default), after the run, or with the user's next prompt. */
	deliverAs?: "steer" | "followUp" | "nextTurn";
}

export interface SendUserMessageOptions {
	/** Required during a run. */
	deliverAs?: "steer" | "followUp";
	/** Treats a leading slash as a command, a skill or a template. */
	expandPromptTemplates?: boolean;
}
