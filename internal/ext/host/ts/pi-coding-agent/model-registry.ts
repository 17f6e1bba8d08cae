import { ask, call, describeError, type Handle } from "../host/ipc.ts";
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
import type { ProviderOwner, Providers } from "./providers.ts";
import type { RoutedModel } from "./virtual-model.ts";

export type ResolvedRequestAuth = ({ ok: true } & ModelAuth & Pick<AuthResult, "env">) | { ok: false; error: string };

/** The user's models and credentials, with the providers that extensions have registered. */
export class ModelRegistry {
	/** The name of the Go object; see ../../piapi/models.go. */
	readonly handle: Handle<"models">;
	readonly #owner: ProviderOwner | undefined;
	#providers: Providers | undefined;

	/** Without an owner, nothing can be registered. */
	constructor(handle: string, owner?: ProviderOwner) {
		this.handle = handle as Handle<"models">;
		this.#owner = owner;
	}

	getAll = () => ask(`${this.handle}.all`);
	/** Returns the models whose providers have credentials. */
	getAvailable = () => ask(`${this.handle}.available`);
	find = (provider: string, id: string) => ask(`${this.handle}.find`, { provider, id }) ?? undefined;

	/** Says what is wrong with the files of models and credentials, if anything is. */
	getError = (): string | undefined => {
		try {
			return ask(`${this.handle}.check`);
		} catch (error) {
			return describeError(error).message;
		}
	};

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

	getProviderAuthStatus = (provider: string) => ask(`${this.handle}.status`, provider);
	getProviderDisplayName = (provider: string) => this.getProviderAuthStatus(provider).name || provider;
	hasConfiguredAuth = (model: Model) => this.getProviderAuthStatus(model.provider).configured;
	isUsingOAuth = (model: Model) => this.getProviderAuthStatus(model.provider).oauth;

	getApiKeyAndHeaders = (model: Pick<Model, "provider">): Promise<ResolvedRequestAuth> =>
		call(`${this.handle}.grant`, model as Model).then(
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
		if (!this.#owner) throw new Error("Providers are registered through an extension's pi or ctx");
		this.#providers ??= new (require("./providers.ts") as typeof import("./providers.ts")).Providers(
			this.handle,
			this.#owner,
		);
		return this.#providers;
	}
}

function ofType(models: Model[], type: string, provider: string | undefined): Model[] {
	return models.filter((model) => type === "chat" && model.provider === (provider ?? model.provider));
}
