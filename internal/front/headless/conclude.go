package headless

import (
	"errors"

	"github.com/tau/tau/ai"
)

// Conclude prints the last reply of a run that took place elsewhere, and returns the error that [Run] would have.
func Conclude(reply *ai.AssistantMessage, options Options) error {
	err := unfinished(reply, false)
	if reply == nil || reply.Failed() {
		return err
	}
	return errors.Join(err, printReply(reply, options))
}
