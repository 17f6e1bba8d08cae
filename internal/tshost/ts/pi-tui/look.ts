// The theme, the user's keys and the terminal's abilities, fetched from Go when first needed.

import { ask, serve } from "../host/ipc.ts";

export interface ThemeData {
	name?: string;
	path?: string;
	appearance: "dark" | "light";
	trueColor: boolean;
	/** The sequence that turns each token's colour on; empty for the terminal's default. */
	opening: Record<string, string>;
	hex: Record<string, string>;
}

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
	known ??= ask<Look>("look.get");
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
