package check

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"unicode"

	"github.com/fangems/fangems/internal/textfile"
)

const (
	// maxTitleLines is how far into a file a header or a first record is looked for.
	maxTitleLines = 20
	// shownAnswer is the most of a reply that a report repeats.
	shownAnswer = 200
)

// A reply is one line or record of a submission.
type reply struct {
	shown string // the start of it, as it was given
	text  string // what is judged
	form  form
	line  int // in its file
	label int // the number in its "Case #N:", or 0

	identity // if it is a record
}

// A form says how far a reply is from the judge's format.
type form uint8

const (
	formPlain      form = iota // in that format, or blank
	formLoose                  // --loose can read it
	formUnreadable             // nothing can
	formNoAnswer               // a record with neither moves nor a status that explains that
	formDamaged                // it is among records, and is none
)

// newReply keeps no more of some text than the verdict needs.
func newReply(text string, line int, loose bool) *reply {
	r := &reply{text: strings.Clone(text), line: line}
	r.shown = r.text
	if len(text) > shownAnswer {
		r.shown = strings.ToValidUTF8(text[:shownAnswer], "") + "..."
	}
	if text == "" || isPlain(text) {
		return r
	}
	moves, label, readable := readLoosely(text)
	r.form = formUnreadable
	if readable {
		r.form = formLoose
	}
	if loose {
		r.text, r.label = moves, label
	}
	return r
}

func trim(line string) string {
	return strings.TrimFunc(line, func(c rune) bool { return unicode.IsSpace(c) || unicode.Is(unicode.Cf, c) || c == 0 })
}

// An answerFile is a submission's answers: lines, which are read as they are
// needed, or records, which may come in any order and so are read at once.
type answerFile struct {
	lines   lineSource
	loose   bool
	ahead   []*reply // lines that were read to tell the format
	records []*reply // nil unless it holds records
}

// A lineSource is a [textfile.Scanner] or a [plainLines].
type lineSource interface {
	Scan() ([]byte, bool)
	Number() int
	Err() error
}

var (
	onlyMoves = regexp.MustCompile(`^\{\s*["']moves["']\s*:[^:]*\}$`)
	boardRow  = regexp.MustCompile(`^#[# .@123]*#$`)
)

// readAnswers fails if the answers cannot be read at all. An error that is a
// [textfile.ContentError] is the submission's own fault.
func readAnswers(from io.Reader, options *Options) (*answerFile, error) {
	if options.Exact {
		f := &answerFile{lines: &plainLines{lines: bufio.NewScanner(from)}}
		if first, ok := f.next(); ok {
			f.ahead = append(f.ahead, first)
		}
		return f, f.err()
	}
	lines := textfile.NewScanner(from, 0)
	f := &answerFile{lines: lines, loose: options.Loose}
	boardRows := 0
	for range maxTitleLines {
		line, ok := lines.Peek(0)
		if !ok {
			break
		}
		text := trim(string(line))
		isReply := f.loose && onlyMoves.MatchString(text) && (len(f.ahead) > 0 || proseFollows(lines))
		if !isReply {
			if records := startRecords(lines, options.answerField()); records != nil {
				return f, f.readRecords(records, options)
			}
		}
		if boardRow.MatchString(text) {
			boardRows++
		}
		lines.Skip(1)
		if f.loose && isFence(text) {
			continue
		}
		r := newReply(text, lines.Number(), f.loose)
		f.ahead = append(f.ahead, r)
		if text != "" && r.form != formUnreadable {
			break // an answer, and so no title
		}
	}
	switch {
	case boardRows > 2:
		return nil, contentErrorf("it holds boards, not answers")
	case len(f.ahead) == 0:
		return f, f.err()
	case options.AnswerField != "":
		return nil, contentErrorf("it holds no records with %q (--answer-field)", options.AnswerField)
	}
	return f, nil
}

// proseFollows reports whether one of the next lines is no JSON. Among those,
// {"moves": "DL"} is one more way to reply, and no record.
func proseFollows(lines *textfile.Scanner) bool {
	for i := range maxTitleLines {
		line, _ := lines.Peek(i)
		if text := trim(string(line)); text != "" && text[0] != '{' && !isFence(text) {
			return true
		}
	}
	return false
}

func contentErrorf(format string, args ...any) error {
	return textfile.ContentError{Err: fmt.Errorf(format, args...)}
}

// next returns the next line, which may be blank, since that is the answer to a board with no gems.
func (f *answerFile) next() (*reply, bool) {
	if len(f.ahead) > 0 {
		first := f.ahead[0]
		f.ahead = f.ahead[1:]
		return first, true
	}
	return f.scan()
}

// scan reads a line. Read loosely, a code fence is none.
func (f *answerFile) scan() (*reply, bool) {
	for {
		line, ok := f.lines.Scan()
		if !ok {
			return nil, false
		}
		text := trim(string(line))
		if !f.loose || !isFence(text) {
			return newReply(text, f.lines.Number(), f.loose), true
		}
	}
}

func isFence(line string) bool {
	return strings.HasPrefix(line, "```") && strings.Count(line, "`") == 3
}

// err says what ended the answers early, if anything did.
func (f *answerFile) err() error {
	if err := f.lines.Err(); err != nil && !errors.Is(err, io.EOF) {
		return fmt.Errorf("line %d: %w", f.lines.Number()+1, err)
	}
	return nil
}
