import type { AgentHooks } from "../pi-agent-core/types.ts";
import type { SessionManager } from "../pi-coding-agent/session-manager.ts";
import type { ExtensionAPI } from "../types/api.ts";
import type { AgentMessage, JsonObject } from "../types/messages.ts";
import type { Model, ThinkingLevel } from "../types/models.ts";
import type { AgentEvent } from "./events.ts";
import { History } from "./history.ts";

/** What the agent needs of its AgentSession. */
interface Session {
	readonly messages: AgentMessage[];
	readonly sessionManager: SessionManager;
	readonly model: Model | undefined;
	readonly thinkingLevel: ThinkingLevel;
	readonly systemPrompt: string;
	readonly isStreaming: boolean;
	readonly pendingMessageCount: number;
	setThinkingLevel(level: ThinkingLevel): void;
	setActiveToolsByName(names: string[]): void;
	getActiveToolNames(): string[];
	getAllTools(): { name: string }[];
	subscribe(listener: (event: AgentEvent) => void): () => void;
	prompt(text: string, options: { expandPromptTemplates: boolean }): Promise<void>;
	abort(): Promise<void>;
	waitForIdle(): Promise<void>;
}

/** `session.agent.state`: a view of the session. Assigning what has no setter throws, as it would do nothing. */
function stateOf(session: Session, history: History) {
	return {
		get messages() {
			return history.messages;
		},
		set messages(messages) {
			history.messages = messages;
		},
		get thinkingLevel() {
			return session.thinkingLevel;
		},
		set thinkingLevel(level) {
			session.setThinkingLevel(level);
		},
		get tools() {
			const active = session.getActiveToolNames();
			return session.getAllTools().filter(({ name }) => active.includes(name));
		},
		set tools(tools) {
			const [names, known] = [tools, session.getAllTools()].map((list) => list.map(({ name }) => name));
			const unknown = names.filter((name) => !known.includes(name));
			if (unknown.length > 0) throw new Error(`The session has no tool ${unknown.join(", ")}; pass it in customTools`);
			session.setActiveToolsByName(names);
		},
		get model() {
			return session.model;
		},
		get systemPrompt() {
			return session.systemPrompt;
		},
		get isStreaming() {
			return session.isStreaming;
		},
		get errorMessage() {
			return history.messages.findLast((message) => message.role === "assistant")?.errorMessage;
		},
	};
}

/** `session.agent`: a session as programs for pi-agent-core's Agent know it. */
export class SessionAgent {
	beforeToolCall: AgentHooks["beforeToolCall"];
	afterToolCall: AgentHooks["afterToolCall"];
	readonly history: History;
	readonly state: ReturnType<typeof stateOf>;
	readonly #session: Session;
	#watchHistory: (() => void) | undefined;
	#transform: AgentHooks["transformContext"];
	#watchContext: (() => void) | undefined;

	constructor(session: Session) {
		this.#session = session;
		this.history = new History(() => session.sessionManager.buildSessionContext().messages);
		this.state = stateOf(session, this.history);
	}

	get transformContext() {
		return this.#transform;
	}

	set transformContext(transform: AgentHooks["transformContext"]) {
		this.#transform = transform;
		if (transform) this.#watchContext?.();
	}

	subscribe = (listener: (event: AgentEvent) => void) => this.#session.subscribe(listener);
	prompt = (text: string) => this.#session.prompt(text, { expandPromptTemplates: false });
	abort = () => void this.#session.abort();
	hasQueuedMessages = () => this.#session.pendingMessageCount > 0;
	waitForIdle = () => this.#session.waitForIdle();

	/** Gives the model a list of messages that the program has changed, before any extension shapes it. */
	attachFirst(pi: ExtensionAPI): void {
		const said = () => this.history.messages.filter(({ role }) => role !== "system");
		this.#watchHistory = () => {
			this.#watchHistory = undefined;
			pi.on("context", () => (this.history.isChanged ? { messages: said() } : undefined));
		};
		pi.on("turn_start", () => void (this.history.isChanged && this.#watchHistory?.()));
	}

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
