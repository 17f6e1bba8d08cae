import { direct } from "../host/ipc.ts";
import type { AssistantMessage, Tool, ToolCall, Usage } from "../types/messages.ts";
import type { Api, Model, Provider, ProviderStreams, RefreshModelsContext, ThinkingLevel } from "../types/models.ts";

/** Looks in the built-in list only. `ctx.modelRegistry.find` also knows the user's models. */
export function getModel(provider: string, id: string): Model | undefined {
	return direct("ai.model", { provider, id }) ?? undefined;
}

export function getModels(provider: string): Model[] {
	return direct("ai.models", provider);
}

export function getProviders(): string[] {
	return direct("ai.providers");
}

export function getEnvApiKey(provider: string): string | undefined {
	return process.env[direct("ai.keyVariable", provider)] || undefined;
}

export function hasApi<TApi extends Api>(model: Model, api: TApi): model is Model<TApi> {
	return model.api === api;
}

export function modelsAreEqual(a: Model | null | undefined, b: Model | null | undefined): boolean {
	return !!a && !!b && a.id === b.id && a.provider === b.provider;
}

/** Also stores the cost in `usage`. */
export function calculateCost(model: Model, usage: Usage): Usage["cost"] {
	usage.cost = direct("ai.cost", { prices: model.cost, usage });
	return usage.cost;
}

export function getSupportedThinkingLevels(model: Model): ThinkingLevel[] {
	return direct("ai.thinkingLevels", model);
}

export function clampThinkingLevel(model: Model, level: ThinkingLevel): ThinkingLevel {
	return direct("ai.clampThinking", { model, level });
}

export function isContextOverflow(reply: AssistantMessage, contextWindow?: number): boolean {
	return direct("ai.isOverflow", { reply, contextWindow });
}

export function isRetryableAssistantError(reply: AssistantMessage): boolean {
	return direct("ai.isTransient", reply);
}

/** Returns the arguments with their types mended, or throws what is wrong with them. */
export function validateToolArguments(tool: Tool, call: ToolCall): unknown {
	return direct("ai.validate", { schema: tool.parameters, arguments: call.arguments });
}

export function validateToolCall(tools: Tool[], call: ToolCall): unknown {
	const tool = tools.find(({ name }) => name === call.name);
	if (!tool) throw new Error(`There is no tool named ${call.name}`);
	return validateToolArguments(tool, call);
}

export interface CreateProviderOptions extends Pick<Provider, "id" | "baseUrl" | "headers" | "auth"> {
	name?: string;
	models: readonly Model[];
	fetchModels?(context: RefreshModelsContext): Promise<readonly Model[]>;
	/** One implementation, or one for each protocol. */
	api: ProviderStreams | Record<Api, ProviderStreams>;
}

export function createProvider({ api, models, fetchModels, ...provider }: CreateProviderOptions): Provider {
	let fetched: readonly Model[] = [];
	function streamsOf(model: Model): ProviderStreams {
		const streams = typeof api.stream === "function" ? api : (api as Record<Api, ProviderStreams>)[model.api];
		if (!streams) throw new Error(`The provider ${provider.id} does not speak ${model.api}`);
		return streams as ProviderStreams;
	}
	return {
		...provider,
		name: provider.name ?? provider.id,
		getModels: () => [...models.filter(({ id }) => !fetched.some((model) => model.id === id)), ...fetched],
		async refreshModels(context) {
			fetched = (await fetchModels?.(context)) ?? [];
		},
		stream: (model, context, options) => streamsOf(model).stream(model, context, options),
		streamSimple: (model, context, options) => streamsOf(model).streamSimple(model, context, options),
	};
}

export function getModelType(model: { type?: string }): string {
	return model.type ?? "chat";
}

export function isModelType(model: { type?: string }, type: string): boolean {
	return getModelType(model) === type;
}

/** Lists the image and decision models, of which Tau has none. */
export function noModels(): never[] {
	return [];
}
