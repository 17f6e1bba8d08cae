import { ask } from "../host/ipc.ts";

export function hasTrustRequiringProjectResources(cwd: string): boolean {
	return ask("trust.needed", cwd);
}

/** The decisions in trust.json. One for a folder also holds below it, and null is none. */
export class ProjectTrustStore {
	readonly #agentDir: string;

	constructor(agentDir: string) {
		this.#agentDir = agentDir;
	}

	getEntry(cwd: string) {
		return ask("trust.saved", { agentDir: this.#agentDir, path: cwd });
	}

	get(cwd: string): boolean | null {
		return this.getEntry(cwd)?.decision ?? null;
	}

	set(cwd: string, decision: boolean | null): void {
		ask("trust.save", { agentDir: this.#agentDir, path: cwd, decision });
	}

	setMany(updates: { path: string; decision: boolean | null }[]): void {
		for (const { path, decision } of updates) this.set(path, decision);
	}
}
