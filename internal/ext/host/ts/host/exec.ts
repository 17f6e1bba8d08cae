import type { ExecOptions, ExecResult } from "../types/api.ts";
import { call } from "./ipc.ts";

/** `pi.exec`. It fails where Node's spawn would throw, and with the same codes. */
export async function exec(
	command: string,
	given: unknown[] = [],
	{ signal, ...options }: ExecOptions & { cwd: string },
): Promise<ExecResult> {
	const args = given.map(String);
	if (command === "" || [command, ...args].some((text) => text.includes("\0"))) {
		const error = new TypeError("A program needs a name, and neither that nor an argument can hold a null byte");
		throw Object.assign(error, { code: "ERR_INVALID_ARG_VALUE" });
	}
	const { refusal, ...result } = await call("process.exec", { ...options, command, args, env: process.env }, signal);
	if (refusal) throw Object.assign(new Error(`spawn ${refusal}`), { code: refusal, syscall: "spawn" });
	return result;
}
