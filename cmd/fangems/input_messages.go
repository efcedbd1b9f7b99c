package main

import (
	"fmt"
	"io"
	"sync"

	"github.com/dustin/go-humanize"

	"github.com/fangems/fangems/corpus"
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

// A messageLog prints the first few messages, and counts the rest.
type messageLog struct {
	mu     sync.Mutex
	out    io.Writer
	counts [messageKinds]int64
}

func newMessageLog(out io.Writer) *messageLog { return &messageLog{out: out} }

// printTo sends later messages elsewhere, such as above a progress bar.
func (l *messageLog) printTo(out io.Writer) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.out = out
}

func (l *messageLog) note(text string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	fmt.Fprintf(l.out, "fangems: %s\n", text)
}

func (l *messageLog) report(m corpus.Message) {
	kind := caseFaults
	if m.Case == 0 {
		kind = fileFaults
	}
	if m.Warning {
		kind++
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.counts[kind]++; l.counts[kind] <= shownMessages {
		fmt.Fprintf(l.out, "fangems: %v\n", m)
	}
}

// finish counts what was held back since the last call.
func (l *messageLog) finish() {
	l.mu.Lock()
	defer l.mu.Unlock()
	for kind, what := range [messageKinds]string{
		"cases without an answer; output in jsonl or JSON gives the cause of each",
		"warnings about boards", "counts with boards missing", "warnings about files",
	} {
		if n := l.counts[kind]; n > shownMessages {
			fmt.Fprintf(l.out, "fangems: and %s more: in all, %s %s\n", humanize.Comma(n-shownMessages), humanize.Comma(n), what)
		}
	}
	clear(l.counts[:])
}
