package config

import (
	"cmp"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"os"
	"slices"
	"strconv"
	"strings"

	"plumbline/internal/textfile"
)

// TLS names the server's certificate and key files.
type TLS struct {
	Cert string `yaml:"cert"`
	Key  string `yaml:"key"`
}

// Telemetry says where spans go, and how logs look.
type Telemetry struct {
	OTLPEndpoint string `yaml:"otlp_endpoint"`
	LogFormat    string `yaml:"log_format"`
	LogLevel     string `yaml:"log_level"`
}

func (c *Config) validateListen(found *problems) {
	loopback, ok := isLoopback(c.Listen)
	if !ok {
		found.add("listen", "%q is not a host and port, such as 127.0.0.1:8787", c.Listen)
		return
	}
	if !loopback && len(c.Keys) == 0 && !c.AllowNetworkWithoutKeys {
		found.add("listen", "%q is open to the network, and there are no keys; add keys, listen on loopback (127.0.0.1), "+
			"or set allow_network_without_keys: true (flag: --allow-network-without-keys)", c.Listen)
	}
}

func (c *Config) validateServing(found *problems) {
	c.validateAdmin(found)
	if c.TLS != nil {
		if _, err := c.TLS.Certificate(); err != nil {
			found.add("tls", "%v", err)
		}
	}
	if endpoint := c.Telemetry.OTLPEndpoint; endpoint != "" {
		validateURL(found, "telemetry.otlp_endpoint", endpoint)
	}
	validateWord(found, "telemetry.log_format", c.Telemetry.LogFormat, "text", "json")
	validateWord(found, "telemetry.log_level", c.Telemetry.LogLevel, "debug", "info", "warn", "error")
}

func validateWord(found *problems, path, word string, known ...string) {
	if word != "" && !slices.Contains(known, word) {
		found.add(path, "%q is not known; %s", word, suggest(word, known))
	}
}

func (c *Config) validateAdmin(found *problems) {
	for _, key := range c.Keys {
		if c.AdminKey != "" && key.Key == c.AdminKey {
			found.add("admin_key", "is the same secret as key %q; give it its own", key.Name)
		}
	}
	if c.AdminListen == "" {
		return
	}
	loopback, ok := isLoopback(c.AdminListen)
	switch {
	case !ok:
		found.add("admin_listen", "%q is not a host and port, such as 127.0.0.1:8788", c.AdminListen)
	case c.AdminListen == c.Listen && !strings.HasSuffix(c.Listen, ":0"):
		found.add("admin_listen", "is the same address as listen; choose another port, or remove the key")
	case !loopback && c.AdminKey == "":
		found.add("admin_listen", "%q is open to the network, and there is no admin_key; set one, or listen on loopback (127.0.0.1)", c.AdminListen)
	}
}

// isLoopback reads a host and port; ok is false if it is not one.
func isLoopback(hostPort string) (loopback, ok bool) {
	host, port, err := net.SplitHostPort(hostPort)
	if err == nil {
		_, err = strconv.ParseUint(port, 10, 16)
	}
	address, _ := netip.ParseAddr(host) // A name gives the zero address.
	return host == "localhost" || address.IsLoopback(), err == nil
}

// Certificate reads the two files anew.
func (t TLS) Certificate() (*tls.Certificate, error) {
	if t.Cert == "" || t.Key == "" {
		return nil, errors.New("needs both cert and key, each the path of a PEM file")
	}
	if strings.Contains(t.Cert+t.Key, "-----BEGIN") {
		return nil, errors.New("cert and key are the paths of PEM files, not their contents")
	}
	cert, certErr := os.ReadFile(t.Cert)
	key, keyErr := os.ReadFile(t.Key)
	if err := cmp.Or(certErr, keyErr); err != nil {
		return nil, err
	}
	certificate, err := tls.X509KeyPair(textfile.ToUTF8(cert), textfile.ToUTF8(key))
	if err != nil {
		return nil, fmt.Errorf("%s and %s are not a PEM certificate and its key: %w", t.Cert, t.Key, err)
	}
	return &certificate, nil
}
