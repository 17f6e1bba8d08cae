package harness

// Type returns "queue_update".
func (*QueueUpdate) Type() string { return "queue_update" }

// Type returns "entry_appended".
func (*EntryAppended) Type() string { return "entry_appended" }

// Type returns "thinking_level_changed".
func (*ThinkingChange) Type() string { return "thinking_level_changed" }

// Type returns "compaction_start".
func (*CompactionStart) Type() string { return "compaction_start" }

// Type returns "compaction_end".
func (*CompactionEnd) Type() string { return "compaction_end" }

// Type returns "auto_retry_start".
func (*RetryStart) Type() string { return "auto_retry_start" }

// Type returns "auto_retry_end".
func (*RetryEnd) Type() string { return "auto_retry_end" }

// Type returns "summarization_retry_scheduled".
func (*SummaryRetryScheduled) Type() string { return "summarization_retry_scheduled" }

// Type returns "summarization_retry_attempt_start".
func (*SummaryRetryStart) Type() string { return "summarization_retry_attempt_start" }

// Type returns "summarization_retry_finished".
func (*SummaryRetryEnd) Type() string { return "summarization_retry_finished" }

// Type returns "extension_error".
func (*ExtensionError) Type() string { return "extension_error" }

// Type returns "warning".
func (*Warning) Type() string { return "warning" }

// Type returns "model_changed".
func (*ModelChange) Type() string { return "model_changed" }

// Type returns "reset".
func (*Reset) Type() string { return "reset" }

// Type returns "ready".
func (*Ready) Type() string { return "ready" }

// Type returns "notify".
func (*Notice) Type() string { return "notify" }

// Type returns "setStatus".
func (*Status) Type() string { return "setStatus" }

// Type returns "setWidget".
func (*Widget) Type() string { return "setWidget" }

// Type returns "setTitle".
func (*Title) Type() string { return "setTitle" }

// Type returns "set_editor_text".
func (*EditorText) Type() string { return "set_editor_text" }
