import type { ExtensionFactory, PendingNamespace, SourceInfo } from "../types/api.ts";
import type { ExtensionMode } from "../types/context.ts";
import type { ExtensionEvent, RegisteredMcpServer } from "../types/events.ts";
import type { AgentToolResult, ToolDefinition } from "../types/tools.ts";
import { createAPI } from "./api.ts";
import type { Scope } from "./context.ts";
import { createEventBus } from "./event-bus.ts";
import { Extension } from "./extension.ts";
import { ask, describeError, type Incoming, notify, serve } from "./ipc.ts";
import { RemoteSession } from "./session.ts";

/** The names of a runner's counterparts in Go. */
export interface RunnerAddress {
	/** Takes registrations, and addresses the runner by the same name. */
	registry: string;
	session: string;
	cwd: string;
}

interface Invocation {
	path: string;
	name: string;
}

const MAX_HOLD_MS = 2000;
const open = new Map<string, Runner>();

/** Returns the runner that Go knows by a name. */
export function runnerNamed(registry: string): Runner {
	const runner = open.get(registry);
	if (!runner) throw new Error("the extensions were unloaded");
	return runner;
}

/** Returns the runner that this process has in a session, if any. */
export function runnerOfSession(name: string): Runner | undefined {
	return [...open.values()].findLast((runner) => runner.session.name === name);
}

/** One load of the extensions into one session. A reload or a move to another session makes a new one. */
export class Runner {
	readonly extensions: Extension[] = [];
	readonly flags = new Map<string, boolean | string | undefined>();
	readonly mcpServers = new Map<string, RegisteredMcpServer>();
	readonly pendingNamespaces = new Map<string, PendingNamespace>();
	readonly bus = createEventBus();
	readonly session: RemoteSession;
	readonly registry: string;
	readonly cwd: string;
	readonly #changeListeners = new Set<() => void>();
	readonly #closeListeners = new Set<() => void>();
	readonly #holds: Promise<void>[] = [];
	#loading = 0;
	#shutDown = false;
	#scope: Scope | undefined;
	#mode: ExtensionMode | undefined;

	constructor({ registry, session, cwd }: RunnerAddress) {
		this.registry = registry;
		this.cwd = cwd;
		this.session = new RemoteSession(session);
		this.onClose(this.#serve());
		open.set(registry, this);
	}

	get mode(): ExtensionMode {
		this.#mode ??= ask<ExtensionMode>(`${this.session.name}.mode`);
		return this.#mode;
	}

	get started(): boolean {
		return this.#loading === 0;
	}

	/** What the contexts of this runner share. Loading alone needs none of it. */
	get scope(): Scope {
		this.#scope ??= new (require("./context.ts") as typeof import("./context.ts")).Scope(this);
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
		this.changed();
		if (this.#holds.length > 0) await this.#awaitHolds();
	}

	/** Lets the start wait a little for work such as fetching a provider's models, so that `--model` can name them. */
	holdLoad(work: Promise<void>): void {
		this.#holds.push(work.catch((error) => this.report(this.extensions.at(-1)?.path ?? "", "refresh_models", error)));
	}

	async #awaitHolds(): Promise<void> {
		const { promise: overdue, resolve } = Promise.withResolvers<void>();
		const timer = setTimeout(resolve, MAX_HOLD_MS);
		await Promise.race([Promise.all(this.#holds.splice(0)), overdue]);
		clearTimeout(timer);
	}

	/** Runs an event's handlers, and returns the members of the event that they changed. */
	emit(event: ExtensionEvent, call?: Incoming): Promise<object | undefined> {
		// A program may announce the end itself before it disposes of a session, as it must in Pi.
		if (event.type === "session_shutdown") {
			if (this.#shutDown) return Promise.resolve(undefined);
			this.#shutDown = true;
		}
		return (require("./rules.ts") as typeof import("./rules.ts")).dispatch(this, event, call);
	}

	hasHandlers(event: string): boolean {
		return this.extensions.some(({ handlers }) => handlers.get(event)?.length);
	}

	/** Tells the user of an extension's fault. `event` names what it was doing. */
	report(path: string, event: string, thrown: unknown): void {
		notify(`${this.session.name}.report`, { path, event, error: describeError(thrown) });
	}

	/** Tells Go whose code is about to run, so that it can name one that is slow or stuck. */
	enter(path: string, activity: string): void {
		notify("host.enter", { path, activity });
	}

	/** Tells Go that the wait is the user's, and no extension is slow. */
	waitingForUser(waiting: boolean): void {
		notify("host.waitingForUser", waiting);
	}

	/** The first extension to register a name has it. */
	tool(name: string): ToolDefinition | undefined {
		return this.extensions.find((extension) => extension.tools.has(name))?.tools.get(name);
	}

	onChange(listener: () => void): void {
		this.#changeListeners.add(listener);
	}

	changed(): void {
		for (const listener of this.#changeListeners) listener();
		if (this.extensions.some((extension) => extension.draws) && this.mode === "tui") {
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

	#serve(): () => void {
		return serve(this.registry, {
			close: () => this.close(),
			emit: (event: ExtensionEvent, call) => this.emit(event, call),
			prepare: ({ name, args }: Invocation & { args: unknown }) => this.tool(name)?.prepareArguments?.(args),
			execute: (params: Invocation & { id: string; args: never; progress: string }, call) =>
				this.#execute(params, call),
			command: async ({ path, name, args }: Invocation & { args: string }) => {
				await this.#enter(path, `/${name}`).commands.get(name)?.handler(args, this.scope.commandContext());
			},
			complete: ({ path, name, args }: Invocation & { args: string }) =>
				this.#enter(path, `/${name}`).commands.get(name)?.getArgumentCompletions?.(args),
			shortcut: async ({ path, name }: Invocation) => {
				await this.#enter(path, name).shortcuts.get(name)?.handler(this.scope.context());
			},
		});
	}

	#enter(path: string, activity: string): Extension {
		const extension = this.extensions.find((extension) => extension.path === path);
		if (!extension) throw new Error(`${path} is not loaded`);
		this.enter(path, activity);
		return extension;
	}

	async #execute(params: Invocation & { id: string; args: never; progress: string }, call: Incoming) {
		const { path, name, id, args, progress } = params;
		const tool = this.#enter(path, name).tools.get(name);
		if (!tool) throw new Error(`${path} no longer has the tool ${name}`);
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
