package terminal

import (
	"strings"
	"testing"
)

func TestDebugOutlinesTheConversation(t *testing.T) {
	r := newRig(t)
	r.start().turn("private-question", "done").submit("/debug").see("Wrote")
	if log := r.read("../.pi/agent/tau-debug.log"); !strings.Contains(log, "role=assistant") || !strings.Contains(log, "msg=credentials") || strings.Contains(log, "private-") {
		t.Error(log)
	}
}
