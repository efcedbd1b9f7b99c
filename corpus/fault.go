package corpus

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/internal/textfile"
)

var sizeLimit = fmt.Sprintf("the limit is %d × %d either way round", engine.MaxShortSide, engine.MaxLongSide)

// unknownCharacter finds the first that no board holds.
func (d *drawing) unknownCharacter() *Message {
	for i := range d.rows {
		text := d.text(i)
		place := slices.IndexFunc(text, func(c byte) bool { return !isSquare[c] })
		if place < 0 {
			continue
		}
		switch c, size := utf8.DecodeRune(text[place:]); {
		case c == '\t':
			return d.at(i, place, tabInRow)
		case c == utf8.RuneError && size == 1:
			return d.at(i, place, fmt.Sprintf("the byte 0x%02x is not UTF-8: %s", text[place], textfile.Convert))
		case c >= '4' && c <= '9':
			return d.at(i, place, fmt.Sprintf("unknown character %q: there are only three colours of gem, '1', '2' and '3'", c))
		default:
			return d.at(i, place, fmt.Sprintf("unknown character %q: a board holds only '#', ' ', '1', '2', '3' and '@'", c))
		}
	}
	return nil
}

const (
	tabInRow  = "a tab, which could stand for any number of squares: use spaces"
	borderGap = "a gap in the border, which must be all '#'"
)

// differenceFromSize says why the rows are not the board that their size line promised.
func (d *drawing) differenceFromSize() *Message {
	switch {
	case max(d.height, d.width) == maxNumber:
		return d.faultf("the size line says billions, and %s", sizeLimit)
	case !fits(d.height, d.width):
		return d.faultf("the size line says %d × %d, and %s", d.height, d.width, sizeLimit)
	case d.endsInput && d.lacksRows() && !d.hasBottom():
		return d.faultf("the file ends inside the board, after %d of its %d rows: it was cut short", d.taken, d.height)
	case d.taken == 0:
		return d.faultf("the size line says %d × %d, but the rows are missing", d.height, d.width)
	}
	width := d.rows[0].width
	if width != d.width && !slices.ContainsFunc(d.rows, func(r row) bool { return r.width != width }) {
		reason := "the rows are the wrong length, or the size is wrong"
		if d.taken == d.width && width == d.height {
			reason = "height and width are swapped, and the height comes first"
		}
		return d.faultf("the size line says %d × %d, but the board is %d × %d: %s", d.height, d.width, d.taken, width, reason)
	}
	if i := slices.IndexFunc(d.rows, func(r row) bool { return r.width != d.width }); i >= 0 {
		return d.wrongWidth(i, d.width, "")
	}
	if d.taken < d.height {
		return d.faultf("the size line says %d rows, but the board has %d: a row is missing, or the size is wrong", d.height, d.taken)
	}
	if d.taken > d.height {
		return d.faultf("the size line says %d rows, but the board has %d: a row is extra, or the size is wrong", d.height, d.taken)
	}
	_, err := d.rectangle()
	if gap, ok := errors.AsType[*engine.BoardError](err); ok && gap.Column > 0 {
		return d.at(gap.Row-1, gap.Column-1, borderGap)
	}
	return d.faultf("%v", err)
}

// wrongWidth says what is likely to have become of a row. The advice is for one that may be meant.
func (d *drawing) wrongWidth(i, width int, advice string) *Message {
	text, have := d.text(i), d.rows[i].width
	wrong := fmt.Sprintf("the row is %d squares wide, not %d", have, width)
	// A gap at either end of the row was taken for margin, so it shows beside that of a full row.
	full := d.rows[max(slices.IndexFunc(d.rows, func(r row) bool { return r.width == width }), 0)].margin
	switch {
	case have == 0 || have > width:
	case d.endsInput && i == d.taken-1:
		wrong += ": the file ends here, and may have been cut short"
	case text[0] != engine.Wall, d.rows[i].left()-full.indent == width-have:
		return d.at(i, have-width, borderGap)
	case text[len(text)-1] != engine.Wall, d.rows[i].margin.padding-full.padding == width-have:
		return d.at(i, width-1, borderGap)
	case d.seemsCollapsed(width):
		wrong += ": runs of spaces were probably collapsed, as a web page does; copy the board from the original file"
	}
	return d.atRow(i, wrong+advice)
}

// seemsCollapsed reports whether rows are short, each of them has a space, and none has two together.
func (d *drawing) seemsCollapsed(width int) bool {
	for i, r := range d.rows {
		if r.width < width && bytes.IndexByte(d.text(i), engine.Floor) < 0 {
			return false
		}
	}
	return !bytes.Contains(d.squares, []byte("  "))
}
