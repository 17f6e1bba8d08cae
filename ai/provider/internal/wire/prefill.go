package wire

import (
	"io"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/ai/internal/reply"
)

// prefillBody lets whatever a server sends before its reply count as progress.
// A model on the user's own hardware can take many minutes to read a long
// prompt, and asking again would only start that over.
type prefillBody struct {
	io.Reader
	reply *reply.Builder
	dog   *watchdog
}

func (p prefillBody) Read(buffer []byte) (int, error) {
	n, err := p.Reader.Read(buffer)
	if n > 0 && p.reply.Message.RawStopReason == "" && !slices.ContainsFunc(p.reply.Message.Content, isWritten) {
		p.dog.keepAlive()
	}
	return n, err
}

// isWritten tells a block from the empty one that some servers open before the model has read the prompt.
func isWritten(content ai.Content) bool {
	switch block := content.(type) {
	case ai.Text:
		return block.Text != ""
	case ai.Thinking:
		return block.Thinking != ""
	}
	return true
}

// IsLocal reports whether a server is the user's own: of a kind that users run, or on their machine or network.
func IsLocal(model *ai.Model, address *url.URL) bool {
	if slices.Contains([]string{"llama.cpp", "ollama", "lmstudio", "vllm"}, model.Provider) {
		return true
	}
	host := strings.ToLower(address.Hostname())
	if ip, err := netip.ParseAddr(host); err == nil {
		tailscale := netip.MustParsePrefix("100.64.0.0/10")
		return ip.IsLoopback() || ip.IsPrivate() || ip.IsUnspecified() || ip.IsLinkLocalUnicast() || tailscale.Contains(ip)
	}
	suffixes := []string{".localhost", ".local", ".lan", ".internal", ".home.arpa", ".ts.net"}
	return !strings.Contains(host, ".") || slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(host, suffix) })
}
