// The providers and virtual models of one extension set, as ../../providers.go takes them.

import { ask, call, expose, type Handle, type Incoming, type Methods, notify } from "../host/ipc.ts";
import { toStep } from "../pi-ai/steps.ts";
import type { Message } from "../types/messages.ts";
import type {
	Model,
	OAuthCredentials,
	OAuthLoginCallbacks,
	Provider,
	ProviderConfig,
	RefreshModelsContext,
	SimpleStreamOptions,
	StreamFunction,
} from "../types/models.ts";
import type { RoutedModel, RouterScope } from "./virtual-model.ts";

/** What providers need of the extension set that registers them. */
export interface ProviderOwner {
	readonly registry: Handle<"registry">;
	readonly scope: RouterScope;
	holdLoad(work: Promise<void>): void;
	onClose(listener: () => void): void;
}

export class Providers {
	readonly configs = new Map<string, ProviderConfig>();
	readonly natives = new Map<string, Provider>();
	readonly #models: Handle<"models">;
	readonly #owner: ProviderOwner;

	constructor(models: Handle<"models">, owner: ProviderOwner) {
		this.#models = models;
		this.#owner = owner;
	}

	/** What a later call leaves out stays as an earlier one set it. */
	configure(id: string, change: ProviderConfig): void {
		this.#publish(id, change);
		if (change.refreshModels) this.#owner.holdLoad(this.#refresh(id));
	}

	adopt(provider: Provider): void {
		const { configOf } = require("./native-provider.ts") as typeof import("./native-provider.ts");
		this.natives.set(provider.id, provider);
		this.configs.delete(provider.id);
		const credential = () => ask(`${this.#models}.credential`, provider.id) ?? undefined;
		this.configure(
			provider.id,
			configOf(provider, credential, (change) => this.#publish(provider.id, change)),
		);
	}

	remove(id: string): void {
		this.configs.delete(id);
		this.natives.delete(id);
		ask(`${this.#owner.registry}.removeProvider`, id);
	}

	async refresh(signal?: AbortSignal): Promise<Map<string, Error>> {
		const errors = new Map<string, Error>();
		await Promise.all(
			[...this.configs.keys()].map((id) => this.#refresh(id, signal).catch((error) => errors.set(id, error))),
		);
		return errors;
	}

	addVirtual(model: RoutedModel): void {
		const { router } = require("./virtual-model.ts") as typeof import("./virtual-model.ts");
		ask(`${this.#owner.registry}.virtualModel`, {
			...model,
			object: this.#expose({ route: router(model, this.#owner.scope) }),
		});
	}

	removeVirtual(provider: string, id: string): void {
		ask(`${this.#owner.registry}.removeVirtualModel`, { provider, id });
	}

	async #refresh(id: string, signal = new AbortController().signal): Promise<void> {
		const context: RefreshModelsContext = {
			signal,
			allowNetwork: !process.env.PI_OFFLINE,
			credential: ask(`${this.#models}.credential`, id) ?? undefined,
			async publish({ update }) {
				update?.();
				return true;
			},
		};
		const models = await this.configs.get(id)?.refreshModels?.(context);
		if (models && this.configs.has(id)) this.#publish(id, { models });
	}

	#publish(id: string, change: ProviderConfig): void {
		const given = Object.entries(change).filter(([, value]) => value !== undefined);
		const config: ProviderConfig = { ...this.configs.get(id), ...Object.fromEntries(given) };
		const { streamSimple, oauth, refreshModels: _, models, ...definition } = config;
		const chat = models?.filter((model) => ((model as { type?: string }).type ?? "chat") === "chat");
		const object = this.#expose({
			...(streamSimple && { stream: streamMethod(streamSimple) }),
			...(oauth && accountMethods(oauth)),
		});
		ask(`${this.#owner.registry}.provider`, {
			id,
			definition: { ...definition, models: chat as Model[] | undefined },
			object,
			streams: !!streamSimple,
			account: oauth?.name,
		});
		this.configs.set(id, config);
	}

	#expose(methods: Methods): string {
		const { name, close } = expose(methods);
		this.#owner.onClose(close);
		return name;
	}
}

interface ForeignRequest {
	model: Model;
	messages: Message[];
	options: SimpleStreamOptions;
	observer: Handle<"observer">;
	wants: Record<"payload" | "response" | "data", boolean>;
}

function streamMethod(stream: StreamFunction) {
	return async ({ model, messages, options, observer, wants }: ForeignRequest, { signal }: Incoming) => {
		const events = stream(
			model,
			{ messages },
			{
				...options,
				signal,
				onPayload: wants.payload ? (payload) => call(`${observer}.payload`, payload) : undefined,
				onResponse: wants.response ? (response) => call(`${observer}.response`, response) : undefined,
				onProviderStreamEvent: wants.data ? (data) => call(`${observer}.data`, data) : undefined,
			},
		);
		// Go's handlers of a step may call back, so each is a call, and not a note.
		for await (const event of await events) await call(`${observer}.step`, toStep(event));
	};
}

function accountMethods(oauth: NonNullable<ProviderConfig["oauth"]>): Methods {
	const stored = (credentials: OAuthCredentials) => ({ ...credentials, type: "oauth" });
	return {
		login: async (user: Handle<"login">, { signal }) => stored(await oauth.login(loginCallbacks(user, signal))),
		refresh: async (old: OAuthCredentials, { signal }) => stored(await oauth.refreshToken(old, signal)),
		grant: async (credentials: OAuthCredentials) => ({ apiKey: await oauth.getApiKey(credentials) }),
	};
}

function loginCallbacks(user: Handle<"login">, signal: AbortSignal): OAuthLoginCallbacks {
	const show = (type: string, notice: object) => notify(`${user}.show`, { ...notice, type });
	const prompt = (type: string, question: object) => call(`${user}.ask`, { ...question, type }, signal);
	return {
		signal,
		onAuth: (info) => show("auth_url", info),
		onDeviceCode: (info) => show("device_code", info),
		onProgress: (message) => show("progress", { message }),
		onPrompt: (question) => prompt("text", question),
		onSelect: (question) => prompt("select", question),
		onManualCodeInput: () => prompt("manual_code", { message: "Paste the code or the address from your browser" }),
	};
}
