package permissiongate

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/base/jsonfile"
	"github.com/tau/tau/internal/base/jsonx"
)

// allowedFile lists, for each project's folder, the scripts that the user has allowed for good.
// It lies outside the project, so that neither a cloned repository nor a sandboxed model can add to it.
func allowedFile(session *harness.Session) string {
	return filepath.Join(session.AgentDir(), "allowed-commands.json")
}

// isAllowed compares whole scripts, since the line before a command can change what it does.
func isAllowed(session *harness.Session, script string) (bool, error) {
	var allowed map[string][]string
	if err := jsonfile.Read(allowedFile(session), &allowed); err != nil {
		return false, err
	}
	return slices.Contains(allowed[session.Dir()], script), nil
}

func allow(ctx context.Context, session *harness.Session, script string) error {
	return jsonfile.Update(ctx, allowedFile(session), 0o600, func(doc *jsonfile.Doc) error {
		scripts, err := doc.List(session.Dir())
		if err != nil {
			return err
		}
		return doc.SetList(session.Dir(), append(scripts, jsonx.Must(script)))
	})
}
