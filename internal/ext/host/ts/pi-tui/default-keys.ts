import { direct } from "../host/ipc.ts";
import type { KeybindingDefinitions } from "./keybindings.ts";

/** The actions of the components, without those of the application. */
export const TUI_KEYBINDINGS: KeybindingDefinitions = Object.fromEntries(
	Object.entries(direct("keys.actions")).filter(([action]) => action.startsWith("tui.")),
);
