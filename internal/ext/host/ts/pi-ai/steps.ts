// A streamed reply crosses the pipe as steps, so that its cost stays linear. See ../../piapi/steps.go.

import type { AssistantMessage, AssistantMessageEvent } from "../types/messages.ts";
import { replyOf } from "./event-stream.ts";

/** An event whose `partial` is missing if it is the last one plus the delta. */
export interface WireStep {
	event: AssistantMessageEvent;
	partial?: AssistantMessage;
}

export function applyStep(last: AssistantMessage | undefined, { event, partial }: WireStep) {
	if (event.type !== "done" && event.type !== "error") event.partial = partial ?? grown(last, event);
	return { event, reply: replyOf(event) };
}

function grown(last: AssistantMessage | undefined, event: AssistantMessageEvent): AssistantMessage {
	if (!last || !("delta" in event)) throw new Error("a streamed reply has lost its start");
	const content = last.content.map((block, index) => {
		if (index !== event.contentIndex || block.type === "toolCall") return block;
		return block.type === "text"
			? { ...block, text: block.text + event.delta }
			: { ...block, thinking: block.thinking + event.delta };
	});
	return { ...last, content };
}

/** The step that Go needs of an extension's event. The provider may have changed `partial` since, so only its block is taken. */
export function toStep(event: AssistantMessageEvent): object {
	if (event.type === "done" || event.type === "error") return { type: event.type, reply: replyOf(event) };
	if (event.type === "start") return { type: event.type };
	const { type, contentIndex, partial } = event;
	return "delta" in event
		? { type, contentIndex, delta: event.delta }
		: { type, contentIndex, block: partial.content[contentIndex] };
}
