import { describeError } from "../host/ipc.ts";
import { validateToolArguments } from "../pi-ai/models.ts";
import type { JsonObject, ToolCall } from "../types/messages.ts";
import type { AgentToolResult } from "../types/session.ts";
import type { AgentTool, AgentToolUpdateCallback } from "../types/tools.ts";
import type { AgentHooks, ToolCallContext } from "./types.ts";

interface Options
	extends Pick<AgentHooks, "beforeToolCall" | "afterToolCall">,
		Pick<ToolCallContext, "assistantMessage" | "context"> {
	tools: readonly AgentTool[];
	signal?: AbortSignal;
	onUpdate?: AgentToolUpdateCallback;
}

function failure(thrown: unknown): AgentToolResult {
	return { content: [{ type: "text", text: describeError(thrown).message }], details: {}, isError: true };
}

/** Runs one call through the steps that a model's call takes, without events. A failure is a result. */
export async function runToolCall(toolCall: ToolCall, options: Options) {
	const result = await attempt(toolCall, options).catch(failure);
	return { toolCall, result, isError: result.isError ?? false };
}

async function attempt(toolCall: ToolCall, options: Options): Promise<AgentToolResult> {
	const { signal, assistantMessage, context } = options;
	signal?.throwIfAborted();
	const tool = options.tools.find(({ name }) => name === toolCall.name);
	if (!tool) throw new Error(`There is no tool named ${toolCall.name}`);
	const prepared = (tool.prepareArguments?.(toolCall.arguments) ?? toolCall.arguments) as JsonObject;
	const args = validateToolArguments(tool, { ...toolCall, arguments: prepared }) as JsonObject;
	const use = { assistantMessage, toolCall, args, context };
	const verdict = await options.beforeToolCall?.(use, signal);
	if (verdict?.block) throw new Error(verdict.reason ?? "The call was blocked");
	const execute = async () => tool.execute(toolCall.id, args, signal, options.onUpdate);
	const result = await execute().catch(failure);
	const change = await options.afterToolCall?.({ ...use, result, isError: result.isError ?? false }, signal);
	return { ...result, ...Object.fromEntries(Object.entries(change ?? {}).filter(([, value]) => value !== undefined)) };
}
