package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"strconv"
	"strings"

	"github.com/tau/tau/internal/app/sessionproc"
	"github.com/tau/tau/internal/base/browser"
	"github.com/tau/tau/internal/front/headless"
	"github.com/tau/tau/internal/front/web"
)

// usualPort is 2π, to four figures.
const usualPort = "6283"

func webCommands() []command {
	return []command{{name: "web", summary: "Use the agent and its sessions in a browser", run: runWeb, usage: `
Usage: tau web [--port PORT] [--host HOST] [--no-open] [session options]

Serves the agent, on the same settings and sessions as the terminal. Whoever has
the printed address can run commands as you.

  --port PORT  Listen on this port; 0 takes any (default: ` + usualPort + `, or any if that is taken)
  --host HOST  Listen on this address (default: 127.0.0.1, this machine only)
  --no-open    Do not open a browser

Options for models, tools and resources apply to every session; tau --help lists them.`}}
}

// webArguments are the options of tau web that no session has.
type webArguments struct {
	host, port string
	noOpen     bool
	// rest are the other arguments.
	rest []string
}

func parseWeb(argv []string) (*webArguments, *arguments, error) {
	w, a := &webArguments{host: "127.0.0.1"}, new(arguments)
	flags := []flag{
		{long: "host", value: "HOST", set: into(&w.host)},
		{long: "port", value: "PORT", set: into(&w.port)},
		{long: "no-open", set: on(&w.noOpen)},
	}
	for len(argv) > 0 {
		var err error
		if name, _, _ := strings.Cut(argv[0], "="); name != "--host" && name != "--port" && name != "--no-open" {
			w.rest, argv = append(w.rest, argv[0]), argv[1:]
		} else if argv, err = a.parseOption(flags, argv[0], argv[1:]); err != nil {
			return nil, nil, err
		}
	}
	if w.host == "" { // which would listen on every address
		return nil, nil, errors.New("--host needs an address")
	}
	if _, err := strconv.ParseUint(w.port, 10, 16); err != nil && w.port != "" {
		return nil, nil, fmt.Errorf("--port must be a number up to 65535, not %q", w.port)
	}
	a, err := parseArguments(w.rest)
	if err != nil {
		return nil, nil, err
	}
	if a.worktree != nil {
		return nil, nil, errors.New("tau web takes no --worktree; start that session with --background, and the page shows it")
	}
	if a.session != (sessionChoice{}) || a.options.Ephemeral || len(a.files) > 0 || len(a.words) > len(a.options.Flags) {
		return nil, nil, errors.New("tau web takes no message and no choice of session; make those on the page")
	}
	return w, a, nil
}

func (w *webArguments) listen() (net.Listener, error) {
	if w.port != "" {
		return net.Listen("tcp", net.JoinHostPort(w.host, w.port))
	}
	if listener, err := net.Listen("tcp", net.JoinHostPort(w.host, usualPort)); err == nil {
		return listener, nil
	}
	return net.Listen("tcp", net.JoinHostPort(w.host, "0"))
}

func runWeb(ctx context.Context, argv []string) error {
	w, a, err := parseWeb(argv)
	if err != nil {
		return err
	}
	a.prepareProcess()
	if err := a.options.CheckSandbox(); err != nil {
		return err
	}
	listener, err := w.listen()
	if err != nil {
		return err
	}
	defer listener.Close()
	warn := func(message string) { headless.Warn(os.Stderr, message) }
	config := web.Config{Hosts: []string{w.host}, Warn: warn, Options: a.options}
	if sessionproc.Available() == nil {
		config.Processes = &web.Processes{Args: w.rest, SetUp: a.fingerprints(), Confining: a.confining()}
	}
	address := *listener.Addr().(*net.TCPAddr)
	if !address.IP.IsLoopback() {
		warn("Other machines can reach this port, and the connection is not encrypted. Prefer an SSH tunnel.")
		name, _ := os.Hostname() // without it, the IP address still works
		config.Hosts = append(config.Hosts, name, name+".local")
	}
	if address.IP.IsUnspecified() {
		address.IP = net.IPv4(127, 0, 0, 1)
	}
	server, err := web.New(config)
	if err != nil {
		return err
	}
	fmt.Printf("Tau is at http://%s%s\n", &address, server.Path())
	if !w.noOpen {
		go func() {
			if err := browser.Open("http://" + address.String() + server.LaunchPath()); err != nil {
				warn("No browser opened: " + err.Error())
			}
		}()
	}
	return server.Serve(ctx, listener)
}
