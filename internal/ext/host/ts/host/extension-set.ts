// What the parts of the host know of each other. The class in ./loaded.ts loads each part when an
// extension first needs it, and the parts see that class only through these interfaces.

import type { ModelRegistry } from "../pi-coding-agent/model-registry.ts";
import type { SessionManager } from "../pi-coding-agent/session-manager.ts";
import type { EventBus, PendingNamespace, ToolDefinition } from "../types/api.ts";
import type {
	ExtensionCommandContext,
	ExtensionContext,
	ExtensionMode,
	ExtensionToolContext,
} from "../types/context.ts";
import type { ExtensionEvent, RegisteredMcpServer } from "../types/events.ts";
import type { Extension } from "./extension.ts";
import type { Handle, Incoming } from "./ipc.ts";
import type { RemoteSession } from "./session.ts";

/** One load of the extensions into one session. A reload or a move to another session makes a new one. */
export interface ExtensionSet {
	readonly extensions: Extension[];
	readonly flags: Map<string, boolean | string | undefined>;
	readonly mcpServers: Map<string, RegisteredMcpServer>;
	readonly pendingNamespaces: Map<string, PendingNamespace>;
	readonly bus: EventBus;
	readonly session: RemoteSession;
	readonly registry: Handle<"registry">;
	readonly cwd: string;
	readonly mode: ExtensionMode;
	readonly started: boolean;
	/** What the contexts of this set share. Loading alone needs none of it. */
	readonly scope: Scope;
	/** Lets the start wait a little for work such as fetching a provider's models, so that `--model` can name them. */
	holdLoad(work: Promise<void>): void;
	/** Runs an event's handlers, and returns the members of the event that they changed. */
	emit(event: ExtensionEvent, call?: Incoming): Promise<object | undefined>;
	/** Tells the user of an extension's fault. `event` names what it was doing. */
	report(path: string, event: string, thrown: unknown): void;
	/** Tells Go whose code is about to run, so that it can name one that is slow or stuck. */
	enter(path: string, trigger: string): void;
	/** Tells Go that the wait is the user's, and no extension is slow. */
	waitingForUser(waiting: boolean): void;
	/** The first extension to register a name has it. */
	tool(name: string): ToolDefinition | undefined;
	/** Returns the set that has taken this one's place after a move to another session. */
	successor(): ExtensionSet;
	onChange(listener: () => void): void;
	changed(): void;
	onClose(listener: () => void): void;
}

/** Makes the `ctx` objects of one set. */
export interface Scope {
	readonly log: SessionManager;
	readonly models: ModelRegistry;
	context(): ExtensionContext;
	toolContext(callerId: string, callerSignal: AbortSignal): ExtensionToolContext;
	commandContext(): ExtensionCommandContext;
}
