package sandbox

import (
	"slices"
	"testing"
)

func TestSecretVariablesAreRemoved(t *testing.T) {
	for _, variable := range []string{
		"OPENAI_API_KEY=sk-1", "GH_TOKEN=abc", "MYSQL_PWD=abc", "DB_PW=1234", "SSHPASS=abc", "DB_PASS=true", "PGPASSWORD=1", "DBPASS=a", "SECRET_KEY_BASE=abc",
		"REDISCLI_AUTH=abc", "API_KEY2=abc", "BW_SESSION=abc", "SLACK_WEBHOOK_URL=https://host/T1/B2", "npm_config__authToken=abc",
		"A=postgres://u:p@h/db", "A=redis://:p@h", "A=postgres://u:p/q@h/db", "A=redis://u:1234@h", "A=https://h/x https://u:p@h/y", "A=u:p@tcp(h:3306)/db",
		"A=Server=h;Password=p;", "A=Server=h;Pwd=p", "A=jdbc:mysql://h/db?user=u&password=p", "JAVA_OPTS=-Dhttp.proxyPassword=p", `A={"password": "p"}`,
		"A=https://0123456789abcdef0123@h/x", "A=-----BEGIN RSA PRIVATE KEY-----", "AUTH_URL=https://u:p@h",
	} {
		if got := withoutSecrets([]string{variable}, Config{}); len(got) > 0 {
			t.Errorf("%s passes", variable)
		}
	}
}

func TestHarmlessVariablesStay(t *testing.T) {
	env := []string{
		"GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=safe.directory", "GIT_CONFIG_VALUE_0=*", "PWD=/a", "OLDPWD=/b", "MAX_TOKENS=4096", "TOKENIZERS_PARALLELISM=false",
		"AUTH_URL=https://h", "AUTH_ENABLED=true", "SKIP_AUTH=1", "JWT_ALGORITHM=HS256", "PASSWORD_MIN_LENGTH=8", "PYTHON_KEYRING_BACKEND=a.b", "CACHE_KEY=v1",
		"A=ssh://git@h/x", "A=http://h:4873/@scope/name", "A=http://h:8080/x", "NO_PROXY=h", "BYPASS_CACHE=1", "GIT_ASKPASS=/bin/true", "XDG_SESSION_TYPE=tty",
	}
	if got := withoutSecrets(slices.Clone(env), Config{}); !slices.Equal(got, env) {
		t.Errorf("got %q", got)
	}
}

func TestGitStillStartsWhenOneOfItsSettingsIsRemoved(t *testing.T) {
	got := withoutSecrets([]string{"GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=http.extraHeader", "GIT_CONFIG_VALUE_0=Authorization: Basic abc"}, Config{})
	if want := []string{"GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=tau.removed", "GIT_CONFIG_VALUE_0="}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
