import { ask, call } from "../host/ipc.ts";
import type { Runner } from "../host/runner.ts";
import { request } from "../pi-ai/request.ts";
import type {
	AuthResult,
	Context,
	Model,
	ModelAuth,
	Provider,
	ProviderConfig,
	SimpleStreamOptions,
} from "../types/models.ts";
import type { Providers, RoutedModel } from "./providers.ts";

export type ResolvedRequestAuth = ({ ok: true } & ModelAuth & Pick<AuthResult, "env">) | { ok: false; error: string };

interface Status {
	configured: boolean;
	source: string;
	label: string;
	oauth: boolean;
	name: string;
}

/** The user's models and credentials, with the providers that extensions have registered. */
export class ModelRegistry {
	/** The name of the Go object; see ../../piapi/models.go. */
	readonly handle: string;
	readonly #runner: Runner | undefined;
	#providers: Providers | undefined;

	/** Without a runner, nothing can be registered. */
	constructor(handle: string, runner?: Runner) {
		this.handle = handle;
		this.#runner = runner;
	}

	getAll = () => ask<Model[]>(`${this.handle}.all`);
	/** Returns the models whose providers have credentials. */
	getAvailable = () => ask<Model[]>(`${this.handle}.available`);
	find = (provider: string, id: string) => ask<Model | null>(`${this.handle}.find`, { provider, id }) ?? undefined;
	getError = (): string | undefined => undefined;

	// Tau has chat models only.
	findOfType = (type: string, provider: string, id: string) => (type === "chat" ? this.find(provider, id) : undefined);
	getModelOfType = this.findOfType;
	getModelsOfType = (type: string, provider?: string) => ofType(this.getAll(), type, provider);
	getAvailableOfType = async (type: string, provider?: string) => ofType(this.getAvailable(), type, provider);
	classify = () => Promise.reject(new Error("Tau has no classifier models"));
	generateImages = () => Promise.reject(new Error("Tau has no image models"));

	/** Returns a provider that an extension wrote in code, or else a view of one with models. It has no `auth`. */
	getProvider(id: string): Omit<Provider, "auth"> | undefined {
		const getModels = () => this.getModelsOfType("chat", id);
		const [{ baseUrl } = {}] = getModels();
		const { stream, streamSimple } = this;
		const view = { id, name: this.getProviderDisplayName(id), baseUrl, getModels, stream, streamSimple };
		return this.getRegisteredNativeProvider(id) ?? (baseUrl === undefined ? undefined : view);
	}

	getProviderAuthStatus = (provider: string) => ask<Status>(`${this.handle}.status`, provider);
	getProviderDisplayName = (provider: string) => this.getProviderAuthStatus(provider).name || provider;
	hasConfiguredAuth = (model: Model) => this.getProviderAuthStatus(model.provider).configured;
	isUsingOAuth = (model: Model) => this.getProviderAuthStatus(model.provider).oauth;

	getApiKeyAndHeaders = (model: Pick<Model, "provider">): Promise<ResolvedRequestAuth> =>
		call<ModelAuth>(`${this.handle}.grant`, model).then(
			(grant) => ({ ok: true, ...grant }),
			(error: Error) => ({ ok: false, error: error.message }),
		);

	getProviderAuth = async (provider: string): Promise<AuthResult | undefined> => {
		const grant = await this.getApiKeyAndHeaders({ provider });
		return grant.ok
			? { auth: { apiKey: grant.apiKey, headers: grant.headers, baseUrl: grant.baseUrl }, env: grant.env }
			: undefined;
	};

	getApiKeyForProvider = async (provider: string) => (await this.getProviderAuth(provider))?.auth.apiKey;
	getApiKey = (model: Model) => this.getApiKeyForProvider(model.provider);

	streamSimple = (model: Model, context: Context, options?: SimpleStreamOptions) =>
		request(`${this.handle}.stream`, model, context, options);
	stream = this.streamSimple;
	complete = (model: Model, context: Context, options?: SimpleStreamOptions) =>
		this.stream(model, context, options).result();
	completeSimple = this.complete;

	/** Reads the credentials again, and asks the providers of extensions for their models. */
	async refresh({ signal }: { signal?: AbortSignal } = {}) {
		ask(`${this.handle}.refresh`);
		const errors = (await this.#providers?.refresh(signal)) ?? new Map<string, Error>();
		return { aborted: signal?.aborted ?? false, errors };
	}

	registerProvider(provider: string | Provider, config: ProviderConfig = {}): void {
		if (typeof provider === "string") this.#registered.configure(provider, config);
		else this.#registered.adopt(provider);
	}

	unregisterProvider = (id: string) => this.#registered.remove(id);
	getRegisteredProviderConfig = (id: string) => this.#providers?.configs.get(id);
	getRegisteredNativeProvider = (id: string) => this.#providers?.natives.get(id);
	getRegisteredProviderIds = () => [...(this.#providers?.configs.keys() ?? [])];
	registerVirtualModel = (model: RoutedModel) => this.#registered.addVirtual(model);
	unregisterVirtualModel = (provider: string, id: string) => this.#registered.removeVirtual(provider, id);

	get #registered(): Providers {
		if (!this.#runner) throw new Error("Providers are registered through an extension's pi or ctx");
		this.#providers ??= new (require("./providers.ts") as typeof import("./providers.ts")).Providers(
			this,
			this.#runner,
		);
		return this.#providers;
	}
}

function ofType(models: Model[], type: string, provider: string | undefined): Model[] {
	return models.filter((model) => type === "chat" && model.provider === (provider ?? model.provider));
}
