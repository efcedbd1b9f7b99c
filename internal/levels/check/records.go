package check

import (
	"cmp"
	"strconv"
	"strings"
	"unique"

	"github.com/dustin/go-humanize"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/internal/record"
	"github.com/fangems/fangems/internal/textfile"
)

// A file's records are held in at most maxHeld bytes, at recordCost each beside its text.
// That allows for the garbage collector's share.
const (
	maxHeld    = 1 << 30
	recordCost = 400
)

func (o *Options) answerField() string { return cmp.Or(o.AnswerField, "moves") }

// startRecords returns nil unless records start at the next line.
func startRecords(lines *textfile.Scanner, field string) (reader *record.Reader) {
	reader = record.Start(lines, func(names []string) bool {
		has := func(name string) bool { return record.Index(names, name) >= 0 }
		identified := len(names) > 1 && (has("id") || has("case") || has("status"))
		if reader != nil { // a row, unless another table was joined on
			return has(field) && (identified || len(names) == 1)
		}
		return has(field) || identified // without the field, it was still meant for answers
	})
	return reader
}

// A recordList turns the records of one file into replies.
type recordList struct {
	options *Options
	replies []*reply
	size    int

	first    record.Record
	hasField bool // some record has the field of the answers

	// A record with no moves is answered by its status, as solve writes it. But
	// where replies were put into the rows of a data set, the statuses are the
	// set's. That shows where one contradicts the moves beside it.
	statuses     map[*reply]corpus.Status
	contradicted bool
}

// readRecords reads all that is left of the file. What came before is a title.
func (f *answerFile) readRecords(reader *record.Reader, options *Options) error {
	list := recordList{options: options, statuses: map[*reply]corpus.Status{}}
	for list.size <= maxHeld {
		if next, ok := reader.Next(nil); ok {
			list.add(next)
		} else if _, isFence := f.lines.Scan(); !isFence {
			break
		}
	}
	f.ahead = nil
	f.records = list.replies
	switch {
	case list.size > maxHeld:
		return contentErrorf("its records need more than the limit of %s: split the file, or give the answers as lines", humanize.IBytes(maxHeld))
	case len(list.replies) == 0 && reader.Header() != nil:
		return cmp.Or(f.err(), contentErrorf("the CSV has only a header, and no records"))
	case len(list.replies) == 0:
		return cmp.Or(f.err(), contentErrorf("it holds no records"))
	}
	return list.finish()
}

func (l *recordList) add(from record.Record) {
	text := func(name string) string {
		field, _ := from.Get(name)
		return trim(field.Text())
	}
	if len(l.replies) == 0 {
		l.first = from
	}
	answer, hasField := from.Get(l.options.answerField())
	l.hasField = l.hasField || hasField
	r := newReply(trim(answer.Text()), from.Line, l.options.Loose)
	id, _ := from.Get("id")
	r.identity = identity{id: strings.Clone(id.Text()), file: unique.Make(text("file")).Value(), number: strings.Clone(plainID(text("case")))}
	r.key, _ = engine.ParseKey(text("key")) // the zero Key is no board's

	status := corpus.Status(strings.ToLower(text("status")))
	switch {
	case from.Fault != "":
		r.form = formDamaged
		r.shown = from.Fault
	case r.shown == "" && (!answer.JSON || answer.Null()):
		r.form = formNoAnswer
		l.statuses[r] = status
	}
	l.contradicted = l.contradicted || contradicts(status, text("length"), trim(answer.Text()))
	l.replies = append(l.replies, r)
	l.size += recordCost + 2*(len(r.shown)+len(r.text)+len(r.id))
}

// contradicts reports whether a status and a length cannot be those of some moves.
func contradicts(status corpus.Status, length, moves string) bool {
	if status == corpus.Solved {
		return moves == "-1" || length != "" && plainID(length) != strconv.Itoa(len(moves))
	}
	return status.Answered() && moves != "" && moves != "-1"
}

// finish lets the statuses answer, if they may. It fails if the records hold no answers.
func (l *recordList) finish() error {
	onlyUnsolved := len(l.statuses) == len(l.replies)
	for r, status := range l.statuses {
		line := (&corpus.Answer{Status: status}).JudgeLine()
		onlyUnsolved = onlyUnsolved && isPlain(line)
		if l.options.AnswerField == "" && !l.contradicted && (isPlain(line) || status == corpus.Solved) {
			r.shown, r.text, r.form = line, line, formPlain
		}
	}
	field := l.options.answerField()
	answer, _ := l.first.Get(field)
	switch names := l.first.Names(); {
	case strings.HasPrefix(answer.Text(), `{"0":`):
		return contentErrorf(`%q is a whole column, not one answer: in pandas, save with orient="records"`, field)
	case l.hasField, onlyUnsolved && l.options.AnswerField == "":
		return nil
	case l.first.Fault != "":
		return contentErrorf("line %d: %s", l.first.Line, l.first.Fault)
	default:
		return contentErrorf("the records have no %q; their keys are %.40q, and --answer-field picks one", field, names[:min(len(names), 20)])
	}
}
