package hook

// Type returns "project_trust".
func (*ProjectTrust) Type() string { return "project_trust" }

// Type returns "resources_discover".
func (*DiscoverResources) Type() string { return "resources_discover" }

// Type returns "session_start".
func (*SessionStart) Type() string { return "session_start" }

// Type returns "session_shutdown".
func (*SessionShutdown) Type() string { return "session_shutdown" }

// Type returns "session_info_changed".
func (*NameChange) Type() string { return "session_info_changed" }

// Type returns "session_before_switch".
func (*BeforeSwitch) Type() string { return "session_before_switch" }

// Type returns "session_before_fork".
func (*BeforeFork) Type() string { return "session_before_fork" }

// Type returns "session_before_compact".
func (*BeforeCompact) Type() string { return "session_before_compact" }

// Type returns "session_compact".
func (*Compacted) Type() string { return "session_compact" }

// Type returns "session_compact_failed".
func (*CompactFailed) Type() string { return "session_compact_failed" }

// Type returns "session_before_tree".
func (*BeforeTree) Type() string { return "session_before_tree" }

// Type returns "session_tree".
func (*Tree) Type() string { return "session_tree" }

// Type returns "model_select".
func (*ModelSelect) Type() string { return "model_select" }

// Type returns "thinking_level_select".
func (*ThinkingSelect) Type() string { return "thinking_level_select" }

// Type returns "input".
func (*Input) Type() string { return "input" }

// Type returns "user_bash".
func (*UserBash) Type() string { return "user_bash" }

// Type returns "before_agent_start".
func (*BeforeRun) Type() string { return "before_agent_start" }

// Type returns "turn_end".
func (*TurnEnd) Type() string { return "turn_end" }

// Type returns "agent_before_settle".
func (*BeforeSettle) Type() string { return "agent_before_settle" }

// Type returns "agent_settled".
func (*Settled) Type() string { return "agent_settled" }

// Type returns "message_end".
func (*MessageEnd) Type() string { return "message_end" }

// Type returns "context".
func (*Context) Type() string { return "context" }

// Type returns "context_with_system".
func (*ContextWithSystem) Type() string { return "context_with_system" }

// Type returns "before_provider_headers".
func (*ProviderHeaders) Type() string { return "before_provider_headers" }

// Type returns "before_provider_request".
func (*ProviderRequest) Type() string { return "before_provider_request" }

// Type returns "after_provider_response".
func (*ProviderResponse) Type() string { return "after_provider_response" }

// Type returns "provider_stream_event".
func (*ProviderStreamEvent) Type() string { return "provider_stream_event" }

// Type returns "tool_call".
func (*ToolCall) Type() string { return "tool_call" }

// Type returns "tool_result".
func (*ToolResult) Type() string { return "tool_result" }
