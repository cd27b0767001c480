package main

import (
	"fmt"
	"net"
	"os/exec"
	"path/filepath"
)

// peer is a proxy to measure.
type peer struct {
	name string
	// binary is empty if the peer is not installed.
	binary string
	// configure returns the text of its configuration, and the arguments that
	// name it as file. Both addresses are host:port.
	configure func(file, listen, upstream string) (text string, args []string)
	// ready is a path that answers 200 once it can serve.
	ready string
	// slower divides the load, for a peer that could not take it all.
	slower int
}

const plumblineConfig = `listen: %q
data_dir: %q
upstreams:
  default: {base_url: "http://%s/v1"}
`

// plumbline adds the given YAML to a configuration. All runs share a data folder, and so an index.
func (s *suite) plumbline(agents string) peer {
	return peer{name: "plumbline", binary: s.binary, ready: "/readyz", configure: func(file, listen, upstream string) (string, []string) {
		return fmt.Sprintf(plumblineConfig, listen, filepath.Join(s.dir, "data"), upstream) + agents, []string{"serve", "--config", file}
	}}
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
    location = /ready { return 200; }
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

func nginx(connections int) peer {
	return peer{name: "nginx", binary: installed("nginx", "/usr/sbin/nginx"), ready: "/ready", configure: func(file, listen, upstream string) (string, []string) {
		return fmt.Sprintf(nginxConfig, connections, upstream, listen), []string{"-p", filepath.Dir(file), "-c", file, "-e", "stderr"}
	}}
}

const liteLLMConfig = `model_list:
  - model_name: fake
    litellm_params: {model: openai/fake, api_base: "http://%s/v1", api_key: none}
litellm_settings: {telemetry: false}
general_settings: {master_key: %s}
`

// loadKey is sent to every proxy. Only LiteLLM asks for one.
const loadKey = "sk-loadtest-on-loopback-only-0123456789"

func liteLLM(command string) peer {
	return peer{name: "LiteLLM", binary: installed(command), ready: "/health/liveliness", slower: 50, configure: func(file, listen, upstream string) (string, []string) {
		host, port, _ := net.SplitHostPort(listen)
		return fmt.Sprintf(liteLLMConfig, upstream, loadKey), []string{"--config", file, "--host", host, "--port", port}
	}}
}

// installed returns the absolute path of the first command that exists, or "".
func installed(commands ...string) string {
	for _, command := range commands {
		if path, err := exec.LookPath(command); err == nil {
			path, _ = filepath.Abs(path)
			return path
		}
	}
	return ""
}
