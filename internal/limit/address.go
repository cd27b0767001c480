package limit

import (
	"net/netip"
	"slices"
	"strings"
)

// Client names a request's sender: the peer, or behind trusted proxies the last address
// in X-Forwarded-For that is not one of theirs. Whatever stands left of that, the sender
// may have written. An IPv6 sender is named by its /64, since it has all of it.
func Client(peer netip.Addr, forwardedFor string, trusted []netip.Prefix) string {
	client := peer.Unmap().WithZone("")
	for slices.ContainsFunc(trusted, func(proxies netip.Prefix) bool { return proxies.Contains(client) }) {
		comma := strings.LastIndexByte(forwardedFor, ',')
		hop, ok := parseHop(strings.TrimSpace(forwardedFor[comma+1:]))
		if !ok {
			break
		}
		client, forwardedFor = hop.Unmap().WithZone(""), forwardedFor[:max(comma, 0)]
	}
	if client.Is6() {
		return netip.PrefixFrom(client, 64).Masked().String()
	}
	return client.String()
}

// parseHop allows for the port and the brackets that some proxies add.
func parseHop(text string) (netip.Addr, bool) {
	if withPort, err := netip.ParseAddrPort(text); err == nil {
		return withPort.Addr(), true
	}
	address, err := netip.ParseAddr(strings.Trim(text, "[]"))
	return address, err == nil
}
