package system

import (
	"context"
	"errors"
	"net"
	"net/netip"
)

func (s *System) netFuncs() map[string]any {
	return map[string]any{"net.dial": s.dial, "net.listen": s.listen, "net.accept": s.accept, "net.isIP": ipVersion, "net.lookup": lookupHost}
}

// endpoint is an open socket or listener.
type endpoint struct {
	Handle int      `json:"handle"`
	Local  *address `json:"local"` // nil unless it is TCP
	Remote *address `json:"remote"`
}

type address struct {
	Address string `json:"address"`
	Family  string `json:"family"`
	Port    int    `json:"port"`
}

func newAddress(addr net.Addr) *address {
	tcp, ok := addr.(*net.TCPAddr)
	switch {
	case !ok:
		return nil
	case tcp.IP.To4() != nil:
		return &address{tcp.IP.String(), "IPv4", tcp.Port}
	}
	return &address{tcp.IP.String(), "IPv6", tcp.Port}
}

func (s *System) connected(conn net.Conn) *endpoint {
	return &endpoint{s.add(conn), newAddress(conn.LocalAddr()), newAddress(conn.RemoteAddr())}
}

func (s *System) dial(ctx context.Context, network, addr string) (*endpoint, error) {
	conn, err := new(net.Dialer).DialContext(ctx, network, addr)
	if err != nil {
		return nil, err
	}
	return s.connected(conn), nil
}

func (s *System) listen(network, addr string) (*endpoint, error) {
	listener, err := net.Listen(network, addr)
	if err != nil {
		return nil, err
	}
	return &endpoint{Handle: s.add(listener), Local: newAddress(listener.Addr())}, nil
}

// accept waits for a connection, and returns nil once the listener is closed.
func (s *System) accept(handle int) (*endpoint, error) {
	listener, err := get[net.Listener](s, handle)
	if err != nil {
		return nil, nil
	}
	conn, err := listener.Accept()
	if errors.Is(err, net.ErrClosed) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return s.connected(conn), nil
}

func lookupHost(ctx context.Context, host string) ([]string, error) {
	return net.DefaultResolver.LookupHost(ctx, host)
}

// ipVersion returns 4 or 6, or 0 for what is no IP address.
func ipVersion(text string) int {
	switch ip, err := netip.ParseAddr(text); {
	case err != nil:
		return 0
	case ip.Is4():
		return 4
	}
	return 6
}
