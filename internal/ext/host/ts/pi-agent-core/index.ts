// @earendil-works/pi-agent-core

export type { AgentEvent } from "../sdk/events.ts";
export type { AgentMessage } from "../types/messages.ts";
export type { AgentToolResult } from "../types/session.ts";
export type { AgentTool, AgentToolUpdateCallback } from "../types/tools.ts";
export { Agent, setDefaultStreamFn } from "./agent.ts";
export { DEFAULT_AGENT_IDENTITY, streamProxy } from "./lacking.ts";
export { agentLoop, agentLoopContinue, runAgentLoop, runAgentLoopContinue } from "./loop.ts";
export { runToolCall } from "./tool-call.ts";
export type * from "./types.ts";
