import { applyStep, type WireStep } from "../pi-ai/steps.ts";
import type { AssistantMessage } from "../types/messages.ts";

/** An event of an agent or a session, with the members that docs/rpc.md gives for its type. */
export interface AgentEvent {
	type: string;
	[member: string]: unknown;
}

/** Returns a function that gives each `message_update` from Go the whole reply so far. */
export function eventDecoder(): (event: AgentEvent) => AgentEvent {
	let message: AssistantMessage | undefined;
	return (event) => {
		if (event.type !== "message_update") return event;
		const step = applyStep(message, event.step as WireStep);
		message = step.reply;
		return { type: event.type, message, assistantMessageEvent: step.event };
	};
}
