package config

import (
	"fmt"
	"net/http/httptest"
	"strings"
	"testing"
)

func TestAllProxyServesSchemesWithoutTheirOwn(t *testing.T) {
	for name, value := range map[string]string{"HTTP_PROXY": "", "HTTPS_PROXY": "http://own:1", "ALL_PROXY": "socks://all:2", "NO_PROXY": "inside.invalid"} {
		t.Setenv(strings.ToLower(name), "")
		t.Setenv(name, value)
	}
	choose := proxyFromEnvironment()
	for address, want := range map[string]string{
		"http://a.invalid": "socks5://all:2", "https://a.invalid": "http://own:1", "http://inside.invalid": "<nil>", "http://127.0.0.1": "<nil>",
	} {
		if proxy, err := choose(httptest.NewRequestWithContext(t.Context(), "GET", address, nil)); err != nil || fmt.Sprint(proxy) != want {
			t.Errorf("%s goes to %v, %v", address, proxy, err)
		}
	}
}
