// What `process.argv[1]` names on Node, where Pi's own script would be. See ../../relaunch.go.

import { spawn } from "node:child_process";
import { constants } from "node:os";

export function launch(tau: string): void {
	const child = spawn(tau, process.argv.slice(2), { stdio: "inherit" });
	for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) process.on(signal, () => child.kill(signal));
	child.on("exit", (code, signal) => process.exit(code ?? 128 + constants.signals[signal ?? "SIGKILL"]));
}
