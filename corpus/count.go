package corpus

import (
	"fmt"
	"math"
)

// A count is the number of boards that a line promised. Joined files have
// several, one after another. A count never decides what is read: it is only
// compared with the number of boards that were.
type count struct {
	line   int // 0 if there has been none
	boards int
	read   int  // since that line
	unsure bool // it stands where an ignored line could
	label  int  // the last of a run of lines that number the boards 1, 2, 3
}

func (c *count) remaining() int { return max(c.boards-c.read, 0) }

// readCount takes a line that holds one number.
func (r *Reader) readCount(l *line, inSlot bool) {
	c := &r.count
	next := r.lines.peek(1)
	boardNext := next.kind == sizeLine || next.rowLike()
	unsure := false
	switch {
	case inSlot && !r.layout.noSlots:
		if c.line == 0 || c.remaining() > 0 || r.layout.numbered || next.kind == endOfInput {
			r.layout.numbered = true
			return
		}
		unsure = true
	case inSlot && (c.remaining() > 0 || !boardNext):
		return
	case boardNext && l.first == r.file.Cases+1 && c.label == r.file.Cases && (c.label > 0 || c.line > 0 && c.boards > 1):
		c.label++
		return
	case next.rowLike() && r.layout.sized && !l.joined:
		return // what is left of a size
	case !boardNext && c.remaining() > 0 && (c.read > 0 || next.kind == endOfInput):
		return // the file was cut inside a size
	}
	if c.line > 0 && c.read == 0 && c.boards > 0 && !c.unsure {
		r.warn(c.line, "no board follows the number %d, so the count is taken from line %d", c.boards, l.number)
	} else {
		r.endCount()
	}
	*c = count{line: l.number, boards: l.first, unsure: unsure}
}

// endCount compares the last count with the boards that followed it.
func (r *Reader) endCount() {
	switch c := r.count; {
	case c.line == 0 || c.read == c.boards || c.unsure && c.read == 0:
	case c.unsure:
		r.warn(c.line, "%s after the last that the count promised; if this line is another count, it says %d", follow(c.read), c.boards)
	case c.read > c.boards:
		r.warn(c.line, "the count says %d, but %s; all are read", c.boards, follow(c.read))
	default:
		r.file.Missing = int(min(int64(r.file.Missing)+int64(c.remaining()), math.MaxInt32))
		cause := fmt.Sprintf("the count says %d, but %s: %d missing; the file may have been cut short", c.boards, follow(c.read), c.remaining())
		if c.boards == math.MaxInt32 {
			cause = fmt.Sprintf("the count says billions, but %s: the rest are missing", follow(c.read))
		}
		r.report(Message{Line: c.line, Cause: cause})
	}
}

func follow(boards int) string {
	if boards == 1 {
		return "1 board follows"
	}
	return fmt.Sprintf("%d boards follow", boards)
}
