// tau/shell: what Tau can tell an extension about the commands that it runs.

import { ask } from "../host/ipc.ts";

/** Returns nothing for a bash script that is known only to read, and otherwise says which part may not. */
export function whyNotReadOnly(script: string): string | undefined {
	return ask("shell.whyNotReadOnly", script) || undefined;
}

/** Returns a variable as the session's commands get it. Unlike `process.env`, it has what Tau has set since the start. */
export function sessionVariable(name: string): string | undefined {
	return ask("shell.variable", name) || undefined;
}

/** Makes a folder among Tau's private temporary files, which are removed after some days if the caller does not. */
export function temporaryFolder(): string {
	return ask("shell.temporaryFolder");
}
