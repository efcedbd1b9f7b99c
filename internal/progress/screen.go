package progress

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/term"
)

// A Screen keeps text from mixing with the bar. It draws with carriage returns
// and spaces alone, which every console takes.
type Screen struct {
	stderr io.Writer

	mu      sync.Mutex
	drawn   int  // the columns that the bar now covers
	midLine bool // a line of text is unfinished, and the bar would break it
}

// NewScreen returns a screen whose bars and summaries go to stderr.
func NewScreen(stderr io.Writer) *Screen { return &Screen{stderr: stderr} }

// Above wraps standard error or standard output so that what is written there
// appears above any bar. If w is no terminal, it returns w itself.
func (s *Screen) Above(w io.Writer) io.Writer {
	if _, ok := Terminal(w); !ok {
		return w
	}
	return above{s, w}
}

type above struct {
	screen *Screen
	w      io.Writer
}

func (a above) Write(p []byte) (int, error) {
	a.screen.mu.Lock()
	defer a.screen.mu.Unlock()
	if len(p) > 0 {
		a.screen.erase()
		a.screen.midLine = p[len(p)-1] != '\n'
	}
	return a.w.Write(p)
}

// draw replaces the bar with a line of at most so many columns.
func (s *Screen) draw(line string, columns int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.midLine {
		return
	}
	width := utf8.RuneCountInString(line)
	fmt.Fprint(s.stderr, "\r", line, strings.Repeat(" ", max(min(s.drawn, columns)-width, 0)))
	s.drawn = width
}

// erase needs s.mu to be held.
func (s *Screen) erase() {
	if s.drawn > 0 {
		fmt.Fprint(s.stderr, "\r", strings.Repeat(" ", s.drawn), "\r")
		s.drawn = 0
	}
}

// Terminal reports whether w writes to a terminal, and how wide that is. The
// width is 80 where there is no telling.
func Terminal(w io.Writer) (columns int, ok bool) {
	if wrapped, ok := w.(above); ok {
		w = wrapped.w
	}
	file, ok := w.(*os.File)
	if !ok || !term.IsTerminal(int(file.Fd())) {
		return 80, false
	}
	columns, _, err := term.GetSize(int(file.Fd()))
	if err != nil || columns <= 0 {
		return 80, true
	}
	return columns, true
}
