import { applyStep, type WireStep } from "../pi-ai/steps.ts";
import type { EventOf } from "../types/events.ts";
import type { AssistantMessage } from "../types/messages.ts";
import type { Runner } from "./runner.ts";

const replies = new WeakMap<Runner, AssistantMessage>();

/** Go sends a growing reply as steps. This gives a `message_update` the whole reply that handlers expect. */
export function complete(runner: Runner, event: EventOf<"message_update">): void {
	const { reply, event: step } = applyStep(replies.get(runner), event.assistantMessageEvent as unknown as WireStep);
	replies.set(runner, reply);
	event.message = reply;
	event.assistantMessageEvent = step;
}
