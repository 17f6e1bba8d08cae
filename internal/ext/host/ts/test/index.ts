// tau/test: what the test files of `tau ext test` import.

import { ask, describeError } from "../host/ipc.ts";
import type { ExtensionAPI } from "../types/api.ts";
import { type Reply, Tau } from "./tau.ts";

export type { CallResult, Reply, Tau } from "./tau.ts";

const TIME_LIMIT_MS = 60_000;

const tests: { name: string; body(tau: Tau): unknown }[] = [];

/** Adds a test. It gets a Tau of its own, with an empty home and project and a scripted model. */
export function test(name: string, body: (tau: Tau) => unknown): void {
	tests.push({ name, body });
}

/** A reply of text. */
export function say(text: string): Reply {
	return { text };
}

/** A reply that calls a tool. */
export function call(name: string, args: object): Reply {
	return { calls: [{ name, arguments: args }] };
}

/** The extension as which a test file is loaded. See internal/ext/exttest. */
export function runner(pi: ExtensionAPI): void {
	pi.registerCommand("test", {
		async handler() {
			for (const { name, body } of tests) {
				const tau = new Tau(ask("test.begin"));
				let timer: NodeJS.Timeout | undefined;
				const late = new Promise((_, fail) => {
					timer = setTimeout(() => fail(new Error(`not done after ${TIME_LIMIT_MS / 1000} s`)), TIME_LIMIT_MS);
				});
				const failure = await Promise.race([(async () => body(tau))(), late]).then(
					() => undefined,
					(thrown) => describeError(thrown),
				);
				clearTimeout(timer);
				const early = tau.abandon()
					? { message: "the test ended before the agent did; is an await missing?" }
					: undefined;
				await tau.stop();
				ask("test.end", { name, failure: failure ?? early ?? tau.unexpectedError() });
			}
		},
	});
}
