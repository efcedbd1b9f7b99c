package corpus

import (
	"fmt"
	"math"
)

// A count is the number of boards that a line promised. It never decides what
// is read: it is only compared with the number of boards that were.
type count struct {
	line    int // 0 if there has been none
	boards  int
	read    int  // since that line
	ignored bool // it is on a board's ignored line, so it is a count only if boards follow
}

func (c *count) remaining() int { return max(c.boards-c.read, 0) }

// counts follows the counts of files that were joined.
type counts struct {
	current count // over the last board
	next    count // the last number since that board
}

// addNumber takes a number that stands alone. On an ignored line it can only be
// the count of another file, and so only if this one is complete.
func (c *counts) addNumber(line, number int, ignored bool) {
	if !ignored || c.current.line > 0 && c.current.remaining() == 0 {
		c.next = count{line: line, boards: number, ignored: ignored}
	}
}

// countBoard counts one that is not a record.
func (r *Reader) countBoard() {
	c := &r.counts
	if c.next.line > 0 {
		r.compare(c.current)
		c.current, c.next = c.next, count{}
	}
	c.current.read++
}

// endCounts compares the last counts with the boards, at the end of the input.
func (r *Reader) endCounts() {
	c := &r.counts
	r.compare(c.current)
	if r.file.Cases == 0 && c.next.boards == 0 {
		r.report(Message{Line: c.next.line, Warning: true, Cause: "the count is 0, and there are no boards"})
	}
	// In a file that lacks boards, a last number is what is left of a size.
	if !c.next.ignored && c.current.remaining() == 0 {
		r.compare(c.next)
	}
}

func (r *Reader) compare(c count) {
	if c.line == 0 || c.read == c.boards {
		return
	}
	follow := fmt.Sprintf("%d boards follow", c.read)
	if c.read == 1 {
		follow = "1 board follows"
	}
	m := Message{Line: c.line}
	switch {
	case c.read > c.boards:
		m.Warning = true
		m.Cause = fmt.Sprintf("the count says %d, but %s; all are read", c.boards, follow)
	case c.boards == maxNumber:
		m.Cause = fmt.Sprintf("the count says billions, but %s: the rest are missing", follow)
	default:
		m.Cause = fmt.Sprintf("the count says %d, but %s: %d missing; the file may have been cut short", c.boards, follow, c.remaining())
	}
	r.file.Missing += min(c.remaining(), math.MaxInt32-r.file.Missing)
	r.report(m)
}
