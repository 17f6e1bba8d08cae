// A provider with scripted replies, for tests.

import type { AssistantMessage, AssistantMessageEvent, JsonObject, ToolCall } from "../types/messages.ts";
import type { Model, Provider, SimpleStreamOptions, TranscriptContext } from "../types/models.ts";
import { lazyStream } from "./lazy.ts";
import { emptyReply } from "./request.ts";
import { uuidv7 } from "./resources.ts";
import { registerApiProvider, unregisterApiProviders } from "./stream.ts";

type Block = AssistantMessage["content"][number];

type Script =
	| AssistantMessage
	| ((
			context: TranscriptContext,
			options: SimpleStreamOptions | undefined,
			state: { callCount: number },
			model: Model,
	  ) => AssistantMessage | Promise<AssistantMessage>);

interface FauxOptions {
	api?: string;
	provider?: string;
	models?: (Partial<Model> & { id: string })[];
}

export const fauxText = (text: string): Block => ({ type: "text", text });
export const fauxThinking = (thinking: string): Block => ({ type: "thinking", thinking });

export function fauxToolCall(name: string, args: JsonObject, { id = `tool:${uuidv7()}` } = {}): ToolCall {
	return { type: "toolCall", id, name, arguments: args };
}

export function fauxAssistantMessage(
	content: string | Block | Block[],
	options?: Partial<AssistantMessage>,
): AssistantMessage {
	const blocks = typeof content === "string" ? [fauxText(content)] : [content].flat();
	return { ...emptyReply({ api: "faux", provider: "faux", id: "faux-1" }), content: blocks, ...options };
}

/** Streams each block as one delta. */
async function* eventsOf(reply: AssistantMessage): AsyncGenerator<AssistantMessageEvent> {
	const upTo = (count: number) => ({ ...reply, content: reply.content.slice(0, count) });
	yield { type: "start", partial: upTo(0) };
	for (const [contentIndex, block] of reply.content.entries()) {
		const at = { contentIndex, partial: upTo(contentIndex + 1) };
		if (block.type === "toolCall") {
			yield { type: "toolcall_start", ...at };
			yield { type: "toolcall_delta", ...at, delta: JSON.stringify(block.arguments) };
			yield { type: "toolcall_end", ...at, toolCall: block };
		} else {
			const content = block.type === "text" ? block.text : block.thinking;
			yield { type: `${block.type}_start`, ...at };
			yield { type: `${block.type}_delta`, ...at, delta: content };
			yield { type: `${block.type}_end`, ...at, content };
		}
	}
	const reason = reply.stopReason;
	const failed = reason === "error" || reason === "aborted";
	yield (
		failed ? { type: "error", reason, error: reply } : { type: "done", reason, message: reply }
	) as AssistantMessageEvent;
}

export function createFauxCore({ api = `faux:${uuidv7()}`, provider = "faux", ...options }: FauxOptions = {}) {
	const models: Model[] = (options.models ?? [{ id: "faux-1" }]).map((given) => ({
		...{ name: given.id, api, provider, baseUrl: "http://localhost:0", reasoning: false, input: ["text", "image"] },
		...{ cost: { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 }, contextWindow: 128_000, maxTokens: 16_384 },
		...given,
	}));
	const state = { callCount: 0 };
	const pending: Script[] = [];
	const stream = (model: Model, context: TranscriptContext, settings?: SimpleStreamOptions) =>
		lazyStream(model, async () => {
			const script = pending.shift();
			state.callCount++;
			if (!script) throw new Error("The faux provider has no reply left");
			const reply = typeof script === "function" ? await script(context, settings, state, model) : script;
			const stopReason = settings?.signal?.aborted ? "aborted" : reply.stopReason;
			return eventsOf({ ...reply, api, provider, model: model.id, stopReason });
		});
	return {
		...{ api, provider, models, state, stream, streamSimple: stream },
		getModel: (id?: string) => models.find((model) => model.id === (id ?? model.id)),
		setResponses: (scripts: Script[]) => void pending.splice(0, pending.length, ...scripts),
		appendResponses: (scripts: Script[]) => void pending.push(...scripts),
		getPendingResponseCount: () => pending.length,
	};
}

export function fauxProvider(options?: FauxOptions) {
	const { provider: id, stream, streamSimple, ...handle } = createFauxCore(options);
	const auth = { apiKey: { name: id, resolve: async () => ({ auth: {} }) } };
	const provider: Provider = { id, name: id, auth, getModels: () => handle.models, stream, streamSimple };
	return { ...handle, provider };
}

/** Makes `stream` and `complete` answer the faux models. */
export function registerFauxProvider(options?: FauxOptions) {
	const { stream, streamSimple, ...handle } = createFauxCore(options);
	const source = uuidv7();
	registerApiProvider({ api: handle.api, stream, streamSimple }, source);
	return { ...handle, unregister: () => unregisterApiProviders(source) };
}
