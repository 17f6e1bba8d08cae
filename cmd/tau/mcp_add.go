package main

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/tau/tau/internal/ext/mcpclient"
)

func (c *mcpCommand) add(ctx context.Context, args []string) error {
	entry, err := c.parseEntry(args)
	if err != nil {
		return err
	}
	entry.Source, entry.Scope = c.file()
	if err := mcpclient.Save(ctx, entry); err != nil {
		return err
	}
	fmt.Printf("Saved %s in %s. Check it with tau mcp list.\n", entry.Name, entry.Source)
	return nil
}

func (c *mcpCommand) parseEntry(args []string) (entry mcpclient.Entry, err error) {
	var env, headers []string
	var port string
	option := func(name string, set func(string)) flag { return flag{long: name, value: "VALUE", set: set} }
	words, err := parseOptions(args, c.localFlag(),
		option("url", into(&entry.URL)),
		option("cwd", into(&entry.Dir)),
		option("env", each(&env)),
		option("header", each(&headers)),
		option("bearer-token-env-var", func(name string) { headers = append(headers, "Authorization=Bearer ${"+name+"}") }),
		option("exposure", into((*string)(&entry.Exposure))),
		option("description", into(&entry.Description)),
		option("oauth-client-id", into(&entry.OAuth.ClientID)),
		option("oauth-client-secret", into(&entry.OAuth.ClientSecret)),
		option("oauth-client-name", into(&entry.OAuth.ClientName)),
		option("oauth-callback-port", into(&port)),
		flag{long: "oauth-client-registration", value: "MODE", choices: []string{"auto", "dcr", "cimd"}, set: into(&entry.OAuth.Registration)},
	)
	switch {
	case err != nil:
		return entry, fmt.Errorf("%w (the server's own options go after --)", err)
	case len(words) == 0:
		return entry, errors.New("name the server; see tau mcp --help")
	case len(words) > 1 && strings.Contains(words[1], "://"):
		return entry, errors.New("a server's address goes after --url")
	case len(words) > 1:
		entry.Command, entry.Args = words[1], words[2:]
	}
	entry.Name = words[0]
	if entry.Env, err = keyValues("--env", env); err != nil {
		return entry, err
	}
	if entry.Headers, err = keyValues("--header", headers); err != nil {
		return entry, err
	}
	if entry.OAuth.CallbackPort, err = strconv.Atoi(port); err != nil && port != "" {
		return entry, fmt.Errorf("--oauth-callback-port takes a number, not %q", port)
	}
	if entry.URL != "" && (env != nil || entry.Dir != "") || entry.Command != "" && (headers != nil || entry.OAuth != mcpclient.OAuthConfig{}) {
		return entry, errors.New("--env and --cwd go with a command, and headers and OAuth with --url")
	}
	return entry, nil
}

func keyValues(option string, pairs []string) (map[string]string, error) {
	values := map[string]string{}
	for _, pair := range pairs {
		key, value, ok := strings.Cut(pair, "=")
		if !ok || key == "" || strings.ContainsAny(key, ": ") {
			return nil, fmt.Errorf("%s takes KEY=VALUE", option)
		}
		values[key] = value
	}
	return values, nil
}
