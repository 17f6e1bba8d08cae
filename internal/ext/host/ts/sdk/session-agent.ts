import type { AgentHooks } from "../pi-agent-core/types.ts";
import type { ExtensionAPI } from "../types/api.ts";
import type { AgentMessage, JsonObject } from "../types/messages.ts";
import type { Model, ThinkingLevel } from "../types/models.ts";
import type { AgentEvent } from "./events.ts";

/** What the agent needs of its AgentSession. */
interface Session {
	readonly messages: AgentMessage[];
	readonly model: Model | undefined;
	readonly thinkingLevel: ThinkingLevel;
	readonly systemPrompt: string;
	readonly isStreaming: boolean;
	readonly pendingMessageCount: number;
	getActiveToolNames(): string[];
	getAllTools(): { name: string }[];
	subscribe(listener: (event: AgentEvent) => void): () => void;
	prompt(text: string, options: { expandPromptTemplates: boolean }): Promise<void>;
	abort(): Promise<void>;
	waitForIdle(): Promise<void>;
}

/** `session.agent`: a session as programs for pi-agent-core's Agent know it. */
export class SessionAgent {
	beforeToolCall: AgentHooks["beforeToolCall"];
	afterToolCall: AgentHooks["afterToolCall"];
	readonly #session: Session;
	#transform: AgentHooks["transformContext"];
	#watchContext: (() => void) | undefined;

	constructor(session: Session) {
		this.#session = session;
	}

	get transformContext() {
		return this.#transform;
	}

	set transformContext(transform: AgentHooks["transformContext"]) {
		this.#transform = transform;
		if (transform) this.#watchContext?.();
	}

	/** A copy: the session's own methods change it. */
	get state() {
		const { messages, model, thinkingLevel, systemPrompt, isStreaming } = this.#session;
		const active = this.#session.getActiveToolNames();
		const tools = this.#session.getAllTools().filter(({ name }) => active.includes(name));
		const errorMessage = messages.findLast((message) => message.role === "assistant")?.errorMessage;
		return Object.freeze({ messages, model, thinkingLevel, systemPrompt, isStreaming, tools, errorMessage });
	}

	subscribe = (listener: (event: AgentEvent) => void) => this.#session.subscribe(listener);
	prompt = (text: string) => this.#session.prompt(text, { expandPromptTemplates: false });
	abort = () => void this.#session.abort();
	hasQueuedMessages = () => this.#session.pendingMessageCount > 0;
	waitForIdle = () => this.#session.waitForIdle();

	/** Runs the hooks as the last of the session's extensions. */
	attach(pi: ExtensionAPI): void {
		pi.on("tool_call", (event, ctx) => this.beforeToolCall?.(this.#use(event), ctx.signal));
		pi.on("tool_result", (event, ctx) => {
			const { content, details, isError } = event;
			return this.afterToolCall?.({ ...this.#use(event), result: { content, details }, isError }, ctx.signal);
		});
		// The whole history would cross over at each turn, so this one waits until it is wanted.
		this.#watchContext = () => {
			this.#watchContext = undefined;
			pi.on("context", async ({ messages }, ctx) => ({ messages: await this.#transform?.(messages, ctx.signal) }));
		};
		if (this.#transform) this.#watchContext();
	}

	#use({
		toolCallId: id,
		toolName: name,
		input: args,
	}: {
		toolCallId: string;
		toolName: string;
		input: Record<string, unknown>;
	}) {
		const { messages } = this.#session;
		const assistantMessage = messages.findLast((message) => message.role === "assistant");
		return {
			assistantMessage,
			toolCall: { type: "toolCall" as const, id, name, arguments: args as JsonObject },
			args,
			context: { messages },
		};
	}
}
