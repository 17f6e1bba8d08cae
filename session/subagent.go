package session

import "github.com/tau/tau/internal/base/jsonx"

// isSubagents reports whether a session is one that another agent started. Those begin with an entry
// that names them. A fork copies the entry, but has another id, and is the user's.
func isSubagents(path, id string) (found bool) {
	_, _ = eachLine(path, nil, func(line []byte) bool { // a file that cannot be read is reported when it is opened
		h, _ := parseHead(line)
		found = Type(h.kind) == TypeCustom && namesSubagent(line, id)
		return !found && !h.isSpeech()
	})
	return found
}

func namesSubagent(line []byte, id string) bool {
	var entry struct {
		CustomType string `json:"customType"`
		Data       struct {
			Session string `json:"session"`
		} `json:"data"`
	}
	return jsonx.Unmarshal(line, &entry) == nil && entry.CustomType == "tau.subagent" && entry.Data.Session == id
}
