// Models, requests to them, and the providers that extensions register.

import type { AssistantMessageEventStream } from "../pi-ai/event-stream.ts";
import type { AssistantMessage, Message, TokenCounts, Tool } from "./messages.ts";

/** A wire protocol, such as "anthropic-messages" or "openai-completions". */
export type Api = string;
export type ThinkingLevel = "off" | "minimal" | "low" | "medium" | "high" | "xhigh" | "max";

export interface Model<TApi extends Api = Api> {
	id: string;
	name: string;
	api: TApi;
	provider: string;
	baseUrl: string;
	reasoning: boolean;
	input: ("text" | "image")[];
	/** US dollars for a million tokens. */
	cost: TokenCounts;
	contextWindow: number;
	maxTokens: number;
	thinkingLevelMap?: Partial<Record<ThinkingLevel, string | null>>;
	headers?: Record<string, string>;
	compat?: Record<string, unknown>;
}

export interface ScopedModel {
	model: Model;
	thinkingLevel?: ThinkingLevel;
}

export interface Context {
	systemPrompt?: string;
	messages: Message[];
	tools?: Tool[];
}

/** A context whose prompt and tools are in its system messages. */
export interface TranscriptContext {
	messages: Message[];
}

/** `null` removes a header. */
export type ProviderHeaders = Record<string, string | null>;

export interface SimpleStreamOptions {
	signal?: AbortSignal;
	apiKey?: string;
	headers?: ProviderHeaders;
	env?: Record<string, string>;
	reasoning?: ThinkingLevel;
	/** The name of `reasoning` in the options of OpenAI's protocols. */
	reasoningEffort?: ThinkingLevel;
	thinkingBudgets?: Partial<Record<ThinkingLevel, number>>;
	maxTokens?: number;
	temperature?: number;
	sessionId?: string;
	cacheRetention?: "none" | "short" | "long";
	/** Sends the HTTP request in place of Tau's own client. */
	fetch?: typeof fetch;
	/** May return a body to send instead. */
	onPayload?(payload: unknown, model: Model): unknown;
	onResponse?(response: { status: number; headers: Record<string, string> }, model: Model): void | Promise<void>;
	onProviderStreamEvent?(data: unknown, model: Model): void | Promise<void>;
}

export type StreamOptions = SimpleStreamOptions;

export type StreamFunction = (
	model: Model,
	context: TranscriptContext,
	options?: SimpleStreamOptions,
) => AssistantMessageEventStream;

export interface ProviderStreams {
	stream: StreamFunction;
	streamSimple: StreamFunction;
}

export interface OAuthCredentials {
	refresh: string;
	access: string;
	/** Unix milliseconds. */
	expires: number;
	[key: string]: unknown;
}

export interface ApiKeyCredential {
	type: "api_key";
	key?: string;
	env?: Record<string, string>;
}

export type Credential = ApiKeyCredential | (OAuthCredentials & { type: "oauth" });

export interface OAuthLoginCallbacks {
	onAuth(info: { url: string; instructions?: string }): void;
	onDeviceCode(info: { userCode: string; verificationUri: string }): void;
	onPrompt(prompt: { message: string; placeholder?: string }): Promise<string>;
	onSelect(prompt: { message: string; options: readonly { id: string; label: string }[] }): Promise<string | undefined>;
	onProgress(message: string): void;
	onManualCodeInput(): Promise<string>;
	signal: AbortSignal;
}

export type ProviderModelConfig = Pick<Model, "id"> & Partial<Omit<Model, "provider">>;

export interface RefreshModelsContext {
	signal: AbortSignal;
	allowNetwork: boolean;
	credential?: Credential;
	publish(publication: { update?(): void }): Promise<boolean>;
}

/** A provider as in models.json, with code where data is not enough. */
export interface ProviderConfig {
	name?: string;
	baseUrl?: string;
	/** A key, `$VARIABLE` or `!command`. */
	apiKey?: string;
	api?: Api;
	headers?: Record<string, string>;
	/** Sends the key as `Authorization: Bearer`. */
	authHeader?: boolean;
	/** Replaces the provider's models. */
	models?: readonly ProviderModelConfig[];
	/** Speaks a protocol that Tau does not. */
	streamSimple?: StreamFunction;
	refreshModels?(context: RefreshModelsContext): Promise<readonly ProviderModelConfig[]>;
	/** Adds the provider to /login. */
	oauth?: {
		name: string;
		login(callbacks: OAuthLoginCallbacks): Promise<OAuthCredentials>;
		refreshToken(credentials: OAuthCredentials, signal: AbortSignal): Promise<OAuthCredentials>;
		getApiKey(credentials: OAuthCredentials): string | Promise<string>;
	};
}

export interface ModelAuth {
	apiKey?: string;
	headers?: ProviderHeaders;
	baseUrl?: string;
}

export interface AuthResult {
	auth: ModelAuth;
	env?: Record<string, string>;
	source?: string;
}

export type AuthPrompt =
	| { type: "text" | "secret" | "manual_code"; message: string; placeholder?: string }
	| { type: "select"; message: string; options: readonly { id: string; label: string }[] };

export type AuthEvent =
	| { type: "info" | "progress"; message: string }
	| { type: "auth_url"; url: string; instructions?: string }
	| { type: "device_code"; userCode: string; verificationUri: string };

export interface AuthInteraction {
	signal: AbortSignal;
	prompt(prompt: AuthPrompt): Promise<string>;
	notify(event: AuthEvent): void;
}

export interface AuthContext {
	env(name: string): Promise<string | undefined>;
	fileExists(path: string): Promise<boolean>;
}

export interface ProviderAuth {
	apiKey?: {
		name: string;
		resolve(input: {
			ctx: AuthContext;
			credential?: ApiKeyCredential;
			signal: AbortSignal;
		}): Promise<AuthResult | undefined>;
	};
	oauth?: {
		name: string;
		login(interaction: AuthInteraction): Promise<OAuthCredentials>;
		refresh(credential: OAuthCredentials, signal: AbortSignal): Promise<OAuthCredentials>;
		toAuth(credential: OAuthCredentials): Promise<ModelAuth>;
	};
}

/** A provider written wholly in code; see `createProvider`. */
export interface Provider extends ProviderStreams {
	readonly id: string;
	readonly name: string;
	readonly baseUrl?: string;
	readonly headers?: Record<string, string>;
	readonly auth: ProviderAuth;
	getModels(): readonly Model[];
	refreshModels?(context: RefreshModelsContext): Promise<void>;
}

export interface ModelRoute<TState = unknown> extends ScopedModel {
	/** Stored on the session's branch, and passed to the next request. */
	state?: TState;
}

export interface ModelRouteRequest<TState = unknown> {
	model: Model;
	thinkingLevel: ThinkingLevel;
	reason: "user" | "continuation" | "retry" | "direct";
	/** Who gave the latest reply. */
	previous?: ScopedModel;
	/** The request that is being tried again. */
	failed?: ScopedModel & { message: AssistantMessage };
	state?: TState;
	messages: readonly Message[];
	signal?: AbortSignal;
}

/** A name in the model list that picks a real model for each request. */
export interface VirtualModel {
	provider: string;
	id: string;
	name: string;
	thinkingLevels?: readonly ThinkingLevel[];
	contextWindow?: number;
	maxTokens?: number;
	input?: ("text" | "image")[];
}
