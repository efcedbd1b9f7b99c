package corpus

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/fangems/fangems/internal/textfile"
)

// What may lie between one case and the next. Past these the input is refused,
// so that an endless one that holds no boards ends too.
const (
	maxIdleLines    = 1_000_000
	maxIdleBytes    = 64 << 20
	maxIdleControls = 128
)

// MaxLineLength is the most bytes that a line of input may have.
const MaxLineLength = textfile.MaxLineLength

// maxSpareLine is the longest line whose memory is kept for the next.
const maxSpareLine = 64 << 10

// lines lets the parsers look ahead. It reads no further than they look.
type lines struct {
	*textfile.Scanner
	queue  []*line // from head on
	head   int
	spare  []*line
	blanks int  // since the last line that was queued
	end    line // what peek returns past the last line
	ended  bool

	idleLines, idleBytes, idleControls int
}

// peek returns the line that is i ahead, which is valid until it is dropped.
func (q *lines) peek(i int) *line {
	for q.head+i >= len(q.queue) {
		if q.ended {
			return &q.end
		}
		q.read()
	}
	return q.queue[q.head+i]
}

// seen returns the next n lines, which have all been peeked at.
func (q *lines) seen(n int) []*line { return q.queue[q.head : q.head+n] }

// blankNext reports whether a blank line comes next, without waiting for the line after it.
func (q *lines) blankNext() bool {
	if q.head == len(q.queue) && q.blanks == 0 && !q.ended {
		q.read()
	}
	if q.head == len(q.queue) {
		return q.blanks > 0
	}
	return q.queue[q.head].blanks > 0
}

func (q *lines) drop(n int) {
	n = min(n, len(q.queue)-q.head)
	for _, l := range q.queue[q.head : q.head+n] {
		if cap(l.raw) <= maxSpareLine {
			q.spare = append(q.spare, l)
		}
	}
	q.head += n
	if 2*q.head >= len(q.queue) {
		q.queue = slices.Delete(q.queue, 0, q.head)
		q.head = 0
	}
}

func (q *lines) read() {
	text, classes, ok := q.Scan()
	if !ok {
		q.ended = true
		q.end = line{number: q.Number() + 1, blanks: q.blanks}
		return
	}
	q.idleLines++
	q.idleBytes += len(text)
	if q.idleLines > maxIdleLines || q.idleBytes > maxIdleBytes {
		q.Refuse(fmt.Errorf("no board ends within the limit of a million lines or %d MiB", maxIdleBytes>>20))
		return
	}
	if len(text) == 0 {
		q.blanks++
		return
	}
	l := q.newLine(text, classes, q.Number())
	q.idleControls += l.controls
	switch {
	case l.controls > 0 && textfile.Compression(text) != "":
		q.Refuse(fmt.Errorf("%s data follows plain text: give them as two files", textfile.Compression(text)))
	case q.idleControls > maxIdleControls:
		q.Refuse(textfile.ErrBinary)
	case len(l.text) == 0:
		q.blanks++
		q.spare = append(q.spare, l)
	default:
		l.blanks = q.blanks
		q.blanks = 0
		q.queue = append(q.queue, l)
	}
}

func (q *lines) newLine(text []byte, classes textfile.Class, number int) *line {
	var l *line
	if n := len(q.spare); n > 0 {
		l, q.spare = q.spare[n-1], q.spare[:n-1]
	} else {
		l = new(line)
	}
	l.raw = append(l.raw[:0], text...)
	l.number = number
	l.blanks = 0
	l.classify(classes)
	return l
}

// caseEnded starts the limits afresh.
func (q *lines) caseEnded() { q.idleLines, q.idleBytes, q.idleControls = 0, 0, 0 }

// failed reports whether the lines ended before the input did.
func (q *lines) failed() bool { return q.ended && !errors.Is(q.Err(), io.EOF) }

// splitJoined splits the line that is i ahead if it is a bottom wall followed by the
// start of another file, as cat leaves when a file has no last line end:
//
//	######3
//	5 7
func (q *lines) splitJoined(i, width int) {
	l := q.peek(i)
	if l.width <= width || width < 3 || len(bytes.TrimLeft(l.text[:width], "#")) > 0 {
		return
	}
	rest := q.newLine(l.text[width:], textfile.Other, l.number)
	next := q.peek(i + 1)
	switch rest.kind {
	case countLine:
		rest.joined = (next.kind == sizeLine || next.kind == wallLine) && next.blanks <= l.blanks
	case sizeLine:
		rest.joined = next.rowLike()
	case wallLine:
		rest.joined = next.rowLike() && next.kind != wallLine && next.width == rest.width
	case jsonLine:
		rest.joined = true
	case proseLine:
		rest.joined = hasWord(rest.text) || isFence(rest.text)
	default:
		return
	}
	if !rest.joined {
		return
	}
	l.text, l.width = l.text[:width], width
	l.kind = wallLine
	q.queue = slices.Insert(q.queue, q.head+i+1, rest)
}

func isFence(text []byte) bool {
	return bytes.HasPrefix(text, []byte("```")) || bytes.HasPrefix(text, []byte("~~~"))
}
