import { ask } from "../host/ipc.ts";
import type { Credential } from "../types/models.ts";

/** The release of Pi whose API this is. */
export const VERSION = "1.11.0";
export const CONFIG_DIR_NAME = ".pi";

export function getAgentDir(): string {
	return ask("config.agentDir");
}

/** Tau is no npm package, so this is the folder of its executable. */
export function getPackageDir(): string {
	return ask("config.programDir");
}

/** Returns a provider's entry of auth.json as it is written. */
export function readStoredCredential(provider: string, path?: string): Credential | undefined {
	return ask("config.credential", { provider, path }) ?? undefined;
}
