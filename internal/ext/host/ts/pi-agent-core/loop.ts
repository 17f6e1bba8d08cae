// The loop of an Agent as functions, for programs that keep the conversation themselves.

import { EventStream } from "../pi-ai/event-stream.ts";
import type { AgentEvent } from "../sdk/events.ts";
import type { AgentMessage } from "../types/messages.ts";
import type { Model, SimpleStreamOptions } from "../types/models.ts";
import { Agent } from "./agent.ts";
import { Run } from "./run.ts";
import type { AgentContext, AgentHooks, StreamFn } from "./types.ts";

export interface AgentLoopConfig extends Omit<AgentHooks, "prepareNextTurn">, SimpleStreamOptions {
	model: Model;
	prepareNextTurn?: AgentHooks["prepareNextTurnWithContext"];
	getSteeringMessages?(): Promise<AgentMessage[]>;
	getFollowUpMessages?(): Promise<AgentMessage[]>;
}

type Sink = (event: AgentEvent) => void | Promise<void>;
type Rest = [signal?: AbortSignal, streamFn?: StreamFn];

/** Returns the messages that the run added. The context stays as it is. */
export async function runAgentLoop(
	prompts: AgentMessage[],
	context: AgentContext,
	config: AgentLoopConfig,
	emit: Sink,
	...[signal = new AbortController().signal, streamFn]: Rest
): Promise<AgentMessage[]> {
	const { model, prepareNextTurn, getSteeringMessages, getFollowUpMessages, ...rest } = config;
	const initialState = { ...context, model, thinkingLevel: config.reasoning };
	const agent = new Agent({ ...rest, initialState, streamFn, prepareNextTurnWithContext: prepareNextTurn });
	if (context.messages[0]?.role !== "system") agent.state.messages = normalized(context);
	const send = agent.streamFunction;
	agent.streamFunction = (to, messages, options) =>
		send(to, messages, { ...rest, ...options, apiKey: options?.apiKey ?? config.apiKey });
	const queued = async (atEnd: boolean) => {
		const steering = (await getSteeringMessages?.()) ?? [];
		return steering.length === 0 && atEnd ? ((await getFollowUpMessages?.()) ?? []) : steering;
	};
	const known = agent.state.messages.length;
	await new Run(agent, signal, async (event) => emit(event), queued).start([...prompts, ...(await queued(false))]);
	return agent.state.messages.slice(known);
}

/** Programs for earlier releases of Pi give the prompt beside the messages. */
function normalized({ systemPrompt, messages }: AgentContext & { systemPrompt?: string }): AgentMessage[] {
	return systemPrompt ? [{ role: "system", content: systemPrompt, timestamp: 0 }, ...messages] : [...messages];
}

export async function runAgentLoopContinue(context: AgentContext, config: AgentLoopConfig, emit: Sink, ...rest: Rest) {
	const role = context.messages.findLast((message) => message.role !== "system")?.role;
	if (!role || role === "assistant") throw new Error("There is nothing to continue from");
	return runAgentLoop([], context, config, emit, ...rest);
}

/** A stream has no way to fail, so a hook's error ends it and is then thrown as an unhandled rejection. */
function streamed(run: (emit: Sink) => Promise<AgentMessage[]>): EventStream<AgentEvent, AgentMessage[]> {
	const events = new EventStream<AgentEvent, AgentMessage[]>(
		() => false,
		() => [],
	);
	void run((event) => events.push(event))
		.then((added) => events.end(added))
		.finally(() => events.end([]));
	return events;
}

export function agentLoop(prompts: AgentMessage[], context: AgentContext, config: AgentLoopConfig, ...rest: Rest) {
	return streamed((emit) => runAgentLoop(prompts, context, config, emit, ...rest));
}

export function agentLoopContinue(context: AgentContext, config: AgentLoopConfig, ...rest: Rest) {
	return streamed((emit) => runAgentLoopContinue(context, config, emit, ...rest));
}
