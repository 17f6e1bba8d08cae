package config

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strings"

	"golang.org/x/net/http/httpproxy"

	"github.com/tau/tau/internal/base/textfile"
)

// ApplyNetwork makes the user's proxy and certificate authorities the default
// for every HTTP client in the process. Call it before the first request.
func ApplyNetwork() error {
	proxy := Open(AgentDir(), ".").Get().HTTPProxy
	for _, name := range []string{"HTTP_PROXY", "HTTPS_PROXY"} {
		if proxy != "" && os.Getenv(name) == "" && os.Getenv(strings.ToLower(name)) == "" {
			os.Setenv(name, proxy)
		}
	}
	if transport, ok := http.DefaultTransport.(*http.Transport); ok {
		transport.Proxy = proxyFromEnvironment()
	}
	// This is how a Pi user behind a company's proxy trusts it.
	if file := os.Getenv("NODE_EXTRA_CA_CERTS"); file != "" {
		if err := trustAuthorities(file); err != nil {
			return fmt.Errorf("NODE_EXTRA_CA_CERTS is not used: %w", err)
		}
	}
	return nil
}

// proxyFromEnvironment is [http.ProxyFromEnvironment] with ALL_PROXY for a scheme that has no proxy of its own, as in curl.
func proxyFromEnvironment() func(*http.Request) (*url.URL, error) {
	proxies, all := httpproxy.FromEnvironment(), cmp.Or(os.Getenv("ALL_PROXY"), os.Getenv("all_proxy"))
	if rest, ok := strings.CutPrefix(all, "socks://"); ok { // GNOME's settings write this
		all = "socks5://" + rest
	}
	proxies.HTTPProxy, proxies.HTTPSProxy = cmp.Or(proxies.HTTPProxy, all), cmp.Or(proxies.HTTPSProxy, all)
	choose := proxies.ProxyFunc()
	return func(req *http.Request) (*url.URL, error) { return choose(req.URL) }
}

func trustAuthorities(file string) error {
	text, err := textfile.Read(file)
	if err != nil {
		return err
	}
	roots, err := x509.SystemCertPool()
	if err != nil {
		return err
	}
	if !roots.AppendCertsFromPEM([]byte(text)) {
		return errors.New(file + " holds no certificate in PEM form")
	}
	if transport, ok := http.DefaultTransport.(*http.Transport); ok {
		transport.TLSClientConfig = &tls.Config{RootCAs: roots}
	}
	return nil
}
