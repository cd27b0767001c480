package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

// peer is a proxy to measure.
type peer struct {
	name string
	// binary is empty if the peer is not installed.
	binary string
	// configure writes its files to dir, and returns its arguments. Both addresses are host:port.
	configure func(dir, listen, upstream string) ([]string, error)
}

const plumblineConfig = `listen: %q
default_agent: relay
upstreams:
  default: {base_url: "http://%s/v1"}
agents:
  relay: {model: fake}
`

// buildPlumbline builds the checkout into dir, unless a binary is given.
func buildPlumbline(ctx context.Context, dir, binary string) (peer, error) {
	if binary == "" {
		binary = filepath.Join(dir, "plumbline")
		if out, err := exec.CommandContext(ctx, "go", "build", "-o", binary, "plumbline/cmd/plumbline").CombinedOutput(); err != nil {
			return peer{}, fmt.Errorf("go build: %w\n%s", err, out)
		}
	}
	binary, err := filepath.Abs(binary)
	return peer{"plumbline", binary, func(dir, listen, upstream string) ([]string, error) {
		path := filepath.Join(dir, "plumbline.yaml")
		return []string{"serve", "--config", path}, os.WriteFile(path, fmt.Appendf(nil, plumblineConfig, listen, upstream), 0o600)
	}}, err
}

// With no master, the one process is the worker: it is what is measured, and all there is to stop.
const nginxConfig = `daemon off;
master_process off;
pid nginx.pid;
error_log stderr error;
events { worker_connections %d; }
http {
  access_log off;
  client_body_temp_path tmp; proxy_temp_path tmp; fastcgi_temp_path tmp; uwsgi_temp_path tmp; scgi_temp_path tmp;
  keepalive_requests 1000000;
  upstream chat { server %s; keepalive 1024; keepalive_requests 1000000; }
  server {
    listen %s backlog=4096;
    location / {
      proxy_pass http://chat;
      proxy_http_version 1.1;
      proxy_set_header Connection "";
      proxy_buffering off;
      proxy_read_timeout 10m;
    }
  }
}
`

func findNginx(connections int) peer {
	nginx := peer{name: "nginx", configure: func(dir, listen, upstream string) ([]string, error) {
		path := filepath.Join(dir, "nginx.conf")
		return []string{"-p", dir, "-c", path, "-e", "stderr"}, os.WriteFile(path, fmt.Appendf(nil, nginxConfig, connections, upstream, listen), 0o600)
	}}
	for _, name := range []string{"nginx", "/usr/sbin/nginx"} {
		if path, err := exec.LookPath(name); err == nil {
			nginx.binary = path
			break
		}
	}
	return nginx
}
