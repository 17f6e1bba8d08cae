package term

import "strings"

// ImageProtocol is a way to show pictures in a terminal.
type ImageProtocol string

// The image protocols. The empty one means no images.
const (
	Kitty  ImageProtocol = "kitty"
	ITerm2 ImageProtocol = "iterm2"
)

// Capabilities is what a terminal can show.
type Capabilities struct {
	Images     ImageProtocol `json:"images"`
	TrueColor  bool          `json:"trueColor"`
	Hyperlinks bool          `json:"hyperlinks"`
}

// Detect judges the terminal by its environment, which is known before the
// first frame. PI_IMAGE_PROTOCOL, PI_TRUE_COLOR and PI_HYPERLINKS overrule it.
func Detect(getenv func(string) string) Capabilities {
	c := guess(getenv)
	switch protocol := ImageProtocol(getenv("PI_IMAGE_PROTOCOL")); protocol {
	case Kitty, ITerm2:
		c.Images = protocol
	case "none", "0":
		c.Images = ""
	}
	for name, flag := range map[string]*bool{"PI_TRUE_COLOR": &c.TrueColor, "PI_HYPERLINKS": &c.Hyperlinks} {
		if value := getenv(name); value == "0" || value == "1" {
			*flag = value == "1"
		}
	}
	return c
}

func guess(getenv func(string) string) Capabilities {
	name, program := getenv("TERM"), strings.ToLower(getenv("TERM_PROGRAM"))
	trueColor := getenv("COLORTERM") == "truecolor" || getenv("COLORTERM") == "24bit" || strings.HasSuffix(name, "-direct")
	switch {
	// A multiplexer inherits the variables of a terminal that it hides.
	case inTmux(getenv) || getenv("ZELLIJ") != "":
		return Capabilities{TrueColor: trueColor}
	case strings.HasPrefix(name, "screen"):
		return Capabilities{}
	case name == "xterm-kitty" || name == "xterm-ghostty" || program == "ghostty" || getenv("KITTY_WINDOW_ID") != "":
		return Capabilities{Images: Kitty, TrueColor: true, Hyperlinks: true}
	case program == "iterm.app" || program == "wezterm" || getenv("LC_TERMINAL") == "iTerm2":
		return Capabilities{Images: ITerm2, TrueColor: true, Hyperlinks: true}
	case program == "vscode" || program == "zed" || name == "alacritty" || strings.HasPrefix(name, "foot") ||
		getenv("WT_SESSION") != "" || getenv("VTE_VERSION") != "":
		return Capabilities{TrueColor: true, Hyperlinks: true}
	}
	return Capabilities{TrueColor: trueColor}
}

func inTmux(getenv func(string) string) bool {
	return getenv("TMUX") != "" || strings.HasPrefix(getenv("TERM"), "tmux")
}
