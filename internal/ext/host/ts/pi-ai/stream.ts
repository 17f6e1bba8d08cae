// Model calls outside a session. They take keys from their options or the environment;
// `ctx.modelRegistry` also knows the user's stored credentials and the providers of extensions.

import { direct } from "../host/ipc.ts";
import type { Api, Context, Model, ProviderStreams, SimpleStreamOptions } from "../types/models.ts";
import { request } from "./request.ts";
import { normalizeContext } from "./transcript.ts";

export type ApiProvider = ProviderStreams & { api: Api };

const registered = new Map<Api, ApiProvider & { sourceId?: string }>();

export function registerApiProvider(provider: ApiProvider, sourceId?: string): void {
	registered.set(provider.api, { ...provider, sourceId });
}

export function unregisterApiProviders(sourceId: string): void {
	for (const [api, provider] of registered) if (provider.sourceId === sourceId) registered.delete(api);
}

export function resetApiProviders(): void {
	registered.clear();
}

/** Has nothing to do: the built-in protocols are always there. */
export function registerBuiltInApiProviders(): void {}

export function getApiProviders(): ApiProvider[] {
	return [...new Set([...direct("ai.apis"), ...registered.keys()])].map(getApiProvider);
}

/** Returns what an extension registered for a protocol, or else Tau's own implementation of it. */
export function getApiProvider(api: Api): ApiProvider {
	return registered.get(api) ?? builtin(api);
}

export function stream(model: Model, context: Context, options?: SimpleStreamOptions) {
	return getApiProvider(model.api).stream(model, normalizeContext(context), options);
}

export function streamSimple(model: Model, context: Context, options?: SimpleStreamOptions) {
	return getApiProvider(model.api).streamSimple(model, normalizeContext(context), options);
}

export function complete(model: Model, context: Context, options?: SimpleStreamOptions) {
	return stream(model, context, options).result();
}

export function completeSimple(model: Model, context: Context, options?: SimpleStreamOptions) {
	return streamSimple(model, context, options).result();
}

function builtin(api: Api): ApiProvider {
	const send = (model: Model, context: Context, options?: SimpleStreamOptions) =>
		request("request.stream", { ...model, api }, context, options);
	return { api, stream: send, streamSimple: send };
}

export const anthropicMessagesApi = () => builtin("anthropic-messages");
export const openAICompletionsApi = () => builtin("openai-completions");
export const openAIResponsesApi = () => builtin("openai-responses");
export const openAICodexResponsesApi = () => builtin("openai-codex-responses");
export const azureOpenAIResponsesApi = () => builtin("azure-openai-responses");
export const googleGenerativeAIApi = () => builtin("google-generative-ai");
export const googleVertexApi = () => builtin("google-vertex");
export const mistralConversationsApi = () => builtin("mistral-conversations");
export const bedrockConverseStreamApi = () => builtin("bedrock-converse-stream");

export const streamSimpleAnthropic = anthropicMessagesApi().stream;
export const streamSimpleOpenAICompletions = openAICompletionsApi().stream;
export const streamSimpleOpenAIResponses = openAIResponsesApi().stream;
export const streamSimpleOpenAICodexResponses = openAICodexResponsesApi().stream;
export const streamSimpleGoogle = googleGenerativeAIApi().stream;
export const streamSimpleGoogleVertex = googleVertexApi().stream;
export const streamSimpleAzureOpenAIResponses = azureOpenAIResponsesApi().stream;
export const streamSimpleMistral = mistralConversationsApi().stream;
