// Pi's names for types that ../types spells another way.

import type { EventOf, ResultOf } from "../types/events.ts";
import type { AgentTool, BuiltinToolInputs } from "../types/tools.ts";
import type { TruncationResult } from "./truncate.ts";

export type SessionStartEvent = EventOf<"session_start">;
export type SessionShutdownEvent = EventOf<"session_shutdown">;
export type SessionBeforeSwitchEvent = EventOf<"session_before_switch">;
export type SessionBeforeForkEvent = EventOf<"session_before_fork">;
export type SessionBeforeCompactEvent = EventOf<"session_before_compact">;
export type SessionCompactEvent = EventOf<"session_compact">;
export type SessionBeforeTreeEvent = EventOf<"session_before_tree">;
export type SessionTreeEvent = EventOf<"session_tree">;
export type InputEvent = EventOf<"input">;
export type UserBashEvent = EventOf<"user_bash">;
export type BeforeAgentStartEvent = EventOf<"before_agent_start">;
export type AgentStartEvent = EventOf<"agent_start">;
export type AgentEndEvent = EventOf<"agent_end">;
export type TurnStartEvent = EventOf<"turn_start">;
export type TurnEndEvent = EventOf<"turn_end">;
export type MessageEndEvent = EventOf<"message_end">;
export type ContextEvent = EventOf<"context">;
export type BeforeProviderRequestEvent = EventOf<"before_provider_request">;

export type ProjectTrustEventResult = ResultOf<"project_trust">;
export type InputEventResult = ResultOf<"input">;
export type UserBashEventResult = ResultOf<"user_bash">;
export type BeforeAgentStartEventResult = ResultOf<"before_agent_start">;
export type ToolCallEventResult = ResultOf<"tool_call">;
export type ToolResultEventResult = ResultOf<"tool_result">;

export type BashToolInput = BuiltinToolInputs["bash"];
export type ReadToolInput = BuiltinToolInputs["read"];
export type WriteToolInput = BuiltinToolInputs["write"];
export type EditToolInput = BuiltinToolInputs["edit"];
export type BashToolDetails = { truncation?: TruncationResult; fullOutputPath?: string };
export type ReadToolDetails = { truncation?: TruncationResult };
export type EditToolDetails = { diff: string; patch: string; firstChangedLine?: number };
export type ToolExecutionMode = NonNullable<AgentTool["executionMode"]>;
