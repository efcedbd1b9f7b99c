package main

import (
	"log/slog"

	"github.com/spf13/cobra"

	"github.com/fangems/fangems/internal/progress"
)

// logFlags go on the commands that run until they are stopped.
type logFlags struct{ format, level string }

func (f *logFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.format, "log-format", "text", "the log's `FORMAT`: text or json")
	cmd.Flags().StringVar(&f.level, "log-level", "info", "the least `LEVEL` to log: debug, info, warn or error")
	completeWith(cmd, "log-format", "text", "json")
	completeWith(cmd, "log-level", "debug", "info", "warn", "error")
}

func (f *logFlags) logger(a *app) (*slog.Logger, error) {
	var level slog.Level
	if err := level.UnmarshalText([]byte(f.level)); err != nil {
		return nil, usagef("--log-level: want debug, info, warn or error")
	}
	if a.quiet {
		level = max(level, slog.LevelWarn)
	}
	options := &slog.HandlerOptions{Level: level, ReplaceAttr: progress.ExplainAttr}
	switch f.format {
	case "text":
		return slog.New(slog.NewTextHandler(a.stderr, options)), nil
	case "json":
		return slog.New(slog.NewJSONHandler(a.stderr, options)), nil
	}
	return nil, usagef("--log-format: want text or json")
}
