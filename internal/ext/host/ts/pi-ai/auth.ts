// The parts from which a provider written in code builds its credentials.

import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { direct } from "../host/ipc.ts";
import type { AuthContext, AuthInteraction, Credential, ProviderAuth, ProviderHeaders } from "../types/models.ts";

export const ANTHROPIC_API_KEY_ENV = "ANTHROPIC_API_KEY";
export const ANTHROPIC_AUTH_TOKEN_ENV = "ANTHROPIC_AUTH_TOKEN";
export const ANTHROPIC_FEDERATION_RULE_ID_ENV = "ANTHROPIC_FEDERATION_RULE_ID";
export const ANTHROPIC_IDENTITY_TOKEN_FILE_ENV = "ANTHROPIC_IDENTITY_TOKEN_FILE";
export const ANTHROPIC_OAUTH_TOKEN_ENV = "ANTHROPIC_OAUTH_TOKEN";
export const ANTHROPIC_ORGANIZATION_ID_ENV = "ANTHROPIC_ORGANIZATION_ID";
export const ANTHROPIC_SERVICE_ACCOUNT_ID_ENV = "ANTHROPIC_SERVICE_ACCOUNT_ID";
export const ANTHROPIC_WORKSPACE_ID_ENV = "ANTHROPIC_WORKSPACE_ID";

type ApiKeyAuth = NonNullable<ProviderAuth["apiKey"]>;
type OAuthAuth = NonNullable<ProviderAuth["oauth"]>;

export function defaultProviderAuthContext(): AuthContext {
	return {
		env: async (name) => process.env[name],
		fileExists: async (path) => existsSync(path.replace(/^~(?=[\\/]|$)/, homedir)),
	};
}

/** Returns the names of the variables that hold a provider's key, if any is set. */
export function findEnvKeys(provider: string, env: Record<string, string | undefined> = {}): string[] | undefined {
	const name = direct("ai.keyVariable", provider);
	return env[name] || process.env[name] ? [name] : undefined;
}

/** Takes the stored key, or else that of the first variable that is set. */
export function envApiKeyAuth(name: string, variables: readonly string[]) {
	const resolve: ApiKeyAuth["resolve"] = async ({ ctx, credential }) => {
		if (credential?.key) return { auth: { apiKey: credential.key }, source: "stored credential" };
		for (const source of variables) {
			const apiKey = await ctx.env(source);
			if (apiKey) return { auth: { apiKey }, source };
		}
		return undefined;
	};
	const login = async (user: AuthInteraction): Promise<Credential> => ({
		type: "api_key",
		key: await user.prompt({ type: "secret", message: name }),
	});
	return { name, resolve, login };
}

/** Loads a sign-in when it is first needed. */
export function lazyOAuth({ load, ...labels }: { name: string; load(): Promise<OAuthAuth> }): OAuthAuth {
	return {
		...labels,
		login: async (user) => (await load()).login(user),
		refresh: async (credential, signal) => (await load()).refresh(credential, signal),
		toAuth: async (credential) => (await load()).toAuth(credential),
	};
}

/** A header of `override` replaces those of `base` with its name in any case. */
export function mergeHeaders(base?: ProviderHeaders, override?: ProviderHeaders): ProviderHeaders | undefined {
	if (!base && !override) return undefined;
	const replaced = new Set(Object.keys(override ?? {}).map((name) => name.toLowerCase()));
	const kept = Object.entries(base ?? {}).filter(([name]) => !replaced.has(name.toLowerCase()));
	return { ...Object.fromEntries(kept), ...override };
}

type Change = (current: Credential | undefined) => Promise<Credential | undefined>;

export class InMemoryCredentialStore {
	readonly #saved = new Map<string, Credential>();
	readonly #lastWrites = new Map<string, Promise<unknown>>();

	async read(provider: string): Promise<Credential | undefined> {
		return this.#saved.get(provider);
	}

	async list(): Promise<{ providerId: string; type: Credential["type"] }[]> {
		return [...this.#saved].map(([providerId, { type }]) => ({ providerId, type }));
	}

	/** A change that returns nothing leaves the credential as it is. */
	modify(provider: string, change: Change): Promise<Credential | undefined> {
		return this.#inTurn(provider, async () => {
			const next = await change(this.#saved.get(provider));
			if (next) this.#saved.set(provider, next);
			return this.#saved.get(provider);
		});
	}

	delete(provider: string): Promise<void> {
		return this.#inTurn(provider, async () => void this.#saved.delete(provider));
	}

	/** Two refreshes at once would spend the same token twice, so a provider's writes take turns. */
	#inTurn<T>(provider: string, write: () => Promise<T>): Promise<T> {
		const turn = (this.#lastWrites.get(provider) ?? Promise.resolve()).then(write, write);
		this.#lastWrites.set(provider, turn);
		return turn;
	}
}
