// Helpers that exist for their types.

import type { TSchema } from "../typebox/index.ts";
import type { ToolDefinition } from "../types/api.ts";
import type { ToolCallEvent, ToolResultEvent } from "../types/events.ts";
import type { BuiltinToolInputs } from "../types/tools.ts";

export function defineTool<TParams extends TSchema, TDetails = unknown, TState = unknown>(
	tool: ToolDefinition<TParams, TDetails, TState>,
) {
	return tool;
}

type InputOf<Name> = Name extends keyof BuiltinToolInputs ? BuiltinToolInputs[Name] : Record<string, unknown>;

export function isToolCallEventType<Name extends string, Input = InputOf<Name>>(
	name: Name,
	event: ToolCallEvent,
): event is ToolCallEvent & { toolName: Name; input: Input } {
	return event.toolName === name;
}

function resultGuard<Name extends string>(name: Name) {
	return (event: ToolResultEvent): event is ToolResultEvent & { toolName: Name; input: InputOf<Name> } =>
		event.toolName === name;
}

export const isBashToolResult = resultGuard("bash");
export const isPowerShellToolResult = resultGuard("powershell");
export const isReadToolResult = resultGuard("read");
export const isEditToolResult = resultGuard("edit");
export const isWriteToolResult = resultGuard("write");
export const isGrepToolResult = resultGuard("grep");
export const isFindToolResult = resultGuard("find");
export const isLsToolResult = resultGuard("ls");
