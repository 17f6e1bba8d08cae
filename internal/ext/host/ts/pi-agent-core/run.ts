// One run of an Agent: what the loop in ../../sdk/agent.go asks of JavaScript.

import { call, type Handle, lend, notify } from "../host/ipc.ts";
import { toStep } from "../pi-ai/steps.ts";
import { toToolDeclaration } from "../pi-ai/transcript.ts";
import { type AgentEvent, eventDecoder } from "../sdk/events.ts";
import type { AgentMessage, JsonObject, Message } from "../types/messages.ts";
import type { Model } from "../types/models.ts";
import type { AgentToolResult } from "../types/session.ts";
import type {
	AgentContext,
	AgentHooks,
	AgentState,
	AgentTurnContext,
	RunUpdate,
	StreamFn,
	ToolCallContext,
} from "./types.ts";

interface ToolUse {
	id: string;
	name: string;
	args: JsonObject;
	progress: Handle<"progress">;
	result: AgentToolResult;
}

const modelRoles = ["system", "user", "assistant", "toolResult"];

/** What a run reads of its Agent, anew at each step. */
type Agent = AgentHooks & { readonly state: AgentState; readonly streamFunction: StreamFn };

/** Takes the messages that are due. `atEnd` says that the run would otherwise be over. */
type Queues = (atEnd: boolean) => AgentMessage[] | Promise<AgentMessage[]>;

export class Run {
	readonly #agent: Agent;
	readonly #signal: AbortSignal;
	readonly #emit: (event: AgentEvent) => Promise<void>;
	readonly #takeQueued: Queues;
	readonly #decode = eventDecoder();
	readonly #added: AgentMessage[] = [];
	#update: RunUpdate = {};
	#lastTurn: AgentTurnContext | undefined;
	/** Whether a tool of this turn wants the model to answer its result. */
	#wantsReply = false;

	constructor(agent: Agent, signal: AbortSignal, emit: (event: AgentEvent) => Promise<void>, takeQueued: Queues) {
		this.#agent = agent;
		this.#signal = signal;
		this.#emit = emit;
		this.#takeQueued = takeQueued;
	}

	start(prompts: AgentMessage[]): Promise<void> {
		const run = {
			prompts,
			declared: this.#context.messages.filter(({ role }) => role === "system"),
			setup: this.#setup(),
		};
		const methods = {
			event: (event: AgentEvent) => this.#observe(this.#decode(event)),
			prepareTurn: () => this.#prepareTurn(),
			stream: ({ observer }: { observer: Handle<"observer"> }) => this.#stream(observer),
			prepare: ({ name, args }: ToolUse) => this.#tool(name).prepareArguments?.(args),
			beforeToolCall: (use: ToolUse) => this.#beforeToolCall(use),
			execute: ({ id, name, args, progress }: ToolUse) =>
				this.#tool(name).execute(id, args, this.#signal, (partial) => notify(`${progress}.update`, partial)),
			afterToolCall: (use: ToolUse) => this.#afterToolCall(use),
			finishTurn: (turn: AgentTurnContext) => this.#finishTurn(turn),
		};
		return lend(methods, (owner) => call("sdk.runAgent", { ...run, owner }, this.#signal));
	}

	get #context(): Required<AgentContext> {
		const { messages, tools } = this.#agent.state;
		return { messages, tools, ...this.#update.context };
	}

	get #model(): Model {
		const model = this.#update.model ?? this.#agent.state.model;
		if (!model) throw new Error("The agent has no model. Set state.model.");
		return model;
	}

	#tool(name: string) {
		const tool = this.#context.tools.find((known) => known.name === name);
		if (!tool) throw new Error(`The tool ${name} has been removed`);
		return tool;
	}

	#setup() {
		const tools = this.#context.tools.map((tool) => ({
			...toToolDeclaration(tool),
			sequential: tool.executionMode === "sequential" || this.#agent.toolExecution === "sequential",
			prepares: tool.prepareArguments !== undefined,
		}));
		return { model: this.#model, tools };
	}

	#apply(update: RunUpdate | undefined): void {
		const context = update?.context && { context: { ...update.context, messages: [...update.context.messages] } };
		this.#update = { ...this.#update, ...update, ...context };
	}

	async #observe(event: AgentEvent): Promise<void> {
		const { state } = this.#agent;
		const message = event.message as AgentMessage;
		if (event.type === "message_start" || event.type === "message_update") state.streamingMessage = message;
		if (event.type === "message_end") {
			state.streamingMessage = undefined;
			for (const list of [state.messages, this.#added, this.#update.context?.messages]) list?.push(message);
			if (message.role === "assistant") state.errorMessage = message.errorMessage;
		}
		if (event.type === "tool_execution_start") state.pendingToolCalls.add(event.toolCallId as string);
		if (event.type === "tool_execution_end") {
			state.pendingToolCalls.delete(event.toolCallId as string);
			this.#wantsReply ||= !(event.result as AgentToolResult).terminate;
		}
		await this.#emit(event);
	}

	async #prepareTurn() {
		const { prepareNextTurn, prepareNextTurnWithContext: withContext } = this.#agent;
		const last = this.#lastTurn;
		if (last) this.#apply(await (withContext ? withContext(last, this.#signal) : prepareNextTurn?.(this.#signal)));
		this.#wantsReply = false;
		return this.#setup();
	}

	async #stream(observer: Handle<"observer">): Promise<void> {
		const [agent, signal] = [this.#agent, this.#signal];
		const level = () => this.#update.thinkingLevel ?? agent.state.thinkingLevel;
		this.#apply(
			await agent.prepareRequest?.({ context: this.#context, model: this.#model, thinkingLevel: level() }, signal),
		);
		const all = [...this.#context.messages];
		const shaped = (await agent.transformContext?.(all, signal)) ?? all;
		const messages =
			(await agent.convertToLlm?.(shaped)) ??
			shaped.filter((message): message is Message => modelRoles.includes(message.role));
		const { onPayload, onResponse, onProviderStreamEvent, sessionId, thinkingBudgets } = agent;
		const [apiKey, thinking] = [await agent.getApiKey?.(this.#model.provider), level()];
		const options = { onPayload, onResponse, onProviderStreamEvent, sessionId, thinkingBudgets, apiKey, signal };
		const events = await agent.streamFunction(
			this.#model,
			{ messages },
			{ ...options, reasoning: thinking === "off" ? undefined : thinking },
		);
		for await (const event of events) await call(`${observer}.step`, toStep(event));
	}

	#describe({ id, name, args }: ToolUse): ToolCallContext {
		const assistantMessage = this.#added.findLast((message) => message.role === "assistant");
		return {
			assistantMessage,
			toolCall: { type: "toolCall", id, name, arguments: args },
			args,
			context: this.#context,
		};
	}

	async #beforeToolCall(use: ToolUse) {
		const {
			block,
			reason = "The call was blocked",
			terminate,
		} = (await this.#agent.beforeToolCall?.(this.#describe(use), this.#signal)) ?? {};
		return {
			args: use.args,
			result: block ? { content: [{ type: "text", text: reason }], isError: true, terminate } : undefined,
		};
	}

	async #afterToolCall(use: ToolUse) {
		const { result } = use;
		const change = await this.#agent.afterToolCall?.(
			{ ...this.#describe(use), result, isError: result.isError ?? false },
			this.#signal,
		);
		return (
			change && { ...result, ...Object.fromEntries(Object.entries(change).filter(([, value]) => value !== undefined)) }
		);
	}

	async #finishTurn({ message, toolResults }: AgentTurnContext) {
		this.#lastTurn = { message, toolResults, context: this.#context, newMessages: this.#added };
		const { action } = (await this.#agent.finishTurn?.(this.#lastTurn, this.#signal)) ?? {};
		// A run that is over leaves the queues for the next.
		const over = action === "end" || this.#signal.aborted || message.stopReason === "error";
		return { action, messages: over ? [] : await this.#takeQueued(!this.#wantsReply) };
	}
}
