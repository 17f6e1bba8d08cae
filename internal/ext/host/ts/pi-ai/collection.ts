// Providers with their credentials, as a program puts them together without Tau's configuration.

import { direct } from "../host/ipc.ts";
import { lacks } from "../host/lacking.ts";
import type {
	AuthContext,
	AuthResult,
	Context,
	Credential,
	Model,
	OAuthCredentials,
	Provider,
	ProviderStreams,
	SimpleStreamOptions,
} from "../types/models.ts";
import { defaultProviderAuthContext, envApiKeyAuth, InMemoryCredentialStore, mergeHeaders } from "./auth.ts";
import { lazyStream } from "./lazy.ts";
import { getModels } from "./models.ts";
import { stream, streamSimple } from "./stream.ts";
import { normalizeContext } from "./transcript.ts";

interface ModelsOptions {
	credentials?: Pick<InMemoryCredentialStore, "read" | "modify" | "delete">;
	authContext?: AuthContext;
}

export class ModelsError extends Error {
	override readonly name = "ModelsError";
	readonly code: string;

	constructor(code: string, message: string, options?: ErrorOptions) {
		super(message, options);
		this.code = code;
	}
}

/** The built-in providers take a key. Their sign-ins are in Go, where `ModelRuntime` reaches them. */
export function builtinProviders(): Provider[] {
	return direct("ai.providerList").map(({ id, name, keyVariable }) => ({
		id,
		name,
		get baseUrl() {
			return getModels(id)[0]?.baseUrl;
		},
		auth: { apiKey: envApiKeyAuth(`${name} API key`, keyVariable ? [keyVariable] : []) },
		getModels: () => getModels(id),
		getAllModels: () => getModels(id),
		stream,
		streamSimple,
	}));
}

export function builtinModels(options?: ModelsOptions): Models {
	const models = createModels(options);
	for (const provider of builtinProviders()) models.setProvider(provider);
	return models;
}

export function createModels(options?: ModelsOptions): Models {
	return new Models(options);
}

class Models {
	readonly #providers = new Map<string, Provider>();
	readonly #credentials: NonNullable<ModelsOptions["credentials"]>;
	readonly #context: AuthContext;

	constructor({ credentials, authContext }: ModelsOptions = {}) {
		this.#credentials = credentials ?? new InMemoryCredentialStore();
		this.#context = authContext ?? defaultProviderAuthContext();
	}

	setProvider = (provider: Provider) => void this.#providers.set(provider.id, provider);
	deleteProvider = (id: string) => void this.#providers.delete(id);
	clearProviders = () => this.#providers.clear();
	getProviders = () => [...this.#providers.values()];
	getProvider = (id: string) => this.#providers.get(id);
	getModels = (provider?: string) => this.#named(provider).flatMap((one) => one.getModels());
	getAllModels = this.getModels;
	getModel = (provider: string, id: string) => this.getModels(provider).find((model) => model.id === id);
	getModelsOfType = (type: string, provider?: string) => (type === "chat" ? this.getModels(provider) : []);
	getModelOfType = (type: string, provider: string, id: string) =>
		type === "chat" ? this.getModel(provider, id) : undefined;
	logout = (provider: string) => this.#credentials.delete(provider);

	getAvailable = async (provider?: string): Promise<Model[]> => {
		const usable = async (one: Provider) => ((await this.checkAuth(one.id)) ? one.getModels() : []);
		return (await Promise.all(this.#named(provider).map(usable))).flat();
	};
	getAllAvailable = this.getAvailable;
	getAvailableOfType = async (type: string, provider?: string) => (type === "chat" ? this.getAvailable(provider) : []);

	/** Unlike `getAuth`, it refreshes no token. */
	async checkAuth(provider: string): Promise<{ type: Credential["type"]; source?: string } | undefined> {
		if ((await this.#credentials.read(provider))?.type === "oauth") return { type: "oauth" };
		const found = await this.getAuth(provider);
		return found && { type: "api_key", source: found.source };
	}

	async getAuth(of: string | Model, { signal = new AbortController().signal } = {}): Promise<AuthResult | undefined> {
		const id = typeof of === "string" ? of : of.provider;
		const { apiKey, oauth } = this.getProvider(id)?.auth ?? {};
		const credential = await this.#credentials.read(id);
		if (credential?.type !== "oauth") return apiKey?.resolve({ ctx: this.#context, credential, signal });
		if (!oauth) return undefined;
		const fresh = await this.#credentials.modify(id, async (current) => {
			if (current?.type !== "oauth" || current.expires > Date.now()) return undefined;
			return { ...(await oauth.refresh(current, signal)), type: "oauth" };
		});
		return fresh && { auth: await oauth.toAuth(fresh as OAuthCredentials) };
	}

	/** Asks each provider for its current models. */
	async refresh({ signal = new AbortController().signal, allowNetwork = true } = {}) {
		const errors = new Map<string, Error>();
		const publish = async ({ update }: { update?(): void }) => {
			update?.();
			return true;
		};
		const refreshOne = async (provider: Provider) =>
			provider.refreshModels?.({
				signal,
				allowNetwork,
				publish,
				credential: await this.#credentials.read(provider.id),
			});
		await Promise.all(this.getProviders().map((one) => refreshOne(one).catch((error) => errors.set(one.id, error))));
		return { aborted: signal.aborted, errors };
	}

	stream = this.#sender("stream");
	streamSimple = this.#sender("streamSimple");
	complete = (...request: Parameters<Models["stream"]>) => this.stream(...request).result();
	completeSimple = (...request: Parameters<Models["stream"]>) => this.streamSimple(...request).result();

	#named(provider: string | undefined): Provider[] {
		return this.getProviders().filter(({ id }) => id === (provider ?? id));
	}

	#sender(method: keyof ProviderStreams) {
		return (model: Model, context: Context, options: SimpleStreamOptions = {}) =>
			lazyStream(model, async () => {
				const provider = this.getProvider(model.provider);
				if (!provider) throw new ModelsError("provider", `There is no provider named ${model.provider}`);
				const found = options.apiKey ? { auth: {} } : await this.getAuth(model, options);
				if (!found) throw new ModelsError("auth", `There are no credentials for ${model.provider}`);
				const { auth, env } = found as AuthResult;
				return provider[method]({ ...model, baseUrl: auth.baseUrl ?? model.baseUrl }, normalizeContext(context), {
					...options,
					apiKey: options.apiKey ?? auth.apiKey,
					headers: mergeHeaders(mergeHeaders(provider.headers, auth.headers), options.headers),
					env: { ...env, ...options.env },
				});
			});
	}
}

lacks(Models, "login streamDeferred fetchDeferred cancelDeferred generateImages classify");
