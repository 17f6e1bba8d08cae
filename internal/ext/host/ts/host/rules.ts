// How each event passes through its handlers. A rule returns the members of Go's event (package hook) that changed.

import type { EventName, EventOf, ExtensionEvent } from "../types/events.ts";
import type { CustomMessage } from "../types/messages.ts";
import type { AgentToolResult } from "../types/session.ts";
import { Chain, Changes, Trace } from "./chain.ts";
import type { ExtensionSet } from "./extension-set.ts";
import { direct, type Incoming } from "./ipc.ts";

type Rule<Name extends EventName> = (chain: Chain<Name>) => Promise<object | undefined>;

export async function dispatch(
	loaded: ExtensionSet,
	event: ExtensionEvent,
	call?: Incoming,
): Promise<object | undefined> {
	const chain = new Chain<EventName>(loaded, event, call);
	const rule = rules[event.type] as Rule<EventName> | undefined;
	if (rule) return rule(chain);
	await chain.run();
	return undefined;
}

const rules: { [Name in EventName]?: Rule<Name> } = {
	async project_trust(chain) {
		let decision: object | undefined;
		await chain.run((result) => {
			if (result?.trusted === "yes" || result?.trusted === "no") decision = result;
			return decision !== undefined;
		});
		return decision;
	},

	async resources_discover(chain) {
		const found = { skillPaths: [] as string[], promptPaths: [] as string[], themePaths: [] as string[] };
		await chain.run((result) => {
			for (const kind of ["skillPaths", "promptPaths", "themePaths"] as const)
				found[kind].push(...(result?.[kind] ?? []));
		});
		return found;
	},

	session_before_switch: veto,
	session_before_fork: veto,

	session_before_compact(chain) {
		const { event, ctx, call } = chain;
		const { preparation } = event;
		const { read, written, edited } = preparation.fileOps;
		preparation.fileOps = { read: new Set(read), written: new Set(written), edited: new Set(edited) };
		event.signal = call.signal;
		Object.defineProperty(event, "branchEntries", { enumerable: true, get: () => ctx.sessionManager.getBranch() });
		return veto(chain);
	},

	async session_before_tree(chain) {
		chain.event.signal = chain.call.signal;
		const { cancel, summary, customInstructions, replaceInstructions, label } = (await veto(chain)) ?? {};
		return { cancel, summary, preparation: { customInstructions, replaceInstructions, label } };
	},

	async input(chain) {
		const { event } = chain;
		let handled = false;
		await chain.run((result) => {
			if (result?.action === "transform")
				Object.assign(event, { text: result.text, images: result.images ?? event.images });
			handled = result?.action === "handled";
			return handled;
		});
		return { text: event.text, images: event.images, handled };
	},

	async user_bash(chain) {
		let taken: object | undefined;
		await chain.run(
			(result) => {
				if (result?.result) taken = { result: result.result };
				else if (result?.operations) taken = { shell: shells().lendOnce(result.operations) };
				else if (result) throw new Error("a user_bash handler must return operations, a result or nothing");
				return taken !== undefined;
			},
			{ gate: true },
		);
		return taken;
	},

	async before_agent_start(chain) {
		const { event, ctx } = chain;
		const render = () => direct("prompt.render", event.systemPromptOptions);
		Object.defineProperty(event, "systemPrompt", { enumerable: true, get: render });
		ctx.getSystemPrompt = render;
		const { model } = ctx;
		event.systemPromptOptions.model = model && { id: model.id, name: model.name, provider: model.provider };
		const added: CustomMessage[] = [];
		const changes = new Changes(() => [event.systemPromptOptions, added]);
		const trace = new Trace(event);
		await chain.run((result, path) => {
			if (result?.message)
				added.push({ ...result.message, role: "custom", display: !!result.message.display, timestamp: Date.now() });
			if (result?.systemPrompt !== undefined) event.systemPromptOptions.forceSystemPrompt = result.systemPrompt;
			if (changes.check()) trace.add(path, () => ({ prompt: render(), messages: added }));
		});
		return changes.any ? { systemPromptOptions: event.systemPromptOptions, added, steps: trace.steps } : undefined;
	},

	turn_end: boundary,
	agent_before_settle: boundary,

	async message_update(chain) {
		const { updatesIn } = require("./updates.ts") as typeof import("./updates.ts");
		await chain.showEach(updatesIn(chain.loaded, chain.event as unknown as import("./updates.ts").UpdateBatch));
		return undefined;
	},

	async message_end(chain) {
		const { event } = chain;
		const changes = new Changes(() => event.message);
		await chain.run((result) => {
			const { message = event.message } = result ?? {};
			if (message.role !== event.message.role) throw new Error("a message_end handler must keep the message's role");
			event.message = message;
			changes.check();
		});
		return changes.any ? { message: event.message } : undefined;
	},

	context: conversation,
	context_with_system: conversation,

	async before_provider_headers(chain) {
		await chain.run();
		// Go's names are in lower case, so a handler's own spelling comes later and wins.
		const entries = Object.entries(chain.event.headers);
		return { headers: Object.fromEntries(entries.map(([name, value]) => [name.toLowerCase(), String(value ?? "")])) };
	},

	async before_provider_request(chain) {
		const { event } = chain;
		const changes = new Changes(() => event.payload);
		const trace = new Trace(event);
		await chain.run((result, path) => {
			event.payload = result ?? event.payload;
			if (changes.check()) trace.add(path, () => ({}));
		});
		return changes.any ? { payload: event.payload, steps: trace.steps } : undefined;
	},

	async cache_warming_decision(chain) {
		let { action } = chain.event;
		await chain.run((result) => {
			if (result?.action === "warm" || result?.action === "stop") action = result.action;
		});
		return { action };
	},

	async tool_call(chain) {
		let verdict: object | undefined;
		await chain.run(
			(result) => {
				if (result?.block) verdict = { block: true, reason: result.reason?.toString(), terminate: !!result.terminate };
				return verdict !== undefined;
			},
			{ gate: true },
		);
		return { ...verdict, input: chain.event.input };
	},

	async tool_result(chain) {
		const { event } = chain;
		const outcome = (): AgentToolResult => {
			const { content, details, structuredContent, usage, isError } = event;
			return { content, details, structuredContent, usage, isError };
		};
		const changes = new Changes(outcome);
		await chain.run((result = {}) => {
			// What described the old content may not describe the new.
			if (result.content) event.structuredContent = undefined;
			for (const key of ["content", "details", "structuredContent", "usage", "isError"] as const) {
				Object.assign(event, { [key]: result[key] ?? event[key] });
			}
			changes.check();
		});
		return changes.any ? outcome() : undefined;
	},
};

/** The last result counts, unless one cancels first. */
async function veto<Name extends Extract<EventName, `session_before_${string}`>>(chain: Chain<Name>) {
	let last: Record<string, unknown> | undefined;
	await chain.run((result) => {
		last = (result as typeof last) ?? last;
		return !!last?.cancel;
	});
	return last && ({ ...last, cancel: !!last.cancel } as Record<string, unknown>);
}

async function conversation<Name extends "context" | "context_with_system">(chain: Chain<Name>) {
	const event: EventOf<"context" | "context_with_system"> = chain.event;
	const changes = new Changes(() => event.messages);
	const trace = new Trace(event);
	const hasPrompt = () => event.messages[0]?.role === "system";
	let hadPrompt = hasPrompt();
	await chain.run((result, path) => {
		event.messages = (result as Partial<typeof event> | undefined)?.messages ?? event.messages;
		if (changes.check()) trace.add(path, () => ({ messages: event.messages }));
		if (hadPrompt && !hasPrompt()) {
			hadPrompt = false;
			throw new Error("the first message is no longer the system's, so the model gets no prompt and no tools");
		}
	});
	return changes.any ? { messages: event.messages, steps: trace.steps } : undefined;
}

async function boundary<Name extends "turn_end" | "agent_before_settle">(chain: Chain<Name>) {
	const event: EventOf<"agent_before_settle" | "turn_end"> = chain.event;
	Object.defineProperty(event, "context", {
		enumerable: true,
		get: () => chain.loaded.session.ask("preview", event.entries),
	});
	await chain.run((result) => {
		const proposal = result as Partial<typeof event> | undefined;
		event.entries = proposal?.entries ?? event.entries;
		event.continue = proposal?.continue ?? event.continue;
	});
	return { entries: event.entries, continue: !!event.continue };
}

function shells() {
	return require("../pi-coding-agent/shell.ts") as typeof import("../pi-coding-agent/shell.ts");
}
