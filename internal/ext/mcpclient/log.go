package mcpclient

import (
	"fmt"
	"os"
	"path/filepath"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tau/tau/internal/base/jsonx"
)

const maxLogBytes = 5 << 20

// log appends a server's message to mcp.log. A log that cannot be written is no reason to disturb the user.
func (s *Server) log(message *sdk.LoggingMessageParams) { //nolint:staticcheck // servers still log
	path := filepath.Join(s.options.AgentDir, "mcp.log")
	if info, err := os.Stat(path); err == nil && info.Size() > maxLogBytes {
		_ = os.Rename(path, path+".1")
	}
	file, err := os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, fileMode)
	if err != nil {
		return
	}
	defer file.Close()
	// As JSON, what the server wrote stays on one line and free of control characters.
	fmt.Fprintf(file, "%s [%s] %s\n", time.Now().Format(time.RFC3339), s.Entry.Name, jsonx.Must([]any{message.Level, message.Logger, message.Data}))
}
