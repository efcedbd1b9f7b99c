package files

import (
	"fmt"
	"io"
	"slices"
	"sync"

	"github.com/dustin/go-humanize"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/internal/progress"
)

// shownMessages is how many messages of each kind a run prints in full.
const shownMessages = 10

// The kinds of message. They are limited apart, so that a flood of one cannot hide another.
const (
	caseFaults = iota
	caseWarnings
	fileFaults
	fileWarnings
	messageKinds
)

// A MessageLog prints the first few messages, and counts the rest. The zero
// MessageLog prints nothing, and is only for its [MessageLog.Warnings].
type MessageLog struct {
	mu       sync.Mutex
	out      io.Writer
	counts   [messageKinds]int64
	warnings []string
}

// Note prints a line, however many came before it.
func (l *MessageLog) Note(text string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	fmt.Fprintf(l.out, "fangems: %s\n", text)
}

func kindOf(m corpus.Message) int {
	switch {
	case m.Case == 0 && m.Warning:
		return fileWarnings
	case m.Case == 0:
		return fileFaults
	case m.Warning:
		return caseWarnings
	}
	return caseFaults
}

// Report prints a message, unless too many of its kind came before it.
func (l *MessageLog) Report(m corpus.Message) {
	kind := kindOf(m)
	l.mu.Lock()
	defer l.mu.Unlock()
	l.counts[kind]++
	if l.counts[kind] > shownMessages {
		return
	}
	if kind != caseFaults {
		l.warnings = append(l.warnings, m.String())
	}
	if l.out != nil {
		fmt.Fprintf(l.out, "fangems: %v\n", m)
	}
}

// Warnings returns what has been printed, with the counts of what has not. It
// leaves out the faults of single cases, which their answers carry.
func (l *MessageLog) Warnings() []string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return append(slices.Clone(l.warnings), l.unshown(caseWarnings)...)
}

// unshown counts the messages that were left out, for each kind from first on.
func (l *MessageLog) unshown(first int) (lines []string) {
	for kind, what := range [messageKinds]string{
		"cases without an answer; output in jsonl or JSON gives the cause of each",
		"warnings about boards", "faults of whole files, or of answers", "warnings about files",
	} {
		if n := l.counts[kind]; kind >= first && n > shownMessages {
			lines = append(lines, fmt.Sprintf("and %s more: in all, %s %s", humanize.Comma(n-shownMessages), humanize.Comma(n), what))
		}
	}
	return lines
}

// finish says how many messages were not shown since the last call.
func (l *MessageLog) finish() {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, line := range l.unshown(caseFaults) {
		fmt.Fprintf(l.out, "fangems: %s\n", line)
	}
	clear(l.counts[:])
}

// GaveUp says why a case was given up.
func GaveUp(a corpus.Answer) corpus.Message {
	return corpus.Message{File: a.File, Case: a.Number, Line: a.Line, Cause: "gave up: " + progress.Advise(a.Error)}
}
