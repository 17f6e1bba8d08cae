import type {
	AgentMessage,
	AssistantMessage,
	AssistantMessageEvent,
	Message,
	ToolCall,
	ToolResultMessage,
} from "../types/messages.ts";
import type { Model, SimpleStreamOptions } from "../types/models.ts";
import type { AgentToolResult } from "../types/session.ts";
import type { AgentTool } from "../types/tools.ts";

type Eventually<T> = T | Promise<T>;

export type QueueMode = "all" | "one-at-a-time";

export type StreamFn = (
	model: Model,
	context: { messages: Message[] },
	options?: SimpleStreamOptions,
) => Eventually<AsyncIterable<AssistantMessageEvent>>;

export interface AgentContext {
	messages: AgentMessage[];
	tools?: AgentTool[];
}

export interface ToolCallContext {
	assistantMessage: AssistantMessage | undefined;
	toolCall: ToolCall;
	/** The validated arguments. `beforeToolCall` may change them in place. */
	args: Record<string, unknown>;
	context: AgentContext;
}

export interface AgentTurnContext {
	message: AssistantMessage;
	toolResults: ToolResultMessage[];
	context: AgentContext;
	newMessages: AgentMessage[];
}

/** What the rest of a run uses in place of the agent's state. */
export interface RunUpdate {
	context?: AgentContext;
	model?: Model;
	thinkingLevel?: SimpleStreamOptions["reasoning"] | "off";
}

type Hook<Given, Result> = (given: Given, signal?: AbortSignal) => Eventually<Result | undefined>;

export interface AgentHooks
	extends Pick<
		SimpleStreamOptions,
		"onPayload" | "onResponse" | "onProviderStreamEvent" | "sessionId" | "thinkingBudgets"
	> {
	/** Shapes the messages of one request. The conversation stays as it is. */
	transformContext?: (messages: AgentMessage[], signal?: AbortSignal) => Eventually<AgentMessage[]>;
	/** Turns the program's own kinds of message into ones that a model takes. By default they are dropped. */
	convertToLlm?: (messages: AgentMessage[]) => Eventually<Message[]>;
	getApiKey?: (provider: string) => Eventually<string | undefined>;
	beforeToolCall?: Hook<ToolCallContext, { block?: boolean; reason?: string; terminate?: boolean }>;
	afterToolCall?: Hook<ToolCallContext & { result: AgentToolResult; isError: boolean }, Partial<AgentToolResult>>;
	finishTurn?: Hook<AgentTurnContext, { action: "continue" | "end" }>;
	prepareRequest?: Hook<Required<RunUpdate>, RunUpdate>;
	prepareNextTurn?: (signal?: AbortSignal) => Eventually<RunUpdate | undefined>;
	prepareNextTurnWithContext?: Hook<AgentTurnContext, RunUpdate>;
	toolExecution?: "parallel" | "sequential";
}

export interface AgentState {
	readonly systemPrompt: string;
	model: Model | undefined;
	thinkingLevel: NonNullable<RunUpdate["thinkingLevel"]>;
	tools: AgentTool[];
	messages: AgentMessage[];
	isStreaming: boolean;
	streamingMessage?: AgentMessage;
	pendingToolCalls: Set<string>;
	errorMessage?: string;
}

export interface AgentOptions extends AgentHooks {
	initialState?: Partial<Pick<AgentState, "systemPrompt" | "model" | "thinkingLevel" | "tools" | "messages">>;
	streamFn?: StreamFn;
	steeringMode?: QueueMode;
	followUpMode?: QueueMode;
}
