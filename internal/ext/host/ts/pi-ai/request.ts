// Requests that Go's providers carry out.

import { call, describeError, lend } from "../host/ipc.ts";
import type { AssistantMessage } from "../types/messages.ts";
import type { Context, Model, SimpleStreamOptions } from "../types/models.ts";
import { AssistantMessageEventStream } from "./event-stream.ts";
import { applyStep, type WireStep } from "./steps.ts";
import { normalizeContext } from "./transcript.ts";

/** Streams a reply through a Go method. Every failure is the stream's last event. */
export function request(
	method: "request.stream" | "<models>.stream",
	model: Model,
	context: Context,
	options: SimpleStreamOptions = {},
) {
	const { signal, fetch, onPayload, onResponse, onProviderStreamEvent, ...settings } = options;
	const stream = new AssistantMessageEventStream();
	let reply: AssistantMessage | undefined;
	const observer = {
		...(fetch && (require("./fetch.ts") as typeof import("./fetch.ts")).fetchMethods(fetch)),
		step(step: WireStep) {
			const next = applyStep(reply, step);
			reply = next.reply;
			stream.push(next.event);
		},
		payload: async (payload: unknown) => (await onPayload?.(payload, model)) ?? payload,
		response: (response: { status: number; headers: Record<string, string> }) => onResponse?.(response, model),
		data: (data: unknown) => onProviderStreamEvent?.(data, model),
	};
	const wants = { payload: !!onPayload, response: !!onResponse, data: !!onProviderStreamEvent, fetch: !!fetch };
	const send = (name: string) =>
		call(
			method,
			{ model, messages: normalizeContext(context).messages, options: settings, observer: name, wants },
			signal,
		);
	lend(observer, send).catch((error) =>
		stream.push({ type: "error", reason: "error", error: failedReply(model, error) }),
	);
	return stream;
}

export function failedReply(model: Model | undefined, error: unknown): AssistantMessage {
	return { ...emptyReply(model), stopReason: "error", errorMessage: describeError(error).message };
}

export function emptyReply(model: Pick<Model, "api" | "provider" | "id"> | undefined): AssistantMessage {
	const none = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };
	return {
		role: "assistant",
		content: [],
		api: model?.api ?? "",
		provider: model?.provider ?? "",
		model: model?.id ?? "",
		usage: { ...none, totalTokens: 0, cost: { ...none, total: 0 } },
		stopReason: "stop",
		timestamp: Date.now(),
	};
}
