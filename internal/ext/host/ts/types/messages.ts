// Messages, as models and sessions hold them.

export type JsonValue = null | boolean | number | string | readonly JsonValue[] | JsonObject;
export type JsonObject = { [key: string]: JsonValue };

export interface TextContent {
	type: "text";
	text: string;
	textSignature?: string;
}

export interface ThinkingContent {
	type: "thinking";
	thinking: string;
	thinkingSignature?: string;
	redacted?: boolean;
}

export interface ImageContent {
	type: "image";
	/** Base64. */
	data: string;
	mimeType: string;
}

export interface ToolCall {
	type: "toolCall";
	id: string;
	name: string;
	arguments: JsonObject;
	/** Why the model's arguments were not JSON. Such a call never runs. */
	argumentsError?: string;
	thoughtSignature?: string;
}

export type UserContent = string | (TextContent | ImageContent)[];

export interface TokenCounts {
	input: number;
	output: number;
	cacheRead: number;
	cacheWrite: number;
}

export interface Usage extends TokenCounts {
	totalTokens: number;
	/** In US dollars. */
	cost: TokenCounts & { total: number };
}

/** A tool as a model sees it. */
export interface Tool<TParameters = object> {
	name: string;
	description: string;
	/** A JSON Schema. */
	parameters: TParameters;
}

/** The first one declares the prompt and the tools; later ones hold changes. */
export interface SystemMessage {
	role: "system";
	content: string | TextContent[];
	/** `null` removes a section. */
	sections?: Record<string, string | null>;
	toolsAdded?: Tool[];
	toolsRemoved?: { name: string }[];
	timestamp: number;
}

export interface UserMessage {
	role: "user";
	content: UserContent;
	timestamp: number;
}

export type StopReason = "pending" | "stop" | "length" | "toolUse" | "error" | "aborted";

export interface AssistantMessage {
	role: "assistant";
	content: (TextContent | ThinkingContent | ToolCall)[];
	api: string;
	provider: string;
	model: string;
	usage: Usage;
	stopReason: StopReason;
	errorMessage?: string;
	responseId?: string;
	timestamp: number;
}

export interface ToolResultMessage<TDetails = unknown> {
	role: "toolResult";
	toolCallId: string;
	toolName: string;
	content: (TextContent | ImageContent)[];
	details?: TDetails;
	usage?: Usage;
	isError: boolean;
	timestamp: number;
}

/** What a model can read. */
export type Message = SystemMessage | UserMessage | AssistantMessage | ToolResultMessage;

/** Context from an extension. The model reads it as a user message. */
export interface CustomMessage<TDetails = unknown> {
	role: "custom";
	customType: string;
	content: UserContent;
	display: boolean;
	details?: TDetails;
	timestamp: number;
}

export type CustomMessageDraft<TDetails = unknown> = Omit<CustomMessage<TDetails>, "role" | "timestamp">;

export interface BashResult {
	output: string;
	exitCode: number | undefined;
	cancelled: boolean;
	truncated: boolean;
	fullOutputPath?: string;
}

/** A command that the user ran with `!`. */
export interface BashExecutionMessage extends BashResult {
	role: "bashExecution";
	command: string;
	excludeFromContext?: boolean;
	timestamp: number;
}

export interface BranchSummaryMessage {
	role: "branchSummary";
	summary: string;
	fromId: string | null;
	timestamp: number;
}

export interface CompactionSummaryMessage {
	role: "compactionSummary";
	summary: string;
	tokensBefore: number;
	timestamp: number;
}

/** What a conversation can hold. `convertToLlm` turns these into `Message`s. */
export type AgentMessage =
	Message | CustomMessage | BashExecutionMessage | BranchSummaryMessage | CompactionSummaryMessage;

type Step<Type extends string, Fields = unknown> = {
	type: Type;
	contentIndex: number;
	partial: AssistantMessage;
} & Fields;

/** One step of a streamed reply. `partial` is the reply so far. */
export type AssistantMessageEvent =
	| { type: "start"; partial: AssistantMessage }
	| Step<"text_start" | "thinking_start" | "toolcall_start">
	| Step<"text_delta" | "thinking_delta" | "toolcall_delta", { delta: string }>
	| Step<"text_end" | "thinking_end", { content: string }>
	| Step<"toolcall_end", { toolCall: ToolCall }>
	| { type: "done"; reason: StopReason; message: AssistantMessage }
	| { type: "error"; reason: StopReason; error: AssistantMessage };
