// @earendil-works/pi-ai, and its /compat, /models and /oauth.

export { type Static, type TSchema, Type } from "../typebox/index.ts";
export type * from "../types/messages.ts";
export type * from "../types/models.ts";
export { AssistantMessageEventStream, createAssistantMessageEventStream, EventStream } from "./event-stream.ts";
export {
	parseJsonWithRepair,
	parseStreamingJson,
	parseToolCallArguments,
	repairJson,
	ToolCallArgumentsStream,
} from "./json.ts";
export {
	calculateCost,
	clampThinkingLevel,
	createProvider,
	getEnvApiKey,
	getModel,
	getModel as getBuiltinModel,
	getModels,
	getModels as getBuiltinModels,
	getProviders,
	getProviders as getBuiltinProviders,
	getSupportedThinkingLevels,
	hasApi,
	isContextOverflow,
	isRetryableAssistantError,
	modelsAreEqual,
	validateToolArguments,
	validateToolCall,
} from "./models.ts";
export { cleanupSessionResources, registerSessionResourceCleanup, uuidv7 } from "./resources.ts";
export { StringEnum } from "./schema.ts";
export {
	anthropicMessagesApi,
	azureOpenAIResponsesApi,
	bedrockConverseStreamApi,
	complete,
	completeSimple,
	getApiProvider,
	googleGenerativeAIApi,
	googleVertexApi,
	mistralConversationsApi,
	openAICodexResponsesApi,
	openAICompletionsApi,
	openAIResponsesApi,
	registerApiProvider,
	stream,
	streamSimple,
	streamSimpleAnthropic,
	streamSimpleGoogle,
	streamSimpleOpenAICodexResponses,
	streamSimpleOpenAICompletions,
	streamSimpleOpenAIResponses,
	unregisterApiProviders,
} from "./stream.ts";
export {
	collapseSystemMessages,
	contentText,
	createInitialSystemMessage,
	declarationsEqual,
	getCurrentSystemMessage,
	getCurrentSystemPrompt,
	getCurrentTools,
	getSystemMessageText,
	normalizeContext,
	toToolDeclaration,
} from "./transcript.ts";
