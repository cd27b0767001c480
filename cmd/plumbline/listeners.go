package main

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"net"

	"plumbline/config"
)

// listeners are the server's addresses. Its admin is nil without admin_listen.
type listeners struct {
	main, admin net.Listener
	scheme      string
}

func listen(ctx context.Context, cfg *config.Config) (at listeners, err error) {
	if at.scheme = "http"; cfg.TLS != nil {
		at.scheme = "https"
	}
	if at.main, err = new(net.ListenConfig).Listen(ctx, "tcp", cfg.Listen); err != nil {
		return at, fmt.Errorf("%w; choose another address with --listen", err)
	}
	if cfg.AdminListen != "" {
		if at.admin, err = new(net.ListenConfig).Listen(ctx, "tcp", cfg.AdminListen); err != nil {
			return at, fmt.Errorf("%w; choose another address for admin_listen", err)
		}
	}
	return at, nil
}

func (at listeners) url(listener net.Listener) string {
	return at.scheme + "://" + listener.Addr().String()
}

// announce uses the log if there is nowhere to print plain lines.
func (at listeners) announce(plain io.Writer, log *slog.Logger) {
	say := func(message string, listener net.Listener) {
		if plain == nil {
			log.Info(message + " " + at.url(listener))
		} else {
			fmt.Fprintln(plain, message, at.url(listener))
		}
	}
	if at.admin != nil {
		say("the console, the admin API and the metrics are on", at.admin)
	}
	say("plumbline is listening on", at.main)
}
