import type { ExtensionFactory, PendingNamespace, ToolDefinition } from "../types/api.ts";
import type { ExtensionMode } from "../types/context.ts";
import type { ExtensionEvent, RegisteredMcpServer } from "../types/events.ts";
import type { AgentToolResult, SourceInfo } from "../types/session.ts";
import { createAPI } from "./api.ts";
import { createEventBus } from "./event-bus.ts";
import { Extension } from "./extension.ts";
import type { ExtensionSet, Scope } from "./extension-set.ts";
import { ask, describeError, type Handle, type Incoming, notify, serve } from "./ipc.ts";
import { patchWatch } from "./patch-watch.ts";
import { RemoteSession } from "./session.ts";

/** The names of an extension set's counterparts in Go. */
export interface SetAddress {
	/** Takes registrations, and addresses the extension set by the same name. */
	registry: Handle<"registry">;
	session: Handle<"session">;
	cwd: string;
}

interface Invocation {
	path: string;
	name: string;
}

const loadout = () => require("./loadout.ts") as typeof import("./loadout.ts");

const MAX_HOLD_MS = 2000;
const open = new Map<string, LoadedExtensions>();

/** Returns the extension set that Go knows by a name. */
export function setNamed(registry: string): LoadedExtensions {
	const loaded = open.get(registry);
	if (!loaded) throw new Error("the extensions were unloaded");
	return loaded;
}

export class LoadedExtensions implements ExtensionSet {
	readonly extensions: Extension[] = [];
	readonly flags = new Map<string, boolean | string | undefined>();
	readonly mcpServers = new Map<string, RegisteredMcpServer>();
	readonly pendingNamespaces = new Map<string, PendingNamespace>();
	readonly bus = createEventBus();
	readonly session: RemoteSession;
	readonly registry: Handle<"registry">;
	readonly cwd: string;
	readonly #changeListeners = new Set<() => void>();
	readonly #closeListeners = new Set<() => void>();
	readonly #holds: Promise<void>[] = [];
	readonly #expected = new Set<string>();
	#loading = 0;
	#shutDown = false;
	/** The extension whose code ran last. */
	#running = "";
	/** Is there while dialogs are open, and resolves when the last one closes. */
	#dialogs: PromiseWithResolvers<void> | undefined;
	#scope: Scope | undefined;
	#mode: ExtensionMode | undefined;

	constructor({ registry, session, cwd }: SetAddress) {
		this.registry = registry;
		this.cwd = cwd;
		this.session = new RemoteSession(session);
		this.onClose(this.#serve());
		open.set(registry, this);
	}

	get mode(): ExtensionMode {
		this.#mode ??= ask(`${this.session.name}.mode`) as ExtensionMode;
		return this.#mode;
	}

	get started(): boolean {
		return this.#loading === 0;
	}

	get scope(): Scope {
		this.#scope ??= new (require("./context.ts") as typeof import("./context.ts")).Contexts(this);
		return this.#scope;
	}

	/** Runs a factory. If it fails, nothing that it registered takes effect. */
	async load(source: SourceInfo, factory: ExtensionFactory): Promise<void> {
		const extension = new Extension(source);
		this.#loading++;
		try {
			await factory(createAPI(this, extension));
			this.extensions.push(extension);
			extension.activate();
		} catch (error) {
			extension.discard();
			throw error;
		} finally {
			this.#loading--;
		}
		this.#running = source.path;
		this.#noticePatches();
		this.changed();
		if (this.#holds.length > 0) await this.#awaitHolds();
	}

	holdLoad(work: Promise<void>): void {
		this.#holds.push(work.catch((error) => this.report(this.extensions.at(-1)?.path ?? "", "refresh_models", error)));
	}

	async #awaitHolds(): Promise<void> {
		const { promise: overdue, resolve } = Promise.withResolvers<void>();
		const timer = setTimeout(resolve, MAX_HOLD_MS);
		await Promise.race([Promise.all(this.#holds.splice(0)), overdue]);
		clearTimeout(timer);
	}

	emit(event: ExtensionEvent, call?: Incoming): Promise<object | undefined> {
		// A program may announce the end itself before it disposes of a session, as it must in Pi.
		if (event.type === "session_shutdown") {
			if (this.#shutDown) return Promise.resolve(undefined);
			this.#shutDown = true;
		}
		patchWatch.heard?.(this, event);
		return (require("./rules.ts") as typeof import("./rules.ts")).dispatch(this, event, call);
	}

	hasHandlers(event: string): boolean {
		return this.extensions.some(({ handlers }) => handlers.get(event)?.length);
	}

	report(path: string, event: string, thrown: unknown): void {
		notify(`${this.session.name}.report`, { path, event, error: describeError(thrown) });
	}

	warn(message: string): void {
		this.session.notify("notice", { message, notifyType: "warning" });
	}

	expect(event: string): void {
		const source = this.extensions[0]?.source;
		if (!source || this.#expected.has(event)) return;
		this.#expected.add(event);
		notify(`${this.registry}.subscribe`, { event, source });
	}

	enter(path: string, trigger: string): void {
		if (path !== this.#running && trigger !== "message_update") this.#noticePatches();
		this.#running = path;
		notify("host.enter", { path, trigger });
	}

	waitingForUser(waiting: boolean): void {
		notify("host.waitingForUser", waiting);
		this.#dialogs?.resolve();
		this.#dialogs = waiting ? Promise.withResolvers() : undefined;
	}

	/** Resolves when no dialog is open. The timer lets the code that waited for an answer act on it, or ask again. */
	async #answered(): Promise<void> {
		do {
			await this.#dialogs?.promise;
			await new Promise((resolve) => setTimeout(resolve));
		} while (this.#dialogs);
	}

	tool(name: string): ToolDefinition | undefined {
		return this.extensions.find((extension) => extension.tools.has(name))?.tools.get(name);
	}

	successor(): ExtensionSet {
		const { name } = this.session;
		// Where the new extensions live in another process, an empty set stands in for them.
		const registry = `${name}-replaced` as Handle<"registry">;
		return (
			[...open.values()].findLast(({ session }) => session.name === name) ??
			new LoadedExtensions({ registry, session: name, cwd: ask(`${name}.cwd`) })
		);
	}

	onChange(listener: () => void): void {
		this.#changeListeners.add(listener);
	}

	changed(): void {
		for (const listener of this.#changeListeners) listener();
		if ((patchWatch.draws || this.extensions.some((extension) => extension.draws)) && this.mode === "tui") {
			(require("./ui.ts") as typeof import("./ui.ts")).drawingOf(this);
		}
	}

	onClose(listener: () => void): void {
		this.#closeListeners.add(listener);
	}

	close(): void {
		for (const listener of this.#closeListeners) listener();
		open.delete(this.registry);
		this.bus.clear();
		this.session.invalidate();
	}

	#noticePatches = (): void => {
		if (open.has(this.registry)) patchWatch.check?.(this, this.#running);
	};

	#serve(): () => void {
		return serve(this.registry, {
			close: () => this.close(),
			answered: () => this.#answered(),
			emit: (event: ExtensionEvent, call) =>
				event.type === "message_update" ? this.emit(event, call) : this.emit(event, call).finally(this.#noticePatches),
			prepare: ({ name, args }: Invocation & { args: unknown }) => this.tool(name)?.prepareArguments?.(args),
			prepareLoadout: (at: Invocation) => loadout().prepareLoadout(this, this.#tool(at)),
			directCallError: (at: Invocation & { args: string }) => loadout().directCallError(this, this.#tool(at), at.args),
			reachesTools: (at: Invocation & { args: never }) => loadout().reachesTools(this.#tool(at), at.args),
			execute: (params: Invocation & { id: string; args: never; progress: Handle<"progress"> }, call) =>
				this.#execute(params, call),
			command: async ({ path, name, args }: Invocation & { args: string }) => {
				await this.#enter(path, `/${name}`).commands.get(name)?.handler(args, this.scope.commandContext());
				this.#noticePatches();
			},
			complete: ({ path, name, args }: Invocation & { args: string }) =>
				this.#enter(path, `/${name}`).commands.get(name)?.getArgumentCompletions?.(args),
			shortcut: async ({ path, name }: Invocation) => {
				await this.#enter(path, name).shortcuts.get(name)?.handler(this.scope.context());
			},
		});
	}

	#enter(path: string, trigger: string): Extension {
		const extension = this.extensions.find((extension) => extension.path === path);
		if (!extension) throw new Error(`${path} is not loaded`);
		this.enter(path, trigger);
		return extension;
	}

	#tool({ path, name }: Invocation): ToolDefinition {
		const tool = this.#enter(path, name).tools.get(name);
		if (!tool) throw new Error(`${path} no longer has the tool ${name}`);
		return tool;
	}

	async #execute(params: Invocation & { id: string; args: never; progress: Handle<"progress"> }, call: Incoming) {
		const { id, args, progress } = params;
		const tool = this.#tool(params);
		let running = true;
		const update = (partial: AgentToolResult) => {
			if (running) notify(`${progress}.update`, partial);
		};
		try {
			return await tool.execute(id, args, call.signal, update, this.scope.toolContext(id, call.signal));
		} finally {
			running = false;
		}
	}
}
