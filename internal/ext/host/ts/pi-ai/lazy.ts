import type { AssistantMessageEvent } from "../types/messages.ts";
import type { Model, ProviderStreams } from "../types/models.ts";
import { AssistantMessageEventStream } from "./event-stream.ts";
import { failedReply } from "./request.ts";

/** Returns a stream at once, and fills it when `setup` has given its source. A failure is its last event. */
export function lazyStream(
	model: Model,
	setup: () => Promise<AsyncIterable<AssistantMessageEvent>>,
): AssistantMessageEventStream {
	const stream = new AssistantMessageEventStream();
	const forward = async () => {
		for await (const event of await setup()) stream.push(event);
		throw new Error("The provider's stream ended without a result"); // A stream that has its result ignores this.
	};
	forward().catch((error) => stream.push({ type: "error", reason: "error", error: failedReply(model, error) }));
	return stream;
}

/** Loads a protocol at its first request. */
export function lazyApi(load: () => Promise<ProviderStreams>): ProviderStreams {
	return {
		stream: (model, ...rest) => lazyStream(model, async () => (await load()).stream(model, ...rest)),
		streamSimple: (model, ...rest) => lazyStream(model, async () => (await load()).streamSimple(model, ...rest)),
	};
}
