package tui

// MouseAction is what the mouse did.
type MouseAction string

// The mouse actions. A click follows the release of a button that has not moved.
const (
	Press   MouseAction = "press"
	Release MouseAction = "release"
	Drag    MouseAction = "drag"
	Click   MouseAction = "click"
	Wheel   MouseAction = "wheel"
)

// Mouse is a mouse event. It encodes as the event that extensions get.
type Mouse struct {
	Action MouseAction `json:"type"`
	// Button is "left", "middle", "right" or "none".
	Button string `json:"button"`
	// X and Y count from zero at the corner of the component that gets the
	// event, and Width and Height are that component's size.
	X       int  `json:"x"`
	Y       int  `json:"y"`
	Width   int  `json:"width"`
	Height  int  `json:"height"`
	ScreenX int  `json:"screenX"`
	ScreenY int  `json:"screenY"`
	Shift   bool `json:"shift"`
	Alt     bool `json:"alt"`
	Ctrl    bool `json:"ctrl"`
	// Lines is how far the wheel turned; negative is up.
	Lines int `json:"wheelDelta,omitzero"`
	// Clicks counts presses in quick succession.
	Clicks int `json:"clickCount,omitzero"`
}

// A MouseHandler is a component that takes mouse events in fullscreen mode.
type MouseHandler interface {
	// HandleMouse reports whether it used the event. The screen scrolls and
	// selects text with those that no component used.
	HandleMouse(m Mouse) bool
}

// SendMouse offers m to c, and reports whether c used it.
func SendMouse(c Component, m Mouse) bool {
	handler, ok := c.(MouseHandler)
	return ok && handler.HandleMouse(m)
}
