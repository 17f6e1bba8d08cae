package term

// HasKittyKeys takes the terminal over for a moment, and reports whether it speaks the kitty keyboard protocol.
func (t *Terminal) HasKittyKeys() (bool, error) {
	if err := t.Start(func(Event) {}); err != nil {
		return false, err
	}
	p := t.protocol
	t.Stop() // it waits for the answers to the queries of the start
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.kitty, nil
}

// UsesKittyKeys reports whether the started terminal has agreed to the kitty keyboard protocol.
func (t *Terminal) UsesKittyKeys() bool {
	p := t.protocol
	if p == nil {
		return false
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.kitty
}
