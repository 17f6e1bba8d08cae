import { ask, call, describeError } from "../host/ipc.ts";
import { ModelRegistry } from "../pi-coding-agent/model-registry.ts";
import type { ExtensionAPI } from "../types/api.ts";
import type { Model, Provider, ProviderConfig, ScopedModel } from "../types/models.ts";

interface Source {
	authPath?: string;
	modelsPath?: string | null;
	credentials?: unknown;
}

/** Models and credentials that a program owns, apart from any session's. */
export class ModelRuntime {
	/** The name of the Go object; see ../../sdk/models.go. */
	readonly handle: string;
	readonly registry: ModelRegistry;
	readonly #registered = new Map<string, ((pi: ExtensionAPI) => void) | undefined>();

	constructor(handle: string) {
		this.handle = handle;
		this.registry = new ModelRegistry(handle);
	}

	static async create({ authPath, modelsPath, credentials }: Source = {}): Promise<ModelRuntime> {
		if (credentials instanceof AuthStorage && !modelsPath) return new ModelRuntime(credentials.handle);
		if (credentials)
			throw new Error("Tau takes no credential store of a program's own. Use authPath or setRuntimeApiKey.");
		return new ModelRuntime(await call<string>("sdk.openModels", { authPath, modelsPath }));
	}

	getModel = (provider: string, id: string) => this.registry.find(provider, id);
	getModels = (provider?: string) => this.registry.getModelsOfType("chat", provider);
	getAllModels = this.getModels;
	getAvailable = (provider?: string) => this.registry.getAvailableOfType("chat", provider);
	getAvailableSnapshot = () => this.registry.getAvailable();
	getProviderAuthStatus = (provider: string) => this.registry.getProviderAuthStatus(provider);
	hasConfiguredAuth = (provider: string) => this.getProviderAuthStatus(provider).configured;
	isUsingOAuth = (provider: string) => this.getProviderAuthStatus(provider).oauth;
	getAuth = (of: string | Model) => this.registry.getProviderAuth(typeof of === "string" ? of : of.provider);
	setRuntimeApiKey = async (provider: string, key: string) => ask(`${this.handle}.setKey`, { provider, key });
	removeRuntimeApiKey = (provider: string) => this.setRuntimeApiKey(provider, "");
	logout = (provider: string) => call(`${this.handle}.logout`, provider);
	refresh = () => this.registry.refresh();

	streamSimple: ModelRegistry["streamSimple"] = (...args) => this.registry.streamSimple(...args);
	stream = this.streamSimple;
	completeSimple: ModelRegistry["complete"] = (...args) => this.registry.complete(...args);
	complete = this.completeSimple;

	registerProvider(provider: string, config: ProviderConfig): void {
		ask(`${this.handle}.register`, { provider, definition: { ...config, oauth: undefined } });
		this.#registered.set(
			provider,
			config.streamSimple || config.oauth ? (pi) => pi.registerProvider(provider, config) : undefined,
		);
	}

	registerNativeProvider(provider: Provider): void {
		const { id, name, baseUrl } = provider;
		this.registerProvider(id, { name, baseUrl, models: provider.getModels() });
		this.#registered.set(id, (pi) => pi.registerProvider(provider));
	}

	unregisterProvider(provider: string): void {
		this.#registered.delete(provider);
		ask(`${this.handle}.remove`, provider);
	}

	getRegisteredProviderIds = () => [...this.#registered.keys()];

	/** Gives a session the providers that have a protocol or a sign-in of their own, which only its extensions can serve. */
	attach(pi: ExtensionAPI): void {
		for (const register of this.#registered.values()) register?.(pi);
	}

	/** Says what is wrong with the files of models and credentials, if anything is. */
	getError(): string | undefined {
		try {
			return ask<undefined>(`${this.handle}.check`);
		} catch (error) {
			return describeError(error).message;
		}
	}
}

/** The credentials alone, as programs from before ModelRuntime use them. */
export class AuthStorage {
	readonly handle: string;

	private constructor(source: object) {
		this.handle = ask("sdk.openModels", source);
	}

	static create(authPath?: string): AuthStorage {
		return new AuthStorage({ authPath });
	}

	static inMemory(credentials: Record<string, object> = {}): AuthStorage {
		const storage = new AuthStorage({ inMemory: true });
		for (const [provider, credential] of Object.entries(credentials)) storage.set(provider, credential);
		return storage;
	}

	list = () => ask<string[]>(`${this.handle}.saved`);
	get = (provider: string) => ask<object | undefined>(`${this.handle}.credential`, provider);
	has = (provider: string) => this.get(provider) !== undefined;
	set = (provider: string, credential: object) => ask(`${this.handle}.save`, { provider, credential });
	remove = (provider: string) => ask(`${this.handle}.logout`, provider);
	reload = () => ask(`${this.handle}.refresh`);
	hasAuth = (provider: string) => new ModelRuntime(this.handle).hasConfiguredAuth(provider);
	getApiKey = (provider: string) => new ModelRegistry(this.handle).getApiKeyForProvider(provider);
	setRuntimeApiKey = (provider: string, key: string) => ask(`${this.handle}.setKey`, { provider, key });
	removeRuntimeApiKey = (provider: string) => this.setRuntimeApiKey(provider, "");
}

interface CliModel {
	cliProvider?: string;
	cliModel?: string;
	modelRuntime?: { handle: string };
	modelRegistry?: { handle: string };
}

/** Finds a model as `--provider` and `--model` do. */
export function resolveCliModel(options: CliModel): Partial<ScopedModel> & { error?: string } {
	const { cliProvider: provider, cliModel: name, modelRuntime = options.modelRegistry } = options;
	try {
		return name ? ask<ScopedModel>("sdk.resolveModel", { models: modelRuntime?.handle, provider, name }) : {};
	} catch (error) {
		return { error: describeError(error).message };
	}
}
