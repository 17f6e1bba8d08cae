import { streamSimple } from "../pi-ai/stream.ts";
import { createInitialSystemMessage, getCurrentSystemMessage, getCurrentSystemPrompt } from "../pi-ai/transcript.ts";
import type { AgentEvent } from "../sdk/events.ts";
import type { AgentMessage, ImageContent } from "../types/messages.ts";
import { Run } from "./run.ts";
import type { AgentOptions, AgentState, AgentHooks as Hooks, QueueMode, StreamFn } from "./types.ts";

type Listener = (event: AgentEvent, signal: AbortSignal) => void | Promise<void>;

function initialState({
	systemPrompt,
	tools = [],
	messages = [],
	model,
	thinkingLevel = "off",
}: NonNullable<AgentOptions["initialState"]>): AgentState {
	const head = messages[0]?.role === "system" ? undefined : createInitialSystemMessage(systemPrompt, tools);
	return {
		get systemPrompt() {
			return getCurrentSystemPrompt(this.messages);
		},
		model,
		thinkingLevel,
		tools: [...tools],
		messages: head ? [head, ...messages] : [...messages],
		isStreaming: false,
		pendingToolCalls: new Set(),
	};
}

let defaultStreamFn: StreamFn = streamSimple;

/** Sets what answers the agents and loops that are given no `streamFn`. */
export function setDefaultStreamFn(streamFn: StreamFn = streamSimple): void {
	defaultStreamFn = streamFn;
}

/** Gives a class the hooks as properties, which a program may set at any time. */
const AgentHooks = Object as unknown as new () => Hooks;

/** A model with tools and a conversation, and nothing else of a session. Its loop is Go's. */
export class Agent extends AgentHooks {
	readonly state: AgentState;
	streamFunction: StreamFn;
	/** Tau always streams over HTTP, whatever this says. */
	transport = "auto";
	steeringMode: QueueMode;
	followUpMode: QueueMode;
	readonly #listeners = new Set<Listener>();
	readonly #steering: AgentMessage[] = [];
	readonly #followUps: AgentMessage[] = [];
	#active: { controller: AbortController; done: Promise<void> } | undefined;

	constructor({ initialState: state = {}, streamFn, steeringMode, followUpMode, ...hooks }: AgentOptions = {}) {
		super();
		Object.assign(this, hooks);
		this.state = initialState(state);
		this.streamFunction = streamFn ?? defaultStreamFn;
		this.steeringMode = steeringMode ?? "one-at-a-time";
		this.followUpMode = followUpMode ?? "one-at-a-time";
	}

	get signal(): AbortSignal | undefined {
		return this.#active?.controller.signal;
	}

	/** The run waits for a listener's promise. */
	subscribe(listener: Listener): () => void {
		this.#listeners.add(listener);
		return () => void this.#listeners.delete(listener);
	}

	steer = (message: AgentMessage) => void this.#steering.push(message);
	followUp = (message: AgentMessage) => void this.#followUps.push(message);
	clearSteeringQueue = () => void this.#steering.splice(0);
	clearFollowUpQueue = () => void this.#followUps.splice(0);
	clearAllQueues = () => void [this.clearSteeringQueue(), this.clearFollowUpQueue()];
	hasQueuedMessages = () => this.#steering.length + this.#followUps.length > 0;
	peekQueuedMessages = () => this.#due(true, "slice");
	abort = () => this.#active?.controller.abort();
	waitForIdle = () => this.#active?.done ?? Promise.resolve();

	/** Forgets the conversation, and keeps the prompt and the tools. */
	reset(): void {
		this.#assertIdle();
		const head = getCurrentSystemMessage(this.state.messages);
		Object.assign(this.state, { messages: head ? [head] : [], errorMessage: undefined });
		this.clearAllQueues();
	}

	async prompt(input: string | AgentMessage | AgentMessage[], images: ImageContent[] = []): Promise<void> {
		this.#assertIdle();
		const said: AgentMessage[] =
			typeof input === "string"
				? [{ role: "user", content: [{ type: "text", text: input }, ...images], timestamp: Date.now() }]
				: [input].flat();
		await this.#run([...said, ...this.#due(false)]);
	}

	/** Asks for the reply that the conversation is waiting for, or goes on with what is queued. */
	async continue(): Promise<void> {
		this.#assertIdle();
		const role = this.state.messages.findLast((message) => message.role !== "system")?.role;
		const queued = this.#due(role === "assistant");
		if (!role || (role === "assistant" && queued.length === 0)) throw new Error("There is nothing to continue from");
		await this.#run(queued);
	}

	#assertIdle(): void {
		if (this.#active) throw new Error("The agent is already running. Use steer or followUp, or wait for it.");
	}

	/** Returns the next steering messages or, at what would be the end of a run, the next follow-ups. */
	#due(atEnd: boolean, take: "splice" | "slice" = "splice"): AgentMessage[] {
		const [queue, mode] =
			this.#steering.length > 0 || !atEnd ? [this.#steering, this.steeringMode] : [this.#followUps, this.followUpMode];
		return queue[take](0, mode === "all" ? queue.length : 1);
	}

	async #run(prompts: AgentMessage[]): Promise<void> {
		const controller = new AbortController();
		const { promise: done, resolve } = Promise.withResolvers<void>();
		const emit = async (event: AgentEvent) => {
			for (const listener of [...this.#listeners]) await listener(event, controller.signal);
		};
		this.#active = { controller, done };
		Object.assign(this.state, { isStreaming: true, errorMessage: undefined });
		try {
			await new Run(this, controller.signal, emit, (atEnd) => this.#due(atEnd)).start(prompts);
		} finally {
			Object.assign(this.state, { isStreaming: false, streamingMessage: undefined, pendingToolCalls: new Set() });
			this.#active = undefined;
			resolve();
		}
	}
}
