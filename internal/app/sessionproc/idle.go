package sessionproc

import (
	"sync"
	"time"
)

// idleTimer ends a process that nobody has used for a while, so that none pile up.
type idleTimer struct {
	// limit returns the time allowed, or zero for any. It is asked anew each time, as it is a setting.
	limit func() time.Duration
	// expire may find the session busy and do nothing. It is then called again after the same time.
	expire func()

	mu      sync.Mutex
	holders int
	timer   *time.Timer
}

// restart counts the time from now.
func (t *idleTimer) restart() {
	limit := t.limit()
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.timer != nil {
		t.timer.Stop()
	}
	if t.holders == 0 && limit > 0 {
		t.timer = time.AfterFunc(limit, func() {
			t.expire()
			t.restart()
		})
	}
}

// hold stops the time until release is called.
func (t *idleTimer) hold() (release func()) {
	add := func(n int) {
		t.mu.Lock()
		t.holders += n
		t.mu.Unlock()
		t.restart()
	}
	add(1)
	return func() { add(-1) }
}
