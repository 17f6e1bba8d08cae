// A provider written in code, in terms of the configuration that Go's catalogue takes.

import { defaultProviderAuthContext } from "../pi-ai/auth.ts";
import type {
	AuthEvent,
	AuthPrompt,
	Credential,
	OAuthLoginCallbacks,
	Provider,
	ProviderConfig,
} from "../types/models.ts";

const ctx = defaultProviderAuthContext();

/** `update` takes what becomes known only once the provider has resolved its key. */
export function configOf(
	provider: Provider,
	stored: () => Credential | undefined,
	update: (change: ProviderConfig) => void,
): ProviderConfig {
	const { name, baseUrl, headers, auth } = provider;
	const { oauth } = auth;
	return {
		name,
		baseUrl,
		headers,
		models: provider.getModels(),
		streamSimple: (model, context, options) => provider.streamSimple(model, context, options),
		async refreshModels(context) {
			const credential = stored();
			const key = credential?.type === "api_key" ? credential : undefined;
			const resolved = await auth.apiKey?.resolve({ ctx, credential: key, signal: context.signal });
			if (resolved) update({ apiKey: literal(resolved.auth.apiKey || "none"), baseUrl: resolved.auth.baseUrl });
			await provider.refreshModels?.(context);
			return provider.getModels();
		},
		oauth: oauth && {
			name: oauth.name,
			login: (user) =>
				oauth.login({
					signal: user.signal,
					prompt: (prompt) => ask(user, prompt),
					notify: (event) => show(user, event),
				}),
			refreshToken: (credentials, signal) => oauth.refresh(credentials, signal),
			getApiKey: async (credentials) => (await oauth.toAuth(credentials)).apiKey ?? "",
		},
	};
}

/** Keeps a key from being read as a variable or a command. */
function literal(key: string): string {
	return key.replace(/\$|^!/g, (sign) => `$${sign}`);
}

async function ask(user: OAuthLoginCallbacks, prompt: AuthPrompt): Promise<string> {
	if (prompt.type === "select") return (await user.onSelect(prompt)) ?? "";
	return prompt.type === "manual_code" ? user.onManualCodeInput() : user.onPrompt(prompt);
}

function show(user: OAuthLoginCallbacks, event: AuthEvent): void {
	if (event.type === "auth_url") user.onAuth(event);
	else if (event.type === "device_code") user.onDeviceCode(event);
	else user.onProgress(event.message);
}
