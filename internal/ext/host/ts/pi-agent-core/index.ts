// @earendil-works/pi-agent-core

export type { AgentEvent } from "../sdk/events.ts";
export type { AgentMessage } from "../types/messages.ts";
export type { AgentToolResult } from "../types/session.ts";
export type { AgentTool, AgentToolUpdateCallback } from "../types/tools.ts";
export { Agent } from "./agent.ts";
export type * from "./types.ts";
