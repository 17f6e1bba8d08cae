package host

// Node returns the path of the Node that runs the extensions, or "" if Tau's own runtime does or there are none.
func (h *Host) Node() string {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.process == nil {
		return ""
	}
	return h.process.plan.node
}
