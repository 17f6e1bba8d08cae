package sandbox

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tau/tau/internal/proc"
	"github.com/tau/tau/internal/textfile"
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

// environment returns env without secrets, and with caches in the temporary folder.
func environment(env []string, c Config, temp string) []string {
	named := namedVariables(c.AgentDir)
	env = slices.DeleteFunc(env, func(variable string) bool {
		name, value, _ := strings.Cut(variable, "=")
		return (named[name] || looksSecret(name, value)) && !slices.Contains(c.Env, name)
	})
	cache := filepath.Join(temp, ".cache")
	return proc.ChangeEnv(env, []string{
		"TMPDIR=" + temp, "XDG_CACHE_HOME=" + cache, "GOCACHE=" + cache + "/go-build", "npm_config_cache=" + cache + "/npm",
		"TMP", "TEMP", "XDG_RUNTIME_DIR", Variable,
	})
}

func looksSecret(name, value string) bool {
	for word := range strings.FieldsFuncSeq(strings.ToUpper(name), func(r rune) bool { return r == '_' || r == '-' }) {
		if slices.Contains([]string{"AUTH", "AUTHORIZATION", "PASS", "PAT", "JWT", "DSN", "BEARER", "COOKIE", "HEADERS"}, word) {
			return true
		}
		for _, end := range []string{"KEY", "TOKEN", "SECRET", "PASSWORD", "PASSWD", "PASSPHRASE", "CREDENTIAL"} {
			if strings.HasSuffix(strings.TrimSuffix(word, "S"), end) {
				return true
			}
		}
	}
	// A password in a URL, as in DATABASE_URL.
	_, rest, isURL := strings.Cut(value, "://")
	authority, _, _ := strings.Cut(rest, "/")
	user, _, hasUser := strings.Cut(authority, "@")
	return isURL && hasUser && strings.Contains(user, ":")
}

// namedVariables returns those that the files with keys refer to as $NAME, whatever they are called.
func namedVariables(agentDir string) map[string]bool {
	named := map[string]bool{}
	for _, file := range secretFiles() {
		text, _ := textfile.Read(filepath.Join(agentDir, file))
		os.Expand(text, func(name string) string {
			name, _, _ = strings.Cut(name, ":")
			named[name] = !slices.Contains([]string{"HOME", "PATH", "USER", "SHELL", "LANG"}, name)
			return ""
		})
	}
	return named
}
