package progress

import (
	"context"
	"io"
	"log"
	"log/slog"
	"slices"
	"strings"
)

// NewLog returns a logger that words its records like the program's other
// messages. A quiet one passes on only warnings and errors.
func NewLog(w io.Writer, quiet bool) *slog.Logger {
	handler := plainHandler{out: log.New(w, "fangems: ", 0)}
	if quiet {
		handler.level = slog.LevelWarn
	}
	return slog.New(handler)
}

type plainHandler struct {
	out   *log.Logger
	level slog.Level
	attrs []slog.Attr
}

func (h plainHandler) Enabled(_ context.Context, level slog.Level) bool { return level >= h.level }

func (h plainHandler) Handle(_ context.Context, record slog.Record) error {
	var details []string
	for _, attr := range slices.AppendSeq(slices.Clone(h.attrs), record.Attrs) {
		value := ExplainAttr(nil, attr).Value.String()
		details = append(details, attr.Key+": "+strings.Join(strings.Fields(value), " "))
	}
	line := record.Message
	if record.Level >= slog.LevelWarn {
		line = "warning: " + line
	}
	if len(details) > 0 {
		line += " (" + strings.Join(details, ", ") + ")"
	}
	return h.out.Output(0, line)
}

func (h plainHandler) WithAttrs(attrs []slog.Attr) slog.Handler {
	h.attrs = slices.Concat(h.attrs, attrs)
	return h
}

func (h plainHandler) WithGroup(string) slog.Handler { return h }
