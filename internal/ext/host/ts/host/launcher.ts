// Tau for Node programs that take it for an installation of Pi. See ../../nodepackage.go.

import { spawn } from "node:child_process";
import { once } from "node:events";
import type { Socket } from "node:net";
import { constants } from "node:os";
import { createInterface } from "node:readline";

export class Tau {
	readonly #path: string;
	#attached: Promise<void> | undefined;

	constructor(path: string) {
		this.#path = path;
	}

	/** Runs Tau with this process's arguments and streams, and ends with it. */
	launch(): void {
		const child = spawn(this.#path, process.argv.slice(2), { stdio: "inherit" });
		for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) process.on(signal, () => child.kill(signal));
		child.on("exit", (code, signal) => process.exit(code ?? 128 + constants.signals[signal ?? "SIGKILL"]));
	}

	/** Returns one of Pi's packages. A process that has no Tau behind it yet starts one. */
	async load(specifier: string): Promise<unknown> {
		if (!(Symbol.for("tau.connected") in globalThis)) this.#attached ??= this.#attach();
		await this.#attached;
		return require(specifier);
	}

	async #attach(): Promise<void> {
		const server = spawn(this.#path, ["__attach"], { stdio: ["pipe", "pipe", "inherit"] });
		await once(server, "spawn");
		const { value: line } = await createInterface(server.stdout)[Symbol.asyncIterator]().next();
		if (!line) throw new Error(`${this.#path} ended before it could serve Pi's packages`);
		server.stdout.destroy();
		(server.stdin as Socket).unref();
		server.unref();

		// The script takes the pipes from the arguments, as it does when Tau starts it.
		const { script, pipes } = JSON.parse(line) as { script: string; pipes: string[] };
		const own = [...process.argv];
		process.argv.splice(1, own.length, script, ...pipes);
		try {
			require(script);
		} finally {
			process.argv.splice(0, process.argv.length, ...own);
		}
	}
}
