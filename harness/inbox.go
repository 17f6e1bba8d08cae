package harness

import (
	"slices"
	"sync"

	"github.com/tau/tau/agent"
	"github.com/tau/tau/ai"
)

// inbox holds the messages that wait for their place in the conversation.
//
// Each queue has its own lock, and any goroutine may push to it. Whether a run
// will see a message is the task queue's business; see [taskQueue].
//
// mu covers taking a picture of the queues and publishing it, as one step. Without
// that, two goroutines could publish their pictures in the wrong order, and a front
// end would go on showing a message that has already been sent.
type inbox struct {
	steering, followUps *agent.Queue
	afterTurn           list[ai.Message]
	nextPrompt          list[ai.Message]
	compactions         list[string] // the instructions of those that wait for the turn's end
	bus                 *bus

	mu        sync.Mutex
	announced QueueUpdate
}

func (in *inbox) queue(delivery Delivery) *agent.Queue {
	if delivery == FollowUp {
		return in.followUps
	}
	return in.steering
}

func (in *inbox) waiting() bool { return len(in.steering.Messages())+len(in.followUps.Messages()) > 0 }

func (in *inbox) take() []ai.Message {
	if messages := in.steering.Take(); len(messages) > 0 {
		return messages
	}
	return in.followUps.Take()
}

func (in *inbox) snapshot() QueueUpdate {
	return describeQueues(in.steering.Messages(), in.followUps.Messages())
}

// announce publishes the queues if they changed.
func (in *inbox) announce() {
	in.mu.Lock()
	defer in.mu.Unlock()
	now := in.snapshot()
	if !slices.Equal(now.Steering, in.announced.Steering) || !slices.Equal(now.FollowUp, in.announced.FollowUp) {
		in.announced = now
		in.bus.publish(&now)
	}
}

func (in *inbox) clear() QueueUpdate {
	defer in.announce()
	return describeQueues(in.steering.Clear(), in.followUps.Clear())
}

func describeQueues(steering, followUps []ai.Message) QueueUpdate {
	queues := QueueUpdate{Steering: userTexts(steering), FollowUp: userTexts(followUps)}
	for _, message := range slices.Concat(steering, followUps) {
		if user, ok := message.(*ai.UserMessage); ok {
			queues.Images = append(queues.Images, user.Content.Images()...)
		}
	}
	return queues
}

func userTexts(messages []ai.Message) []string {
	var texts []string
	for _, message := range messages {
		if user, ok := message.(*ai.UserMessage); ok {
			texts = append(texts, user.Content.Text())
		}
	}
	return texts
}

// takeHeld returns the message with which a run that waited for a compaction begins.
// If the queue was cleared or the run aborted meanwhile, it settles the run and returns nil.
func (s *Session) takeHeld(t *task) ai.Message {
	defer s.inbox.announce()
	for !s.tasks.settleUnless(t, s.inbox.waiting) {
		if taken := s.inbox.take(); len(taken) > 0 {
			for _, other := range taken[1:] {
				s.inbox.steering.Push(other)
			}
			return taken[0]
		}
	}
	return nil
}

// Queued returns the text of the user's messages that wait to join a run.
func (s *Session) Queued() QueueUpdate { return s.inbox.snapshot() }

// ClearQueue drops the waiting messages and returns the text of the user's.
func (s *Session) ClearQueue() QueueUpdate { return s.inbox.clear() }
