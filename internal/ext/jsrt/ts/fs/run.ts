// Runs an operation of ./operations.ts, blocking or not.

import { lookup } from "tau:registry";
import { callAsync } from "../engine/go.ts";

/** A call into Go, with what an error is to say about it. */
interface Call {
	name: string;
	args: unknown[];
	syscall: string;
	path?: string;
	dest?: string;
}

/** A value from the caller's own code, which may be a promise unless the operation blocks. */
interface Wait {
	wait: unknown;
}

export type Steps<T> = Generator<Call | Wait, T, unknown>;

export function* go<T = void>(call: Call): Steps<T> {
	try {
		return (yield call) as T;
	} catch (error) {
		throw explain(error as Error, call);
	}
}

/** Words an error of the operating system as Node does. */
export function explain(
	error: Error & { code?: string; reason?: string },
	{ syscall, path, dest }: Omit<Call, "name" | "args">,
): Error {
	if (!error.reason) return error;
	const files = [path, dest].filter((file) => file !== undefined).map((file) => ` '${file}'`);
	error.message = `${error.code}: ${error.reason}, ${syscall}${files.join(" ->")}`;
	delete error.reason;
	return Object.assign(error, { syscall }, path !== undefined && { path }, dest !== undefined && { dest });
}

const functions: Record<string, (...args: unknown[]) => unknown> = {};

function callSync({ name, args }: Call): unknown {
	functions[name] ??= lookup(name);
	return functions[name](...args);
}

export function runSync<T>(steps: Steps<T>): T {
	let step = steps.next();
	while (!step.done) {
		const call = step.value;
		let result: unknown;
		try {
			result = "wait" in call ? call.wait : callSync(call);
		} catch (error) {
			step = steps.throw(error);
			continue;
		}
		step = steps.next(result);
	}
	return step.value;
}

export async function runAsync<T>(steps: Steps<T>): Promise<T> {
	let step = steps.next();
	while (!step.done) {
		const call = step.value;
		step = await ("wait" in call ? Promise.resolve(call.wait) : callAsync(undefined, call.name, ...call.args)).then(
			(result) => steps.next(result),
			(error) => steps.throw(error),
		);
	}
	return step.value;
}
