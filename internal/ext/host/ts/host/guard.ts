// Extensions take the process for Pi's own. This keeps what they do to it from harming the others or the screen.

import { embedded } from "tau:runtime";
import { describeError, notify } from "./ipc.ts";

let hasTerminal = false;

/** Returns the one function that still ends the process. */
export function guardProcess(): () => void {
	(process as NodeJS.EventEmitter).on("needsNode", (error: Error) => notify("host.gap", describeError(error)));

	const report = (thrown: unknown) =>
		notify(Object(thrown).code === "ERR_NEEDS_NODE" ? "host.uncaughtGap" : "host.fault", describeError(thrown));
	process.on("uncaughtException", report).on("unhandledRejection", report);

	// These reach the whole process group, and Tau still has session_shutdown to send.
	for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => {});

	const exit = process.exit.bind(process);
	process.exit = (code) => {
		throw new Error(`process.exit(${code ?? ""}) was called; an extension ends Tau with ctx.shutdown()`);
	};

	shareEnvironment();
	return () => {
		// As it exits, Node puts the terminal back as it found it: raw, although Tau has restored it by now.
		if (!embedded && hasTerminal) process.on("exit", () => process.kill(process.pid, "SIGKILL"));
		exit(0);
	};
}

/** Passes changes of `process.env` on to Tau, which runs the commands and reads providers' keys. */
export function shareEnvironment(): void {
	const shared = new Proxy(process.env, {
		set(env, name: string, value: unknown) {
			env[name] = String(value);
			notify("host.setenv", { name, value: env[name] });
			return true;
		},
		deleteProperty(env, name: string) {
			notify("host.setenv", { name });
			return delete env[name];
		},
	});
	function replace(next: NodeJS.ProcessEnv): void {
		for (const name of Object.keys(shared)) if (!(name in next)) delete shared[name];
		for (const [name, value] of Object.entries(next)) if (shared[name] !== value) shared[name] = value;
	}
	Object.defineProperty(process, "env", { get: () => shared, set: replace });
}

const ESCAPE = "\x1b";
const BELL = "\x07";

/**
 * Sends output to Tau, for when the process has the terminal and plain text would tear the screen.
 * What starts with a control sequence is meant for the terminal itself, and passes. Input comes from Tau.
 */
export function captureOutput(): void {
	hasTerminal = true;
	const input = Object.getOwnPropertyDescriptor(process, "stdin");
	const real = (): NodeJS.ReadStream => input?.get?.call(process) ?? input?.value;
	const shared = () => (require("./stdin.ts") as typeof import("./stdin.ts")).sharedInput(real);
	Object.defineProperty(process, "stdin", { configurable: true, enumerable: true, get: shared });
	for (const name of ["stdout", "stderr"] as const) {
		const original = Object.getOwnPropertyDescriptor(process, name);
		let stream: NodeJS.WriteStream | undefined;
		// Streams are costly to load, so they are wrapped when they are first used.
		const get = () => (stream ??= captured(original?.get?.call(process) ?? original?.value));
		Object.defineProperty(process, name, { configurable: true, enumerable: true, get });
	}
}

function captured(stream: NodeJS.WriteStream): NodeJS.WriteStream {
	const write = stream.write.bind(stream) as (...args: unknown[]) => boolean;
	stream.write = (chunk: string | Uint8Array, ...rest: unknown[]) => {
		const text = typeof chunk === "string" ? chunk : Buffer.from(chunk).toString();
		if (addressesTerminal(text)) return write(chunk, ...rest);
		notify("host.output", text);
		const done = rest.at(-1);
		if (typeof done === "function") queueMicrotask(() => done());
		return true;
	};
	return stream;
}

function addressesTerminal(text: string): boolean {
	const coloured = /^.\[[\d;]*m/.test(text);
	return text.startsWith(BELL) || (text.startsWith(ESCAPE) && !coloured);
}
