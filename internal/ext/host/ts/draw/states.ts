// What Go tells of the blocks of its transcript that are drawn here.

import type { AgentMessage } from "../types/messages.ts";
import type { AgentToolResult } from "../types/session.ts";
import type { ToolRenderContext } from "../types/tools.ts";

export type CallState = Omit<
	ToolRenderContext,
	"state" | "lastComponent" | "invalidate" | "cwd" | "keyText" | "keyHint"
> & {
	name: string;
	/** The ids of the two views. */
	head: number;
	body: number;
	result?: AgentToolResult;
};

/** A message that is drawn here because its class is patched. */
export interface MessageState {
	id: number;
	message: AgentMessage;
	streaming: boolean;
	expanded: boolean;
	hideThinking: boolean;
	thinkingLabel: string;
	outputPad: number;
}
