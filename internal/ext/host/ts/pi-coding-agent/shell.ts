// Shells in both directions: Go's for extensions, and theirs for Go's bash tool.

import { ask, call, expose, type Handle, type Incoming, lend, notify } from "../host/ipc.ts";
import type { BashOperations, BashToolOptions, Environment } from "../types/tools.ts";

export const SHELL_COMMAND_ENV_VAR = "PI_BASH_COMMAND";

export function getShellConfig(shellPath?: string): { shell: string; args: string[] } {
	return { shell: ask("process.findShell", shellPath ?? ""), args: ["-c"] };
}

export function createLocalBashOperations({ shellPath }: { shellPath?: string } = {}): BashOperations {
	return {
		async exec(script, dir, { onData, signal, timeout, env = process.env }) {
			const output = { write: (data: string) => onData(Buffer.from(data, "base64")) };
			const run = (name: string) =>
				call("process.shell", { script, dir, env, timeout, shellPath, output: name }, signal);
			return { exitCode: await lend(output, run) };
		},
	};
}

interface Command {
	script: string;
	dir: string;
	/** "NAME=value" sets a variable and "NAME" removes one. */
	env: string[];
	output: Handle<"output">;
	/** In seconds. Go also aborts the signal then. */
	timeout?: number;
}

/** Returns the method behind Go's `tools.Shell`. */
export function shellMethod(options: BashToolOptions, extraEnv: Environment = {}) {
	const { operations = createLocalBashOperations(options), spawnHook = (context) => context } = options;
	return async ({ script, dir, env: changes, output, timeout }: Command, { signal }: Incoming) => {
		const { command, cwd, env } = spawnHook({
			command: script,
			cwd: dir,
			env: { ...changed(process.env, changes), ...extraEnv },
		});
		const onData = (data: Buffer) => notify(`${output}.write`, Buffer.from(data).toString("base64"));
		return (await operations.exec(command, cwd, { onData, signal, env, timeout })).exitCode;
	};
}

/** Exposes operations for the one command that a `user_bash` handler took over. */
export function lendOnce(operations: BashOperations): string {
	const exec = shellMethod({ operations });
	const { name, close } = expose({ exec: (command: Command, call) => exec(command, call).finally(close) });
	return name;
}

function changed(base: Environment, changes: string[]): Environment {
	const env = { ...base };
	for (const change of changes) {
		const [name = "", value] = change.split(/=(.*)/s);
		if (value === undefined) delete env[name];
		else env[name] = value;
	}
	return env;
}
