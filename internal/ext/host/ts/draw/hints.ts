import { getKeybindings } from "../pi-tui/keybindings.ts";
import { theme } from "./theme.ts";

export function keyText(action: string): string {
	return getKeybindings().getKeys(action).join("/");
}

export function rawKeyHint(key: string, description: string): string {
	return theme.fg("dim", key) + theme.fg("muted", ` ${description}`);
}

export function keyHint(action: string, description: string): string {
	return rawKeyHint(keyText(action), description);
}
