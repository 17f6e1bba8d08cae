package sandbox

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/tau/tau/internal/base/textfile"
)

// withoutSecrets returns env without the variables that hold secrets, but for those that the user passes.
func withoutSecrets(env []string, c Config) []string {
	named := namedVariables(c.AgentDir)
	env = slices.DeleteFunc(env, func(variable string) bool {
		name, value, _ := strings.Cut(variable, "=")
		secret := named[name] && !isHarmless(name, value) || hasSecretName(name, value) || holdsSecret(value)
		return secret && !slices.Contains(c.Env, name)
	})
	return withWholeGitSettings(env)
}

var (
	// passwordName matches names whose value is secret whatever it looks like, for people choose 1234 and true.
	passwordName = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`PASSWORD|PASSWD|PASSPHRASE|PASSCODE|SECRET|_(PW|PIN|PSK|[A-Z]*PWD|(PG|DB|SSH|STORE|KEY|USER|ADMIN|ROOT)?PASS)\d*_`)
	})
	// keyName matches names that programs also use for other things than secrets.
	keyName = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(KEY|TOKEN|CREDENTIAL)S?\d*_|_(AUTH|AUTHORIZATION|PAT|JWT|DSN|BEARER|COOKIE|HEADERS|CREDS|SALT|WEBHOOK|MNEMONIC|(BW|OP)_SESSION)_`)
	})
	// settingName matches names that only say something about a secret, such as TOKEN_TTL or AUTH_URL.
	settingName = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`_(URL|URI|ENDPOINT|HOST|PORT|DOMAIN|ISSUER|AUDIENCE|REGION|NAME|PREFIX|TYPE|MODE|METHOD|PROVIDER|BACKEND|ALGORITHM|` +
			`ENABLED|DISABLED|REQUIRED|THROUGH|LENGTH|SIZE|LIMIT|COUNT|ROUNDS|TTL|TIMEOUT|EXPIRY|EXPIRATION|EXPIRES_IN|SECONDS|MINUTES|DAYS|DIR|VERSION)_$|` +
			`_(PUBLIC|PUBLISHABLE|CACHE|SORT|PRIMARY|PARTITION)_KEYS?_$|^_(GIT_CONFIG_KEY_\d+|(OLD)?PWD|GOAUTH)_$`)
	})
	plainValue = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?i:\d{0,7}|true|false|yes|no|on|off|none)$`)
	})
	// secretValue matches a password in a URL or in Go's form of a MySQL address, a token as a URL's user,
	// a password in a connection string, options or JSON, a header, a private key and a chat's webhook.
	secretValue = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)://[^/\s:@]*:(\S*[^\d\s/][^\s/]*|\d+)@|^[^\s:/]+:\S+@(tcp|unix)\(|https?://[^/\s:@]{16,}@|` +
			`(password|passwd|\bpwd|secret|token|(api|access|account)[_-]?key|[?&]sig|[?&]key)("\s*:|\s*=)\s*[^\s;&]|--password\s+\S|` +
			`authorization\s*[:=]|^bearer\s|PRIVATE KEY-----|hooks\.slack\.com/|/api/webhooks/`)
	})
)

func hasSecretName(name, value string) bool {
	words := "_" + strings.ToUpper(strings.NewReplacer("-", "_", ".", "_").Replace(name)) + "_"
	switch {
	case value == "":
		return false
	case settingName().MatchString(words):
		return strings.Contains(words, "_WEBHOOK_UR") // such an address is its own key
	}
	return passwordName().MatchString(words) || keyName().MatchString(words) && !plainValue().MatchString(value)
}

func holdsSecret(value string) bool { return secretValue().MatchString(value) }

// isHarmless tells the variables that a file with keys may well name for another purpose, as in ${JAVA_HOME}/bin/java.
func isHarmless(name, value string) bool {
	if slices.Contains([]string{"HOME", "PATH", "USER", "LOGNAME", "SHELL", "LANG", "TERM", "TZ", "CI", "NODE_ENV"}, name) {
		return true
	}
	first, _, _ := strings.Cut(value, string(filepath.ListSeparator))
	return filepath.IsAbs(first) && exists(first) || strings.HasSuffix(strings.ToUpper(name), "PROXY")
}

// namedVariables returns those that the files with keys refer to as $NAME, whatever they are called.
func namedVariables(agentDir string) map[string]bool {
	named := map[string]bool{}
	for _, file := range secretFiles() {
		text, _ := textfile.Read(filepath.Join(agentDir, file))
		os.Expand(text, func(name string) string {
			name, _, _ = strings.Cut(name, ":")
			named[name] = true
			return ""
		})
	}
	return named
}

// lookup returns the value of a variable in env, or "".
func lookup(env []string, name string) string {
	for _, variable := range slices.Backward(env) {
		if value, found := strings.CutPrefix(variable, name+"="); found {
			return value
		}
	}
	return ""
}
