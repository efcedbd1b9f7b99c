package pick

import (
	"bufio"
	"cmp"
	"encoding/binary"
	"io"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/fangems/fangems/corpus"
)

// An Order is that of the input, unless it says otherwise.
type Order struct {
	Sort    []Field // a later one breaks the ties of an earlier; a board that lacks one goes last
	Reverse bool    // the greatest first; with nothing to sort by, the last board first
	Shuffle bool    // before any sorting
	Seed    uint64
}

func (o *Order) isInput() bool { return len(o.Sort) == 0 && !o.Reverse && !o.Shuffle }

func (o *Order) compare(a, b []value) int {
	for i := range a {
		order := a[i].compare(b[i])
		switch {
		case order == 0:
			continue
		case a[i].text == "":
			return 1
		case b[i].text == "":
			return -1
		case o.Reverse:
			return -order
		}
		return order
	}
	return 0
}

// A writer holds boards back only for as long as their order or their format needs.
type writer struct {
	*Request
	out     *bufio.Writer
	format  format
	added   int
	started bool // the head is written

	held   []byte  // packed boards, each after its size
	starts []int   // in held, of each board; nil in the input's order
	keys   []value // of each board, one for each field of Sort

	packed, line []byte // for reuse
}

func newWriter(to io.Writer, r *Request) *writer {
	return &writer{Request: r, out: bufio.NewWriterSize(to, 64<<10), format: newFormat(r)}
}

// add returns errEnough if no later board could be written.
func (w *writer) add(a *corpus.Answer) (err error) {
	w.packed, err = w.format.pack(w.packed[:0], a)
	if err != nil {
		return err
	}
	start := len(w.held)
	w.held = binary.AppendUvarint(w.held, uint64(len(w.packed)))
	w.held = append(w.held, w.packed...)
	w.added++
	if !w.isInput() {
		w.starts = append(w.starts, start)
		for _, f := range w.Sort {
			key := f.of(a)
			key.text = strings.Clone(key.text) // or it would hold its whole record
			w.keys = append(w.keys, key)
		}
		return nil
	}
	if w.added == w.Count {
		return errEnough
	}
	if w.added > w.format.lookahead() {
		return w.writeHeld()
	}
	return nil
}

func (w *writer) flush() error { return w.out.Flush() }

// finish writes what is held, and returns how many boards were written in all.
func (w *writer) finish() (int, error) {
	if w.isInput() {
		return w.added, cmp.Or(w.writeHeld(), w.flush())
	}
	order := w.order()
	if w.Count > 0 {
		order = order[:min(w.Count, len(order))]
	}
	w.writeHead(len(order))
	for _, i := range order {
		if _, err := w.writeAt(w.starts[i]); err != nil {
			return 0, err
		}
	}
	return len(order), w.flush()
}

// order returns the places of the held boards, as they are to be written.
func (w *writer) order() []int {
	order := make([]int, w.added)
	for i := range order {
		order[i] = i
	}
	if w.Shuffle {
		rand.New(rand.NewPCG(w.Seed, 0)).Shuffle(len(order), func(i, j int) { order[i], order[j] = order[j], order[i] })
	}
	if n := len(w.Sort); n > 0 {
		slices.SortStableFunc(order, func(i, j int) int { return w.compare(w.keys[i*n:][:n], w.keys[j*n:][:n]) })
	} else if w.Reverse {
		slices.Reverse(order)
	}
	return order
}

func (w *writer) writeHead(boards int) {
	if !w.started {
		w.started = true
		_, _ = w.out.Write(w.format.head(boards)) // the buffer remembers a failure
	}
}

func (w *writer) writeHeld() (err error) {
	w.writeHead(w.added)
	for start := 0; start < len(w.held) && err == nil; {
		start, err = w.writeAt(start)
	}
	w.held = w.held[:0]
	return err
}

// writeAt writes a held board, and returns where the next one starts.
func (w *writer) writeAt(start int) (next int, err error) {
	size, n := binary.Uvarint(w.held[start:])
	next = start + n + int(size)
	w.line, err = w.format.unpack(w.line[:0], w.held[start+n:next])
	if err == nil {
		_, err = w.out.Write(w.line)
	}
	return next, err
}
