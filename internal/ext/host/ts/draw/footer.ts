import { ask } from "../host/ipc.ts";
import type { Component } from "../pi-tui/index.ts";
import { cells } from "../pi-tui/text.ts";

export interface FooterData {
	getGitBranch(): string | null;
	getExtensionStatuses(): ReadonlyMap<string, string>;
	getAvailableProviderCount(): number;
	onBranchChange(listener: () => void): () => void;
}

/** Tau's own footer, for an extension's footer to build on. It shows the session on the screen, with the branch and statuses that it is given. */
export class FooterComponent implements Component {
	readonly #data: FooterData;

	constructor(_session: unknown, data: FooterData) {
		this.#data = data;
	}

	// It keeps nothing of a session's, so these have nothing to do.
	setSession(): void {}
	setAutoCompactEnabled(): void {}
	invalidate(): void {}

	render(width: number): string[] {
		const statuses = Object.fromEntries(this.#data.getExtensionStatuses());
		return ask("screen.drawFooter", { width: cells(width), branch: this.#data.getGitBranch() ?? "", statuses });
	}
}
