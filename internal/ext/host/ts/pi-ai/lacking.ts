// What Pi's pi-ai exports and Tau does not have.

import { lacking, lackingValue } from "../host/lacking.ts";

const chatOnly = "Tau has chat models only.";
const useRegistry = "Use ctx.modelRegistry or ModelRuntime.";

// Image and decision models
export const generateChatImagesOpenRouter = lacking("generateChatImagesOpenRouter", chatOnly);
export const generateImages = lacking("generateImages", chatOnly);
export const generateImagesOpenRouter = lacking("generateImagesOpenRouter", chatOnly);
export const getBuiltinClassifierModel = lacking("getBuiltinClassifierModel", chatOnly);
export const getBuiltinImageModel = lacking("getBuiltinImageModel", chatOnly);
export const getImageModel = lacking("getImageModel", chatOnly);
export const getClassifierApiProvider = lacking("getClassifierApiProvider", chatOnly);
export const getImagesApiProvider = lacking("getImagesApiProvider", chatOnly);
export const registerBuiltInClassifierApiProviders = lacking("registerBuiltInClassifierApiProviders", chatOnly);
export const registerBuiltInImagesApiProviders = lacking("registerBuiltInImagesApiProviders", chatOnly);
export const registerClassifierApiProvider = lacking("registerClassifierApiProvider", chatOnly);
export const registerImagesApiProvider = lacking("registerImagesApiProvider", chatOnly);

// Providers and protocols that Tau does not speak, or speaks only in Go
export const googleAiUltraProvider = lacking("googleAiUltraProvider", useRegistry);
export const googleInteractionsApi = lacking("googleInteractionsApi", useRegistry);
export const piMessagesApi = lacking("piMessagesApi", useRegistry);
export const radiusProvider = lacking("radiusProvider", useRegistry);
export const setBedrockProviderLoader = lacking("setBedrockProviderLoader", useRegistry);
export const setBedrockProviderModule = lacking("setBedrockProviderModule", useRegistry);
export const getBuiltinModelDataGeneratedAt = lacking("getBuiltinModelDataGeneratedAt", useRegistry);
export const InMemoryModelsStore = lacking("InMemoryModelsStore", useRegistry);

// How Pi names itself to providers, and its telemetry
export const AI_TELEMETRY_SCHEMA = lackingValue("AI_TELEMETRY_SCHEMA");
export const PI_ATTRIBUTION = lackingValue("PI_ATTRIBUTION");
export const formatUserAgent = lacking("formatUserAgent");
export const getAttributionHeaders = lacking("getAttributionHeaders");
export const getClientVersion = lacking("getClientVersion");
export const getIdentityHeaders = lacking("getIdentityHeaders");
export const getOpenCodeSessionHeaders = lacking("getOpenCodeSessionHeaders");
export const mergeClientIdentity = lacking("mergeClientIdentity");
export const withClientIdentity = lacking("withClientIdentity");

// The inner parts of Pi's cache warming, providers and parser
export const CACHE_WARMING_IDLE_CONTINUATION_PROBABILITY = lackingValue("CACHE_WARMING_IDLE_CONTINUATION_PROBABILITY");
export const CACHE_WARMING_MAX_AGE_MS = lackingValue("CACHE_WARMING_MAX_AGE_MS");
export const CACHE_WARMING_MAX_IDLE_AGE_MS = lackingValue("CACHE_WARMING_MAX_IDLE_AGE_MS");
export const CACHE_WARMING_MINIMUM_EXPECTED_SAVINGS = lackingValue("CACHE_WARMING_MINIMUM_EXPECTED_SAVINGS");
export const evaluateCacheWarming = lacking("evaluateCacheWarming");
export const getCacheWarmingDelayMs = lacking("getCacheWarmingDelayMs");
export const getCacheWarmingRequestOptions = lacking("getCacheWarmingRequestOptions");
export const getPromptCacheTtlMs = lacking("getPromptCacheTtlMs");
export const isCacheWarmingReplayable = lacking("isCacheWarmingReplayable");
export const getOverflowPatterns = lacking("getOverflowPatterns");
export const renderSystemMessageUpdate = lacking("renderSystemMessageUpdate");
export const resolveTranscriptTools = lacking("resolveTranscriptTools");
export const StreamingJsonParser = lacking("StreamingJsonParser");
