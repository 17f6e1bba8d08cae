package sandbox

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tau/tau/internal/base/textfile"
)

// secretFiles returns the files of the agent folder that hold keys, or name variables that do.
func secretFiles() []string { return []string{"auth.json", "models.json", "mcp.json", "mcp-auth.json"} }

// credentialPaths returns where well-known programs keep credentials.
func credentialPaths(home string) []string {
	var paths []string
	for name := range strings.FieldsSeq(`
		.ssh .gnupg .password-store .netrc .authinfo .git-credentials .pgpass .my.cnf .vault-token .pki
		.aws .azure .kube .docker .oci .boto .s3cfg .terraform.d/credentials.tfrc.json .terraformrc .pulumi/credentials.json
		.npmrc .yarnrc.yml .pypirc .gem/credentials .cargo/credentials .cargo/credentials.toml .m2/settings.xml .gradle/gradle.properties
		.claude/.credentials.json .claude.json .codex/auth.json .gemini .local/share/opencode/auth.json
		.cache/huggingface/token .cache/huggingface/stored_tokens .huggingface
		.local/share/keyrings .local/share/kwalletd .mozilla .bash_history .zsh_history .local/share/fish/fish_history
		Library/Keychains Library/Cookies`) {
		paths = append(paths, filepath.Join(home, name))
	}
	for name := range strings.FieldsSeq("gh hub glab-cli git/credentials gcloud op rclone doctl sops containers/auth.json github-copilot google-chrome chromium BraveSoftware") {
		paths = append(paths, filepath.Join(home, ".config", name))
		if dir := os.Getenv("XDG_CONFIG_HOME"); filepath.IsAbs(dir) {
			paths = append(paths, filepath.Join(dir, name))
		}
	}
	for name := range strings.FieldsSeq("GOOGLE_APPLICATION_CREDENTIALS AWS_SHARED_CREDENTIALS_FILE AWS_WEB_IDENTITY_TOKEN_FILE KUBECONFIG NETRC GNUPGHOME") {
		paths = append(paths, slices.DeleteFunc(filepath.SplitList(os.Getenv(name)), func(path string) bool { return !filepath.IsAbs(path) })...)
	}
	return append(paths, "/etc/shadow", "/etc/gshadow", "/etc/ssl/private")
}

// npmSettings returns the user's .npmrc without its credentials, so that npm still finds its registry.
func npmSettings(home string) []byte {
	text, _ := textfile.Read(filepath.Join(home, ".npmrc"))
	var kept []byte
	for line := range strings.Lines(text) {
		name, value, _ := strings.Cut(strings.TrimSpace(line), "=")
		name = strings.TrimSpace(name)
		// Credentials are for one registry (//host/:_authToken) or start with an underscore. A comment may hold an old one.
		isCredential := name == "" || strings.ContainsAny(name[:1], "/_;#")
		if !isCredential && !hasSecretName(name, value) && !holdsSecret(value) {
			kept = append(kept, line...)
		}
	}
	return kept
}
