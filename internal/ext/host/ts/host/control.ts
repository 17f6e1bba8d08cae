// What only commands may do: wait for the agent, and move to another session or branch.

import { SessionManager } from "../pi-coding-agent/session-manager.ts";
import type {
	ExtensionCommandContext,
	ExtensionContext,
	ReplacedSessionContext,
	ReplacementOptions,
} from "../types/context.ts";
import type { BuildSystemPromptOptions } from "../types/events.ts";
import type { ExtensionSet } from "./extension-set.ts";
import { lend, type Params } from "./ipc.ts";

export function sessionControl(loaded: ExtensionSet): Omit<ExtensionCommandContext, keyof ExtensionContext> {
	const { session } = loaded;

	async function replace(
		method: "newSession" | "fork" | "switchSession",
		params: Params<"<session>.fork">[0],
		{ withSession }: ReplacementOptions,
	) {
		const cancelled = await session.call(method, params);
		if (!cancelled && withSession) await withSession(replacedContext(loaded.successor()));
		return { cancelled };
	}

	return {
		getSystemPromptOptions: () => session.ask("promptOptions") as BuildSystemPromptOptions,
		waitForIdle: () => session.call("waitForIdle"),
		reload: () => session.call("reload"),
		newSession: (options = {}) =>
			lend({ setup: (log: string) => options.setup?.(new SessionManager(log)) }, (name) =>
				replace("newSession", { parentSession: options.parentSession, setup: options.setup && name }, options),
			),
		fork: (entryId, options = {}) => replace("fork", { entryId, position: options.position }, options),
		switchSession: (path, options = {}) => replace("switchSession", { path }, options),
		navigateTree: async (targetId, options = {}) => ({
			cancelled: await session.call("navigateTree", {
				...options,
				targetId,
				userWantsSummary: options.summarize,
			}),
		}),
	};
}

export function replacedContext(loaded: ExtensionSet): ReplacedSessionContext {
	const { session } = loaded;
	return Object.assign(loaded.scope.commandContext(), {
		sendMessage: (message, options) => session.call("sendMessage", { message, ...options, wait: true }),
		sendUserMessage: (content, options) => session.call("sendUserMessage", { content, ...options, wait: true }),
	} satisfies Partial<ReplacedSessionContext>);
}
