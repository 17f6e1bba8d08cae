// tau/shell: what Tau's shell parser can tell an extension.

import { ask } from "../host/ipc.ts";

/** Returns nothing for a bash script that is known only to read, and otherwise says which part may not. */
export function whyNotReadOnly(script: string): string | undefined {
	return ask("shell.whyNotReadOnly", script) || undefined;
}
