import type { Bundler } from "tau:runtime";
import { ask, call } from "./ipc.ts";

/** The bundler in Tau's own process. */
export const bundler: Bundler = {
	resolve: (specifier, importer) => ask("host.resolve", { specifier, importer }),
	build: (path) => call("host.build", path),
	buildPart: (wanted) => call("host.buildPart", wanted),
};

/** Makes an error name the function that was missing as the source does. See the bundler's callee.go. */
function nameCallee(error: unknown): void {
	if (!(error instanceof TypeError)) return;
	const { value: original, configurable } = Object.getOwnPropertyDescriptor(error, "message") ?? {};
	if (!configurable || !/^([\w$.]+ is |\(0 ?, [\w$.]+\) is )?not a function$/.test(original)) return;
	const settle = (message: string) => {
		Object.defineProperty(error, "message", { value: message, writable: true, configurable: true });
		return message;
	};
	// Finding the name takes the source map, and most code that catches never reads the message.
	const get = () => {
		const callee = ask("host.callee", error.stack ?? "");
		return settle(callee ? `${callee} is not a function` : original);
	};
	Object.defineProperty(error, "message", { get, set: settle });
}

Object.defineProperty(globalThis, "__tau_caught", { value: nameCallee });
