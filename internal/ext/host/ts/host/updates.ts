// Go sends a growing reply as batches of steps; see ../../updates.go.

import { applyStep, type WireStep } from "../pi-ai/steps.ts";
import type { EventOf } from "../types/events.ts";
import type { AssistantMessage, AssistantMessageEvent } from "../types/messages.ts";
import type { ExtensionSet } from "./extension-set.ts";

export interface UpdateBatch {
	runs: { step: WireStep; more: string[] }[];
}

const replies = new WeakMap<ExtensionSet, AssistantMessage>();

type Delta = Extract<AssistantMessageEvent, { delta: string }>;

/**
 * Yields the events of a batch, each with the whole reply so far, as handlers expect. Within a run
 * the reply grows in place, as Pi's does; a copy for each delta would cost more than most handlers.
 */
export function* updatesIn(loaded: ExtensionSet, { runs }: UpdateBatch): Generator<EventOf<"message_update">> {
	for (const { step, more } of runs) {
		const { reply: message, event } = applyStep(replies.get(loaded), step);
		replies.set(loaded, message);
		yield { type: "message_update", message, assistantMessageEvent: event };
		const { type, contentIndex } = event as Delta;
		const block = message.content[contentIndex];
		for (const delta of more) {
			if (block?.type === "text") block.text += delta;
			else if (block?.type === "thinking") block.thinking += delta;
			yield { type: "message_update", message, assistantMessageEvent: { type, contentIndex, delta, partial: message } };
		}
	}
}
