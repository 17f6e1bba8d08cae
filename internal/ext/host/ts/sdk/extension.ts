// An extension that a loader has run before there is a session, so that a program can see what it registers.

import { exec } from "../host/exec.ts";
import type { Handler } from "../host/extension.ts";
import type {
	CommandOptions,
	EntryRenderer,
	EventBus,
	ExtensionAPI,
	ExtensionFactory,
	MessageRenderer,
	ShortcutOptions,
	ToolDefinition,
} from "../types/api.ts";
import type { SourceInfo } from "../types/session.ts";
import type { Bundled, MarkedFactory } from "./bundled.ts";

export interface RegisteredTool {
	definition: ToolDefinition;
	sourceInfo: SourceInfo;
}

type Flag = Parameters<ExtensionAPI["registerFlag"]>[1];

/** What the extensions of one loader share. */
export interface Surroundings {
	cwd: string;
	events: EventBus;
	flagValues: Map<string, boolean | string>;
}

/** The methods of `pi` that can wait for a session, since a factory needs no answer from them. */
const REGISTRATIONS = `on registerTool registerCommand registerShortcut registerFlag registerMessageRenderer
	registerEntryRenderer registerToolRenderer registerMarkdownTransformer registerProvider unregisterProvider
	registerVirtualModel unregisterVirtualModel registerMcpServer unregisterMcpServer registerPendingNamespace`.split(
	/\s+/,
);

const ACTIONS = `sendMessage sendUserMessage appendEntry appendUsage setLabel setSessionName getSessionName
	getActiveTools setActiveTools getAllTools getCommands getSettings setModel getThinkingLevel setThinkingLevel
	getMcpServers getPendingNamespaces`.split(/\s+/);

class NoSessionYet extends Error {}

type Method = (...args: unknown[]) => unknown;

/** A call that waits for a session. `undo` is what `pi.on` has returned there. */
interface Registration {
	method: string;
	args: unknown[];
	undo?: unknown;
}

/**
 * As in Pi, the factory runs once, when the loader is reloaded, and the first session takes over what it
 * has registered. Each later session runs the factory for itself, so that sessions share no state. So does
 * the first, if the factory asks something that only a session knows.
 */
export class LoadedExtension {
	readonly path: string;
	readonly resolvedPath: string;
	readonly sourceInfo: SourceInfo;
	readonly bundled: Bundled | undefined;
	readonly handlers = new Map<string, Handler[]>();
	readonly tools = new Map<string, RegisteredTool>();
	readonly commands = new Map<string, CommandOptions & { name: string; sourceInfo: SourceInfo }>();
	readonly flags = new Map<string, Flag & { name: string; extensionPath: string }>();
	readonly shortcuts = new Map<string, ShortcutOptions & { shortcut: string; extensionPath: string }>();
	readonly messageRenderers = new Map<string, MessageRenderer>();
	readonly entryRenderers = new Map<string, EntryRenderer>();
	readonly #run: ExtensionFactory;
	readonly #surroundings: Surroundings;
	#takeOver: ((pi: ExtensionAPI) => void) | undefined;

	constructor(sourceInfo: SourceInfo, run: MarkedFactory, surroundings: Surroundings) {
		this.path = sourceInfo.path;
		this.resolvedPath = sourceInfo.path;
		this.sourceInfo = sourceInfo;
		this.bundled = run.bundled;
		this.#run = run;
		this.#surroundings = surroundings;
	}

	/** What a session runs. It is a property, so that it outlasts a program's `{ ...extension }`. */
	readonly factory: ExtensionFactory = (pi) => {
		const takeOver = this.#takeOver;
		this.#takeOver = undefined;
		if (takeOver) return takeOver(pi);
		this.handlers.clear();
		const { api, bind } = this.#createAPI();
		bind(pi);
		return this.#run(api);
	};

	async preload(): Promise<void> {
		const { api, bind } = this.#createAPI();
		try {
			await this.#run(api);
			this.#takeOver = bind;
		} catch (error) {
			if (!(error instanceof NoSessionYet)) throw error;
		}
	}

	/** Returns a `pi` that keeps its registrations until `bind` gives it the real one. */
	#createAPI(): { api: ExtensionAPI; bind(pi: ExtensionAPI): void } {
		const { cwd, events, flagValues } = this.#surroundings;
		const waiting = new Set<Registration>();
		let real: ExtensionAPI | undefined;
		const forward = (method: string, args: unknown[]) => {
			if (!real) throw new NoSessionYet(`pi.${method} needs a session`);
			return (real[method as keyof ExtensionAPI] as Method)(...args);
		};
		const register = (method: string, args: unknown[]) => {
			const registration: Registration = { method, args };
			if (real) registration.undo = forward(method, args);
			else waiting.add(registration);
			this.#list(method, args);
			if (method !== "on") return undefined;
			return () => void (waiting.delete(registration) || (registration.undo as Method)());
		};
		const methods = (names: string[], run: typeof forward) =>
			Object.fromEntries(names.map((name) => [name, (...args: unknown[]) => run(name, args)]));
		const own: Partial<ExtensionAPI> = {
			events,
			exec: (command, args, options) =>
				real ? real.exec(command, args, options) : exec(command, args, { ...options, cwd: options?.cwd ?? cwd }),
			getFlag: (name) => (real ? real.getFlag(name) : (flagValues.get(name) ?? this.flags.get(name)?.default)),
		};
		const bind = (pi: ExtensionAPI) => {
			real = pi;
			for (const registration of waiting) registration.undo = forward(registration.method, registration.args);
			waiting.clear();
		};
		return { api: { ...methods(REGISTRATIONS, register), ...methods(ACTIONS, forward), ...own } as ExtensionAPI, bind };
	}

	#list(method: string, [first, second]: unknown[]): void {
		const { sourceInfo, path: extensionPath } = this;
		const [name, definition] = [first as string, first as ToolDefinition];
		const options = Object(second);
		if (method === "on") this.handlers.set(name, [...(this.handlers.get(name) ?? []), options]);
		if (method === "registerTool") this.tools.set(definition.name, { definition, sourceInfo });
		if (method === "registerCommand") this.commands.set(name, { ...options, name, sourceInfo });
		if (method === "registerFlag") this.flags.set(name, { ...options, name, extensionPath });
		if (method === "registerShortcut") this.shortcuts.set(name, { ...options, shortcut: name, extensionPath });
		if (method === "registerMessageRenderer") this.messageRenderers.set(name, options);
		if (method === "registerEntryRenderer") this.entryRenderers.set(name, options);
	}
}
