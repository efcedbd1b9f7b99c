package main

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"slices"
	"strings"
	"sync"
)

// A plainLog words the cluster's log records like the program's other messages.
type plainLog struct {
	app   *app
	attrs []slog.Attr

	mu  sync.Mutex
	out io.Writer // nil means standard error
}

// printTo sends later records to out, such as a writer above a bar.
func (l *plainLog) printTo(out io.Writer) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.out = out
}

func (l *plainLog) Enabled(_ context.Context, level slog.Level) bool {
	return level >= slog.LevelWarn || level >= slog.LevelInfo && !l.app.quiet
}

func (l *plainLog) Handle(_ context.Context, record slog.Record) error {
	line, details := "fangems: ", []string(nil)
	if record.Level >= slog.LevelWarn {
		line += "warning: "
	}
	add := func(attr slog.Attr) bool {
		details = append(details, attr.Key+": "+strings.Join(strings.Fields(hintAttr(nil, attr).Value.String()), " "))
		return true
	}
	slices.Values(l.attrs)(add)
	record.Attrs(add)
	if line += record.Message; len(details) > 0 {
		line += " (" + strings.Join(details, ", ") + ")"
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.out == nil {
		l.out = l.app.stderr
	}
	_, err := fmt.Fprintln(l.out, line)
	return err
}

func (l *plainLog) WithAttrs(attrs []slog.Attr) slog.Handler {
	l.mu.Lock()
	defer l.mu.Unlock()
	return &plainLog{app: l.app, attrs: slices.Concat(l.attrs, attrs), out: l.out}
}

func (l *plainLog) WithGroup(string) slog.Handler { return l }
