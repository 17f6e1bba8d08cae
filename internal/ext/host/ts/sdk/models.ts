import { ask, call, describeError, type Handle, lend, type Params } from "../host/ipc.ts";
import { lacks } from "../host/lacking.ts";
import { ModelRegistry } from "../pi-coding-agent/model-registry.ts";
import type { ExtensionAPI } from "../types/api.ts";
import type {
	AuthEvent,
	AuthInteraction,
	AuthPrompt,
	Credential,
	Model,
	Provider,
	ProviderConfig,
	ScopedModel,
} from "../types/models.ts";

interface Source {
	authPath?: string;
	modelsPath?: string | null;
	credentials?: unknown;
}

/** Models and credentials that a program owns, apart from any session's. */
export class ModelRuntime {
	/** The name of the Go object; see ../../sdk/models.go. */
	readonly handle: Handle<"modelRuntime">;
	readonly registry: ModelRegistry;
	readonly #configs = new Map<string, ProviderConfig>();
	readonly #natives = new Map<string, Provider>();
	readonly #registered = new Map<string, ((pi: ExtensionAPI) => void) | undefined>();

	constructor(handle: string) {
		this.handle = handle as Handle<"modelRuntime">;
		this.registry = new ModelRegistry(handle);
	}

	static async create({ authPath, modelsPath, credentials }: Source = {}): Promise<ModelRuntime> {
		if (credentials instanceof AuthStorage && !modelsPath) return new ModelRuntime(credentials.handle);
		if (credentials)
			throw new Error("Tau takes no credential store of a program's own. Use authPath or setRuntimeApiKey.");
		return new ModelRuntime(await call("sdk.openModels", { authPath, modelsPath: modelsPath ?? undefined }));
	}

	getModel = (provider: string, id: string) => this.registry.find(provider, id);
	getModels = (provider?: string) => this.registry.getModelsOfType("chat", provider);
	getAllModels = this.getModels;
	getAvailable = (provider?: string) => this.registry.getAvailableOfType("chat", provider);
	getAllAvailable = this.getAvailable;
	getPhysicalModel = this.getModel;
	getModelOfType: ModelRegistry["findOfType"] = (...args) => this.registry.findOfType(...args);
	getModelsOfType: ModelRegistry["getModelsOfType"] = (...args) => this.registry.getModelsOfType(...args);
	getAvailableOfType: ModelRegistry["getAvailableOfType"] = (...args) => this.registry.getAvailableOfType(...args);
	classify = () => this.registry.classify();
	generateImages = () => this.registry.generateImages();
	getProvider = (id: string) => this.#natives.get(id) ?? this.registry.getProvider(id);
	getProviders = () => [...new Set(this.getModels().map(({ provider }) => provider))].map(this.getProvider);
	getAvailableSnapshot = () => this.registry.getAvailable();
	getProviderAuthStatus = (provider: string) => this.registry.getProviderAuthStatus(provider);
	hasConfiguredAuth = (provider: string) => this.getProviderAuthStatus(provider).configured;
	isUsingOAuth = (provider: string) => this.getProviderAuthStatus(provider).oauth;
	isUsingSubscription = this.isUsingOAuth;
	checkAuth = async (provider: string) => {
		const { configured, oauth, label } = this.getProviderAuthStatus(provider);
		return configured ? { type: oauth ? "oauth" : "api_key", source: label || undefined } : undefined;
	};
	listCredentials = async () =>
		ask(`${this.handle}.saved`).map((providerId) => ({
			providerId,
			type: this.isUsingOAuth(providerId) ? "oauth" : "api_key",
		}));
	getAuth = (of: string | Model) => this.registry.getProviderAuth(typeof of === "string" ? of : of.provider);
	setRuntimeApiKey = async (provider: string, key: string) => ask(`${this.handle}.setKey`, { provider, key });
	removeRuntimeApiKey = (provider: string) => this.setRuntimeApiKey(provider, "");
	logout = (provider: string) => call(`${this.handle}.logout`, provider);
	refresh = () => this.registry.refresh();

	/** Waits until a token that is being renewed has been saved, since the old one is spent. */
	settleCredentialWrites = () => call(`${this.handle as string as Handle<"models">}.settle`);
	/** A runtime does nothing unless it is asked, so only its writes are left to end. */
	dispose = this.settleCredentialWrites;

	/** Runs a provider's sign-in, and saves what it gives. */
	login(provider: string, type: Credential["type"], user: AuthInteraction): Promise<Credential | null> {
		const methods = {
			ask: (prompt: AuthPrompt) => user.prompt(prompt),
			show: (event: AuthEvent) => user.notify(event),
		};
		return lend(methods, (name) => call(`${this.handle}.login`, { provider, type, user: name }, user.signal));
	}

	streamSimple: ModelRegistry["streamSimple"] = (...args) => this.registry.streamSimple(...args);
	stream = this.streamSimple;
	completeSimple: ModelRegistry["complete"] = (...args) => this.registry.complete(...args);
	complete = this.completeSimple;

	registerProvider(provider: string, config: ProviderConfig): void {
		const { oauth: _, models, ...definition } = config;
		ask(`${this.handle}.register`, { provider, definition: { ...definition, models: models as Model[] | undefined } });
		this.#configs.set(provider, config);
		this.#registered.set(
			provider,
			config.streamSimple || config.oauth ? (pi) => pi.registerProvider(provider, config) : undefined,
		);
	}

	registerNativeProvider(provider: Provider): void {
		const { id, name, baseUrl } = provider;
		this.registerProvider(id, { name, baseUrl, models: provider.getModels() });
		this.#natives.set(id, provider);
		this.#registered.set(id, (pi) => pi.registerProvider(provider));
	}

	unregisterProvider(provider: string): void {
		for (const known of [this.#registered, this.#configs, this.#natives]) known.delete(provider);
		ask(`${this.handle}.remove`, provider);
	}

	getRegisteredProviderConfig = (id: string) => this.#configs.get(id);
	getRegisteredNativeProvider = (id: string) => this.#natives.get(id);
	getRegisteredProviderIds = () => [...this.#registered.keys()];

	/** Gives a session the providers that have a protocol or a sign-in of their own, which only its extensions can serve. */
	attach(pi: ExtensionAPI): void {
		for (const register of this.#registered.values()) register?.(pi);
	}

	getError = () => this.registry.getError();
}

/** The credentials alone, as programs from before ModelRuntime use them. */
export class AuthStorage {
	readonly handle: Handle<"modelRuntime">;

	private constructor(source: Params<"sdk.openModels">[0]) {
		this.handle = ask("sdk.openModels", source) as Handle<"modelRuntime">;
	}

	static create(authPath?: string): AuthStorage {
		return new AuthStorage({ authPath });
	}

	static inMemory(credentials: Record<string, Credential> = {}): AuthStorage {
		const storage = new AuthStorage({ inMemory: true });
		for (const [provider, credential] of Object.entries(credentials)) storage.set(provider, credential);
		return storage;
	}

	/** A runtime's object has the methods of a registry's too. */
	get #models() {
		return this.handle as string as Handle<"models">;
	}

	list = () => ask(`${this.handle}.saved`);
	get = (provider: string) => ask(`${this.#models}.credential`, provider) ?? undefined;
	has = (provider: string) => this.get(provider) !== undefined;
	set = (provider: string, credential: Credential) => ask(`${this.handle}.save`, { provider, credential });
	remove = (provider: string) => ask(`${this.handle}.logout`, provider);
	reload = () => ask(`${this.#models}.refresh`);
	hasAuth = (provider: string) => new ModelRuntime(this.handle).hasConfiguredAuth(provider);
	getApiKey = (provider: string) => new ModelRegistry(this.handle).getApiKeyForProvider(provider);
	setRuntimeApiKey = (provider: string, key: string) => ask(`${this.handle}.setKey`, { provider, key });
	removeRuntimeApiKey = (provider: string) => this.setRuntimeApiKey(provider, "");
}

/** Programs test errors against this class. Tau never throws it, since it keeps no copy of the credentials to fall behind. */
export class CredentialSynchronizationError extends Error {
	readonly providerId: string;
	readonly operation: string;
	readonly credential: Credential | undefined;

	constructor(providerId: string, operation: string, credential?: Credential, options?: ErrorOptions) {
		super(`The credentials of ${providerId} are out of date after ${operation}`, options);
		this.providerId = providerId;
		this.operation = operation;
		this.credential = credential;
	}
}

/** Finds the available models that patterns name, as `--models` does. */
export async function resolveModelScopeWithDiagnostics(patterns: string[], { handle }: { handle: string }) {
	return ask("sdk.resolveScope", { models: handle, patterns });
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
		return name ? ask("sdk.resolveModel", { models: modelRuntime?.handle, provider, name }) : {};
	} catch (error) {
		return { error: describeError(error).message };
	}
}

lacks(
	ModelRuntime,
	`streamDeferred fetchDeferred cancelDeferred getCompatibilityRequestConfig registerVirtualModel
	unregisterVirtualModel resolveModel`,
);
