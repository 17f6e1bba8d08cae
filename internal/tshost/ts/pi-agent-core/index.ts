// @earendil-works/pi-agent-core

export type { AgentEvent } from "../sdk/events.ts";
export type { AgentMessage } from "../types/messages.ts";
export type { AgentTool, AgentToolResult, AgentToolUpdateCallback } from "../types/tools.ts";
export { Agent } from "./agent.ts";
export type * from "./types.ts";
