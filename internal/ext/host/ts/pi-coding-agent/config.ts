import { ask } from "../host/ipc.ts";
import type { Credential } from "../types/models.ts";

/** The release of Pi whose API this is. */
export const VERSION = "1.11.0";
export const CONFIG_DIR_NAME = ".pi";

export function getAgentDir(): string {
	return ask("config.agentDir");
}

/** Returns a folder that is laid out like Pi's package. Running its `dist/cli.js` runs Tau. */
export function getPackageDir(): string {
	return ask("host.packageDir");
}

/** Returns a folder with the pages of Tau's manual. */
export function getDocsPath(): string {
	return ask("host.docsDir");
}

/** Returns the page of the manual that leads to the others. */
export function getReadmePath(): string {
	return (require("node:path") as typeof import("node:path")).join(getDocsPath(), "README.md");
}

/** Returns a provider's entry of auth.json as it is written. */
export function readStoredCredential(provider: string, path?: string): Credential | undefined {
	return ask("config.credential", { provider, path }) ?? undefined;
}
