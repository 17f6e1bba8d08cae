// The `pi` that an extension's default export receives.

import type { Theme } from "../draw/theme.ts";
import type { AutocompleteItem, Component } from "../pi-tui/index.ts";
import type { Static, TSchema } from "../typebox/index.ts";
import type {
	ExtensionCommandContext,
	ExtensionContext,
	ExtensionToolContext,
	SendMessageOptions,
	SendUserMessageOptions,
} from "./context.ts";
import type { EventName, EventOf, RegisteredMcpServer, ResultOf } from "./events.ts";
import type { CustomMessage, CustomMessageDraft, UserContent } from "./messages.ts";
import type {
	Model,
	ModelRoute,
	ModelRouteRequest,
	Provider,
	ProviderConfig,
	ThinkingLevel,
	VirtualModel,
} from "./models.ts";
import type { AgentToolResult, CustomEntry, SourceInfo, UsageRecord } from "./session.ts";
import type {
	AgentTool,
	AgentToolUpdateCallback,
	KeybindingHints,
	ToolAnnotations,
	ToolExposure,
	ToolInfo,
	ToolLoadout,
	ToolLoadoutChanges,
	ToolNamespace,
	ToolRendererResolver,
	ToolRenderers,
} from "./tools.ts";

/** Tau waits for an asynchronous factory before the session starts. */
export type ExtensionFactory = (pi: ExtensionAPI) => void | Promise<void>;

export interface ExtensionAPI {
	/** Returns a function that removes the handler. */
	on(event: "input", handler: ExtensionHandler<EventOf<"input">, ResultOf<"input">>): () => void;
	on(
		event: "project_trust",
		handler: ExtensionHandler<EventOf<"project_trust">, ResultOf<"project_trust">>,
	): () => void;
	on<Name extends EventName>(event: Name, handler: ExtensionHandler<EventOf<Name>, ResultOf<Name>>): () => void;

	/** A tool with the name of a built-in one replaces it. */
	registerTool<TParams extends TSchema, TDetails = unknown, TState = unknown>(
		tool: ToolDefinition<TParams, TDetails, TState>,
	): void;
	registerCommand(name: string, command: CommandOptions): void;
	/** `key` is like "ctrl+shift+p". */
	registerShortcut(key: string, shortcut: ShortcutOptions): void;
	registerFlag(name: string, flag: FlagOptions): void;
	getFlag(name: string): boolean | string | undefined;

	registerMessageRenderer<T = unknown>(customType: string, renderer: MessageRenderer<T>): void;
	registerEntryRenderer<T = unknown>(customType: string, renderer: EntryRenderer<T>): void;
	registerToolRenderer(resolver: ToolRendererResolver): void;
	registerMarkdownTransformer(
		transformer: MarkdownTransformer,
		options?: { messageTypes?: readonly MarkdownMessageType[] },
	): void;

	/** Adds a message that the model reads. */
	sendMessage<T = unknown>(message: CustomMessageDraft<T>, options?: SendMessageOptions): void;
	/** Acts as if the user had typed the message. */
	sendUserMessage(content: UserContent, options?: SendUserMessageOptions): void;
	/** Stores data in the session. The model does not see it. */
	appendEntry<T = unknown>(customType: string, data?: T): void;
	appendUsage(record: UsageRecord): void;
	setSessionName(name: string): void;
	getSessionName(): string | undefined;
	setLabel(entryId: string, label: string | undefined): void;

	/** Runs a program, without a shell. */
	exec(command: string, args: string[], options?: ExecOptions): Promise<ExecResult>;
	getActiveTools(): string[];
	setActiveTools(names: string[]): void;
	getAllTools(): ToolInfo[];
	getCommands(): SlashCommandInfo[];
	/** A copy of the user's and the project's settings, merged. */
	getSettings(): Record<string, unknown>;
	/** Resolves to false if the model's provider has no credentials. */
	setModel(model: Model): Promise<boolean>;
	getThinkingLevel(): ThinkingLevel;
	setThinkingLevel(level: ThinkingLevel): void;

	registerProvider(name: string, config: ProviderConfig): void;
	registerProvider(provider: Provider): void;
	unregisterProvider(name: string): void;
	registerVirtualModel<TState = unknown>(model: ExtensionVirtualModel<TState>): void;
	unregisterVirtualModel(provider: string, id: string): void;

	registerMcpServer(name: string, config: RegisteredMcpServer["config"]): void;
	unregisterMcpServer(name: string): void;
	getMcpServers(): RegisteredMcpServer[];
	/** Announces tools that are on their way, until `ready` settles. */
	registerPendingNamespace(namespace: ToolNamespace, ready: Promise<unknown>): void;
	getPendingNamespaces(): PendingNamespace[];

	/** Shared by all extensions. */
	readonly events: EventBus;
}

export interface EventBus {
	emit(channel: string, data: unknown): void;
	on(channel: string, listener: (data: unknown) => unknown): () => void;
}

export interface CommandOptions {
	description?: string;
	getArgumentCompletions?(prefix: string): AutocompleteItem[] | null | Promise<AutocompleteItem[] | null>;
	handler(args: string, ctx: ExtensionCommandContext): unknown;
}

export interface SlashCommandInfo {
	name: string;
	description?: string;
	source: "extension" | "prompt" | "skill";
	sourceInfo: SourceInfo;
}

export interface ShortcutOptions {
	description?: string;
	handler(ctx: ExtensionContext): unknown;
}

export interface FlagOptions {
	description?: string;
	type: "boolean" | "string";
	default?: boolean | string;
}

export interface ExecOptions {
	signal?: AbortSignal;
	/** Milliseconds. */
	timeout?: number;
	cwd?: string;
	/** Bytes of output at which the program is stopped. 256 MiB by default. */
	maxBuffer?: number;
}

export interface ExecResult {
	stdout: string;
	stderr: string;
	/** 128 plus the number of the signal, for a program that one ended. */
	code: number;
	killed: boolean;
	truncated: boolean;
}

export interface ExtensionVirtualModel<TState = unknown> extends VirtualModel {
	route(request: ModelRouteRequest<TState>, ctx: ExtensionContext): ModelRoute<TState> | Promise<ModelRoute<TState>>;
}

export interface PendingNamespace {
	namespace: ToolNamespace;
	ready: Promise<void>;
}

export type MessageRenderer<T = unknown> = (
	message: CustomMessage<T>,
	options: KeybindingHints & { expanded: boolean; outputPad: number },
	theme: Theme,
) => Component | undefined;

export type EntryRenderer<T = unknown> = (
	entry: CustomEntry<T>,
	options: KeybindingHints & { expanded: boolean },
	theme: Theme,
) => Component | undefined;

export type MarkdownMessageType = "user" | "assistant" | "assistant-thinking" | "custom" | "summary";

export type MarkdownTransformer = (
	markdown: string,
	context: { messageType: MarkdownMessageType; isStreaming: boolean; availableWidth: number },
) => string;

type NoResult = void | Promise<void>;

export type ExtensionHandler<Event, Result = unknown> = (
	event: Event,
	ctx: ExtensionContext,
) => Result | undefined | Promise<Result | undefined> | NoResult;

export interface ToolDefinition<TParams extends TSchema = TSchema, TDetails = unknown, TState = unknown>
	extends Omit<AgentTool<TParams, TDetails>, "execute">,
		ToolRenderers<Static<TParams>, TDetails, TState> {
	/** A line for the system prompt's list of tools. */
	promptSnippet?: string;
	/** Rules that join the system prompt while the tool is active. Name the tool in each. */
	promptGuidelines?: string[];
	/** `false` keeps the tool from the model until `setActiveTools` or `--tools` names it. */
	defaultActive?: boolean;
	exposure?: ToolExposure;
	annotations?: ToolAnnotations;
	namespace?: ToolNamespace;
	outputSchema?: TSchema;
	/** Changes how the active tools are declared while this one is among them. It runs when the tools change. */
	prepareLoadout?(loadout: ToolLoadout): ToolLoadoutChanges | undefined;
	/** What to tell a model that calls a tool which it was not given, while this one is active. */
	directCallError?(toolName: string, loadout: ToolLoadout): string | undefined;
	/** The words of a call that may name other tools. The call waits for the pending namespaces among them. */
	reachesTools?(input: Record<string, unknown>): "all" | readonly string[];
	/** Throw to fail: the model reads the message. */
	execute(
		toolCallId: string,
		params: Static<TParams>,
		signal: AbortSignal | undefined,
		onUpdate: AgentToolUpdateCallback<TDetails> | undefined,
		ctx: ExtensionToolContext,
	): Promise<AgentToolResult<TDetails>>;
}
