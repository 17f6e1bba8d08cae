// The theme, the user's keys and the terminal's abilities, fetched from Go when first needed.

import { ask, type Result, serve } from "../host/ipc.ts";

/** `opening` has the sequence that turns each token's colour on; it is empty for the terminal's default. */
export type ThemeData = Result<"render.theme">;

export interface TerminalCapabilities {
	images: "kitty" | "iterm2" | null;
	trueColor: boolean;
	hyperlinks: boolean;
}

interface Look {
	theme: ThemeData;
	bindings: Record<string, string[]>;
	capabilities: TerminalCapabilities;
	codeIndent: string;
}

let known: Look | undefined;

export function look(): Look {
	known ??= ask("look.get");
	return known;
}

export function forgetLook(): void {
	known = undefined;
}

serve("lookCache", { forget: forgetLook });

export function getCapabilities(): TerminalCapabilities {
	const { capabilities } = look();
	return { ...capabilities, images: capabilities.images || null };
}

export function getTerminalColorMode(capabilities = getCapabilities()): "truecolor" | "256color" {
	return capabilities.trueColor ? "truecolor" : "256color";
}

export function isKittyProtocolActive(): boolean {
	return ask("look.kittyKeys");
}

export function isAppleTerminalSession(): boolean {
	return process.platform === "darwin" && process.env.TERM_PROGRAM === "Apple_Terminal";
}
