// What only commands may do: wait for the agent, and move to another session or branch.

import { SessionManager } from "../pi-coding-agent/session-manager.ts";
import type {
	ExtensionCommandContext,
	ExtensionContext,
	ReplacedSessionContext,
	ReplacementOptions,
} from "../types/context.ts";
import { ask, lend } from "./ipc.ts";
import { Runner, runnerOfSession } from "./runner.ts";

export function sessionControl(runner: Runner): Omit<ExtensionCommandContext, keyof ExtensionContext> {
	const { session } = runner;

	async function replace(method: string, params: object, { withSession }: ReplacementOptions) {
		const cancelled = await session.call<boolean>(method, params);
		if (!cancelled && withSession) await withSession(replacedContext(session.name));
		return { cancelled };
	}

	return {
		getSystemPromptOptions: () => session.ask("promptOptions"),
		waitForIdle: () => session.call("waitForIdle"),
		reload: () => session.call("reload"),
		newSession: (options = {}) =>
			lend({ setup: (log: string) => options.setup?.(new SessionManager(log)) }, (name) =>
				replace("newSession", { parentSession: options.parentSession, setup: options.setup && name }, options),
			),
		fork: (entryId, options = {}) => replace("fork", { entryId, position: options.position }, options),
		switchSession: (path, options = {}) => replace("switchSession", { path }, options),
		navigateTree: async (targetId, options = {}) => ({
			cancelled: await session.call<boolean>("navigateTree", {
				...options,
				targetId,
				userWantsSummary: options.summarize,
			}),
		}),
	};
}

/** Where the extensions' new runner lives in another process, this context gets an empty one of its own. */
function replacedContext(name: string): ReplacedSessionContext {
	const runner =
		runnerOfSession(name) ??
		new Runner({ registry: `${name}-replaced`, session: name, cwd: ask<string>(`${name}.cwd`) });
	const { session } = runner;
	return Object.assign(runner.scope.commandContext(), {
		sendMessage: (message, options) => session.call("sendMessage", { message, ...options, wait: true }),
		sendUserMessage: (content, options) => session.call("sendUserMessage", { content, ...options, wait: true }),
	} satisfies Partial<ReplacedSessionContext>);
}
