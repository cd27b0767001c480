package telemetry

import (
	"io"
	"log/slog"
)

// NewLogger writes lines of JSON if the format is "json", and else of text.
func NewLogger(out io.Writer, format string, level slog.Leveler) *slog.Logger {
	options := &slog.HandlerOptions{Level: level}
	if format == "json" {
		return slog.New(slog.NewJSONHandler(out, options))
	}
	return slog.New(slog.NewTextHandler(out, options))
}

// Level reads "debug", "info", "warn" or "error". Anything else is info.
func Level(name string) (level slog.Level) {
	if level.UnmarshalText([]byte(name)) != nil {
		return slog.LevelInfo
	}
	return level
}
