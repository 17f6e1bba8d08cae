// Tools, and the seams of the built-in ones.

import type { Theme } from "../draw/theme.ts";
import type { Component } from "../pi-tui/index.ts";
import type { Static, TSchema } from "../typebox/index.ts";
import type { Tool } from "./messages.ts";
import type { AgentToolResult, SourceInfo } from "./session.ts";

export type AgentToolUpdateCallback<TDetails = unknown> = (partial: AgentToolResult<TDetails>) => void;

/** `direct` and `model-only` tools are declared to the model. Other tools can call all but `model-only` and `hidden` ones. */
export type ToolExposure = "direct" | "model-only" | "codemode" | "deferred" | "hidden";

/** What a tool's author says of it. Nothing checks these. */
export type ToolAnnotations = Partial<
	Record<"readOnlyHint" | "destructiveHint" | "idempotentHint" | "openWorldHint", boolean>
>;

export interface ToolNamespace {
	name: string;
	description?: string;
	instructions?: string;
	aliases?: string[];
}

export interface AgentTool<TParams extends TSchema = TSchema, TDetails = unknown> extends Tool<TParams> {
	label: string;
	/** Mends the model's arguments before they are validated. */
	prepareArguments?(args: unknown): Static<TParams>;
	/** Calls in one reply run at the same time, unless one of them is `sequential`. */
	executionMode?: "sequential" | "parallel";
	execute(
		toolCallId: string,
		params: Static<TParams>,
		signal?: AbortSignal,
		onUpdate?: AgentToolUpdateCallback<TDetails>,
	): Promise<AgentToolResult<TDetails>>;
}

export interface ToolInfo extends Tool {
	label?: string;
	promptGuidelines?: string[];
	annotations?: ToolAnnotations;
	namespace?: ToolNamespace;
	outputSchema?: TSchema;
	exposure: ToolExposure;
	sourceInfo: SourceInfo;
	reachesTools?(input: Record<string, unknown>): "all" | readonly string[];
}

/** The session's tools, as a tool that runs others sees them. */
export interface ToolLoadout {
	/** The active ones, with their own descriptions. */
	readonly declared: readonly ToolInfo[];
	/** Those that `ctx.executeTool` can run. */
	readonly callable: readonly ToolInfo[];
	readonly registered: readonly ToolInfo[];
	getExposure(name: string): ToolExposure;
	getNamespace(name: string): ToolNamespace | undefined;
	getPromptGuidelines(name: string): readonly string[];
}

export interface ToolLoadoutChanges {
	/** New descriptions, by the name of the tool. */
	descriptions?: Readonly<Record<string, string>>;
	/** Tools to keep from the model, although they stay active. */
	hiddenDeclarations?: readonly string[];
}

export interface KeybindingHints {
	/** The keys of an action such as "app.tools.expand". */
	keyText(action: string): string;
	keyHint(action: string, description: string): string;
}

export interface ToolRenderResultOptions {
	expanded: boolean;
	isPartial: boolean;
}

export interface ToolRenderContext<TState = unknown, TArgs = unknown> extends KeybindingHints, ToolRenderResultOptions {
	args: TArgs;
	toolCallId: string;
	/** Shared by `renderCall` and `renderResult` for one call. */
	state: TState;
	lastComponent: Component | undefined;
	invalidate(): void;
	cwd: string;
	executionStarted: boolean;
	argsComplete: boolean;
	showImages: boolean;
	isError: boolean;
	durationMs: number | undefined;
	outputPad: number;
}

export interface ToolRenderers<TArgs = unknown, TDetails = unknown, TState = unknown> {
	/** `self` leaves out the coloured box. */
	renderShell?: "default" | "self";
	renderCall?(args: TArgs, theme: Theme, context: ToolRenderContext<TState, TArgs>): Component;
	renderResult?(
		result: AgentToolResult<TDetails>,
		options: ToolRenderResultOptions,
		theme: Theme,
		context: ToolRenderContext<TState, TArgs>,
	): Component;
}

export type ToolRendererResolver = (
	toolName: string,
	next: () => ToolRenderers | undefined,
) => ToolRenderers | undefined;

/** The arguments of the built-in tools. */
export interface BuiltinToolInputs {
	bash: { command: string; timeout?: number };
	read: { path: string; offset?: number; limit?: number };
	write: { path: string; content: string };
	edit: { path: string; edits: { oldText: string; newText: string }[] };
	grep: {
		pattern: string;
		path?: string;
		glob?: string;
		ignoreCase?: boolean;
		literal?: boolean;
		context?: number;
		limit?: number;
	};
	find: { pattern: string; path?: string; limit?: number };
	ls: { path?: string; limit?: number };
}

export type Environment = Record<string, string | undefined>;

export interface BashOperations {
	/** `timeout` is in seconds. Reject with "aborted" or "timeout:SECONDS" for those two ends. */
	exec(
		command: string,
		cwd: string,
		options: { onData(data: Buffer): void; signal?: AbortSignal; timeout?: number; env?: Environment },
	): Promise<{ exitCode: number | null }>;
}

export interface BashSpawnContext {
	command: string;
	cwd: string;
	env: Environment;
}

export interface BashToolOptions {
	operations?: BashOperations;
	commandPrefix?: string;
	shellPath?: string;
	/** `false` keeps PI_SESSION_ID and the like from commands. */
	exposeSessionEnvironment?: boolean;
	spawnHook?(context: BashSpawnContext): BashSpawnContext;
}

type Awaitable<T> = T | Promise<T>;

/** Replacements for the file system. Each tool uses the ones that it needs; paths are absolute. */
export interface FileOperations {
	readFile(path: string): Awaitable<Uint8Array | string>;
	/** Rejects if the file cannot be used. */
	access(path: string): Promise<void>;
	writeFile(path: string, content: string): Promise<void>;
	mkdir(path: string): Promise<void>;
	exists(path: string): Awaitable<boolean>;
	stat(path: string): Awaitable<{ isDirectory(): boolean }>;
	isDirectory(path: string): Awaitable<boolean>;
	readdir(path: string): Awaitable<string[]>;
	glob(pattern: string, cwd: string, options: { ignore: string[]; limit: number }): Awaitable<string[]>;
}

/** Tau tells an image by its bytes, and never calls `detectImageMimeType`. */
export type ReadOperations = Pick<FileOperations, "readFile" | "access"> & {
	detectImageMimeType?(path: string): unknown;
};
export type WriteOperations = Pick<FileOperations, "writeFile" | "mkdir">;
export type EditOperations = Pick<FileOperations, "readFile" | "writeFile" | "access">;
export type LsOperations = Pick<FileOperations, "exists" | "stat" | "readdir">;
export type FindOperations = Pick<FileOperations, "exists" | "glob">;
export type GrepOperations = Pick<FileOperations, "isDirectory"> & Partial<Pick<FileOperations, "readFile">>;
