// The `ctx` objects. Their members are their own properties, since extensions spread them and take them apart.

import type { ModelRegistry } from "../pi-coding-agent/model-registry.ts";
import type { SessionManager } from "../pi-coding-agent/session-manager.ts";
import type {
	CallableTool,
	CompactOptions,
	ExtensionCommandContext,
	ExtensionContext,
	ExtensionToolContext,
	ExtensionUIContext,
} from "../types/context.ts";
import type { AgentToolResult, CompactionResult } from "../types/session.ts";
import type { ToolInfo } from "../types/tools.ts";
import type { ExtensionSet, Scope } from "./extension-set.ts";
import { lend } from "./ipc.ts";

/** Makes the contexts of one extension set. Each part loads when an extension first touches it. */
export class Contexts implements Scope {
	readonly #loaded: ExtensionSet;
	#ui: ExtensionUIContext | undefined;
	#log: SessionManager | undefined;
	#models: ModelRegistry | undefined;
	#run: { id: number; signal: AbortSignal } | undefined;

	constructor(loaded: ExtensionSet) {
		this.#loaded = loaded;
	}

	get ui(): ExtensionUIContext {
		this.#ui ??= (require("./ui.ts") as typeof import("./ui.ts")).createUI(this.#loaded);
		return this.#ui;
	}

	get log(): SessionManager {
		type Module = typeof import("../pi-coding-agent/session-manager.ts");
		const { SessionManager } = require("../pi-coding-agent/session-manager.ts") as Module;
		this.#log ??= new SessionManager(this.#loaded.session.ask("log"));
		return this.#log;
	}

	get models(): ModelRegistry {
		type Module = typeof import("../pi-coding-agent/model-registry.ts");
		const { ModelRegistry } = require("../pi-coding-agent/model-registry.ts") as Module;
		this.#models ??= new ModelRegistry(this.#loaded.session.ask("models"), this.#loaded);
		return this.#models;
	}

	/** The signal of the current run: the same object for as long as that lasts. */
	get signal(): AbortSignal | undefined {
		const { session } = this.#loaded;
		const { id, aborted } = session.ask("run");
		if (id === 0) return undefined;
		if (this.#run?.id !== id) {
			const controller = new AbortController();
			this.#run = { id, signal: controller.signal };
			if (aborted) controller.abort();
			else void session.call("awaitAbort", id).then((aborted) => aborted && controller.abort());
		}
		return this.#run.signal;
	}

	context(): ExtensionContext {
		const scope = this;
		const loaded = this.#loaded;
		const { session } = loaded;
		return {
			cwd: loaded.cwd,
			mode: loaded.mode,
			hasUI: loaded.mode === "tui" || loaded.mode === "rpc",
			get ui() {
				return scope.ui;
			},
			get sessionManager() {
				return scope.log;
			},
			get modelRegistry() {
				return scope.models;
			},
			get signal() {
				return scope.signal;
			},
			get model() {
				return session.ask("model") ?? undefined;
			},
			get scopedModels() {
				return session.ask("scopedModels");
			},
			get thinkingLevel() {
				return session.ask("thinkingLevel");
			},
			isIdle: () => session.ask("isIdle"),
			isProjectTrusted: () => session.ask("isTrusted"),
			hasPendingMessages: () => session.ask("hasPendingMessages"),
			getContextUsage: () => session.ask("contextUsage") ?? undefined,
			getSystemPrompt: () => session.ask("systemPrompt"),
			abort: () => session.ask("abort"),
			shutdown: () => session.ask("shutdown"),
			compact: ({ customInstructions, onComplete, onError = () => {} }: CompactOptions = {}) =>
				void (session.call("compact", customInstructions ?? "") as Promise<CompactionResult>).then(onComplete, onError),
		};
	}

	toolContext(callerId: string, callerSignal: AbortSignal): ExtensionToolContext {
		const { session } = this.#loaded;
		let calls = 0;
		const executeTool: ExtensionToolContext["executeTool"] = (name, args, { signal = callerSignal, onUpdate } = {}) =>
			lend({ update: (partial: AgentToolResult) => onUpdate?.(partial) }, (progress) =>
				session.call("executeTool", { id: `${callerId}/${++calls}`, callerId, name, args, progress }, signal),
			);
		const callable = (tool: ToolInfo): CallableTool => ({
			...tool,
			execute: async (_id, args, signal, onUpdate) => (await executeTool(tool.name, args, { signal, onUpdate })).result,
		});
		return Object.defineProperties(this.context() as ExtensionToolContext, {
			executeTool: { enumerable: true, value: executeTool },
			tools: { enumerable: true, get: () => (session.ask("callableTools") as ToolInfo[]).map(callable) },
		});
	}

	commandContext(): ExtensionCommandContext {
		const { sessionControl } = require("./control.ts") as typeof import("./control.ts");
		return Object.assign(this.context(), sessionControl(this.#loaded));
	}
}
