package system

import (
	"cmp"
	"net"
	"os"
	"os/user"
	"runtime"
)

func machineFuncs() map[string]any {
	return map[string]any{
		"os.hostname":   os.Hostname,
		"os.kernel":     describeKernel,
		"os.load":       measureLoad,
		"os.cpus":       runtime.NumCPU,
		"os.cpuUsage":   cpuUsage,
		"os.user":       user.Current,
		"os.interfaces": interfaces,
	}
}

type kernel struct {
	Release string `json:"release"`
	Version string `json:"version"`
	Machine string `json:"machine"`
}

// load is how much the machine has and how busy it is.
type load struct {
	Total    uint64     `json:"total"` // bytes of memory
	Free     uint64     `json:"free"`
	Uptime   float64    `json:"uptime"`   // seconds
	Averages [3]float64 `json:"averages"` // over 1, 5 and 15 minutes
}

// processorTime is in microseconds.
type processorTime struct {
	User   int64 `json:"user"`
	System int64 `json:"system"`
}

type interfaceAddress struct {
	Address  string `json:"address"`
	Netmask  string `json:"netmask"`
	Family   string `json:"family"`
	MAC      string `json:"mac"`
	Internal bool   `json:"internal"`
	CIDR     string `json:"cidr"`
	ScopeID  *int   `json:"scopeid,omitzero"` // for IPv6 alone
}

// interfaces returns the addresses of each network interface that is running.
func interfaces() (map[string][]interfaceAddress, error) {
	all, err := net.Interfaces()
	if err != nil {
		return nil, err
	}
	byName := map[string][]interfaceAddress{}
	for _, each := range all {
		addresses, err := each.Addrs()
		if err != nil {
			return nil, err
		}
		for _, addr := range addresses {
			if network, ok := addr.(*net.IPNet); ok && each.Flags&net.FlagRunning != 0 {
				byName[each.Name] = append(byName[each.Name], newInterfaceAddress(each, network))
			}
		}
	}
	return byName, nil
}

func newInterfaceAddress(of net.Interface, network *net.IPNet) interfaceAddress {
	a := interfaceAddress{
		Address: network.IP.String(), Netmask: net.IP(network.Mask).String(), Family: "IPv4", CIDR: network.String(),
		MAC: cmp.Or(of.HardwareAddr.String(), "00:00:00:00:00:00"), Internal: of.Flags&net.FlagLoopback != 0,
	}
	if network.IP.To4() == nil {
		a.Family, a.ScopeID = "IPv6", new(0)
		if network.IP.IsLinkLocalUnicast() {
			a.ScopeID = &of.Index
		}
	}
	return a
}
