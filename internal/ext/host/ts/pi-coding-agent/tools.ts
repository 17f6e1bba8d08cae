// The built-in tools as values that extensions can wrap, redirect or register again. Go does their work.

import { usualRenderers } from "../draw/usual.ts";
import { call, direct, lend } from "../host/ipc.ts";
import type { TSchema } from "../typebox/index.ts";
import type { Of } from "../typebox/static.ts";
import type { ToolDefinition } from "../types/api.ts";
import type { ExtensionContext } from "../types/context.ts";
import type { AgentToolResult } from "../types/session.ts";
import type {
	AgentTool,
	BashToolOptions,
	BuiltinToolInputs,
	Environment,
	FileOperations,
	FindOperations,
	ToolRenderers,
} from "../types/tools.ts";
import { fileMethods } from "./files.ts";
import { shellMethod } from "./shell.ts";

export interface FileToolOptions {
	operations?: Partial<FileOperations>;
	autoResizeImages?: boolean;
}

type Name = keyof BuiltinToolInputs;
type Declaration = Pick<ToolDefinition, "name" | "description" | "parameters" | "promptSnippet" | "promptGuidelines">;
export type BuiltinTool<N extends Name> = Omit<Declaration, "parameters"> &
	AgentTool<Of<BuiltinToolInputs[N]>> &
	ToolRenderers<BuiltinToolInputs[N]>;

function define<N extends Name>(
	name: N,
	cwd: string,
	options: FileToolOptions & Omit<BashToolOptions, "operations"> = {},
	bash?: BashToolOptions,
): BuiltinTool<N> {
	const { commandPrefix, autoResizeImages } = options;
	return {
		...(direct("tools.declare", name) as Declaration & { parameters: Of<BuiltinToolInputs[N]> }),
		...usualRenderers(name),
		label: name,
		prepareArguments: (args) => direct("tools.prepare", { name, args }) as BuiltinToolInputs[N],
		execute(id, args, signal, onUpdate, ctx?: ExtensionContext) {
			const seams = {
				update: (partial: AgentToolResult) => onUpdate?.(partial),
				...(options.operations && fileMethods(options.operations)),
				...(bash && {
					exec: shellMethod(bash, bash.exposeSessionEnvironment === false ? {} : sessionEnvironment(ctx)),
				}),
			};
			const params = { name, cwd, id, args, commandPrefix, keepImageSize: autoResizeImages === false };
			return lend(seams, (name) =>
				call("builtin.execute", { ...params, seams: name, files: !!options.operations }, signal),
			);
		},
	};
}

function sessionEnvironment(ctx: ExtensionContext | undefined): Environment {
	if (!ctx?.sessionManager) return {};
	const { sessionManager, model } = ctx;
	const variables = {
		PI_SESSION_ID: sessionManager.getSessionId(),
		PI_SESSION_FILE: sessionManager.getSessionFile(),
		PI_PROVIDER: model?.provider,
		PI_MODEL: model?.id,
		PI_REASONING_LEVEL: ctx.thinkingLevel,
	};
	return Object.fromEntries(Object.entries(variables).filter(([, value]) => value !== undefined));
}

export const createReadTool = (cwd: string, options?: FileToolOptions) => define("read", cwd, options);
export const createWriteTool = (cwd: string, options?: FileToolOptions) => define("write", cwd, options);
export const createEditTool = (cwd: string, options?: FileToolOptions) => define("edit", cwd, options);
export const createGrepTool = (cwd: string, options?: FileToolOptions) => define("grep", cwd, options);
export const createLsTool = (cwd: string, options?: FileToolOptions) => define("ls", cwd, options);

export function createBashTool(cwd: string, options: BashToolOptions = {}) {
	return define("bash", cwd, { commandPrefix: options.commandPrefix }, options);
}

export function createFindTool(cwd: string, { operations }: { operations?: FindOperations } = {}): BuiltinTool<"find"> {
	const tool = define("find", cwd);
	return operations ? { ...tool, execute: (_id, args) => findWith(operations, cwd, args) } : tool;
}

/** With `glob` the operations do the whole search, and only the listing is left. */
async function findWith(
	operations: FindOperations,
	cwd: string,
	{ pattern, path = ".", limit = 1000 }: BuiltinToolInputs["find"],
) {
	const root = direct("tools.resolvePath", { cwd, path });
	if (!(await operations.exists(root))) throw new Error(`${path} does not exist`);
	const found = await operations.glob(pattern, root, { ignore: ["**/node_modules/**", "**/.git/**"], limit });
	const listing = found.map((file) => (file.startsWith(root) ? file.slice(root.length).replace(/^[/\\]/, "") : file));
	const { truncateHead } = require("./truncate.ts") as typeof import("./truncate.ts");
	const { content, truncated } = truncateHead(listing.join("\n"));
	const note = truncated || found.length >= limit ? "\n\n[There may be more. Narrow the search.]" : "";
	return { content: [{ type: "text" as const, text: content ? content + note : "No path matches." }] };
}

export function createCodingTools(cwd: string): AgentTool<TSchema>[] {
	return [createReadTool(cwd), createBashTool(cwd), createEditTool(cwd), createWriteTool(cwd)];
}

export function createReadOnlyTools(cwd: string): AgentTool<TSchema>[] {
	return [createReadTool(cwd), createGrepTool(cwd), createFindTool(cwd), createLsTool(cwd)];
}
