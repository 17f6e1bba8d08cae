import { ask } from "../host/ipc.ts";
import { watch } from "../host/patches.ts";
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
	// Patches read these, though Pi declares them private.
	protected session: unknown;
	protected footerData: FooterData;
	protected autoCompactEnabled = true;

	constructor(session: unknown, data: FooterData) {
		this.session = session;
		this.footerData = data;
	}

	setSession(session: unknown): void {
		this.session = session;
	}

	setAutoCompactEnabled(enabled: boolean): void {
		this.autoCompactEnabled = enabled;
	}

	dispose(): void {}
	invalidate(): void {}

	render(width: number): string[] {
		const statuses = Object.fromEntries(this.footerData.getExtensionStatuses());
		return ask("screen.drawFooter", { width: cells(width), branch: this.footerData.getGitBranch() ?? "", statuses });
	}
}

/** Returns the footer of the session on the screen, with what patches read of an AgentSession. */
export function patchedFooter(ctx: object, data: FooterData): FooterComponent {
	const session: object = Object.create(ctx, { state: { get: () => session } });
	return new FooterComponent(session, data);
}

watch(FooterComponent, ["footer"]);
