import { applyStep, type WireStep } from "../pi-ai/steps.ts";
import type { EventOf } from "../types/events.ts";
import type { AssistantMessage } from "../types/messages.ts";
import type { ExtensionSet } from "./extension-set.ts";

const replies = new WeakMap<ExtensionSet, AssistantMessage>();

/** Go sends a growing reply as steps. This gives a `message_update` the whole reply that handlers expect. */
export function complete(loaded: ExtensionSet, event: EventOf<"message_update">): void {
	const { reply, event: step } = applyStep(replies.get(loaded), event.assistantMessageEvent as unknown as WireStep);
	replies.set(loaded, reply);
	event.message = reply;
	event.assistantMessageEvent = step;
}
