package check

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/fangems/fangems/internal/textfile"
)

// maxTitleLines is how far into a file a header or a first record is looked for.
const maxTitleLines = 20

// An answerFile yields a submission's answers to one test, from lines in the
// judge's format, JSON records or CSV.
type answerFile struct {
	scanner *textfile.Scanner
	unread  []string // lines that were looked at to tell the format
	number  int      // of the last line that was taken

	decode func() (Line, bool) // the next answer, in the file's format
	ahead  []Line              // decoded, and not yet taken
	ended  bool
	fault  error // in the format, which ended the answers

	loose      bool
	records    bool     // they are JSON or CSV
	keys       []string // of the first record
	carriesIDs bool
}

// newAnswerFile fails if the answers cannot be read at all. An error that is a
// [textfile.ContentError] is the submission's own fault.
func newAnswerFile(from io.Reader, loose bool) (*answerFile, error) {
	f := &answerFile{scanner: textfile.NewScanner(from, 0), loose: loose}
	f.decode = f.decodeLine
	if err := f.detect(); err != nil {
		return nil, textfile.ContentError{Err: err}
	}
	if f.records {
		return f, f.probeRecords()
	}
	if len(f.unread) == 0 {
		return f, f.err()
	}
	return f, nil
}

var (
	jsonRecord = regexp.MustCompile(`^\{\s*["}]`)
	jsonStream = regexp.MustCompile(`^(\{$|\[$|\[\s*\{)`)
	boardRow   = regexp.MustCompile(`^#[# .@123]*#$`)
)

// detect reads up to the first line that shows the format. A title above records is dropped.
func (f *answerFile) detect() error {
	for len(f.unread) < maxTitleLines {
		raw, ok := f.scan()
		if !ok {
			break
		}
		f.unread = append(f.unread, raw)
		switch text := trim(raw); {
		case isPlain(text):
			return nil
		case jsonStream.MatchString(text):
			f.startRecords(f.newJSONStream())
			return nil
		case jsonRecord.MatchString(text):
			f.startRecords(f.decodeLine)
			return nil
		}
		if separator, ok := csvSeparator(raw); ok {
			f.startRecords(f.newCSVTable(separator))
			return nil
		}
	}
	rows := 0
	for _, line := range f.unread {
		if strings.ContainsFunc(line, func(c rune) bool { return c > 0 && c < '\a' }) {
			return textfile.ErrBinary
		}
		if boardRow.MatchString(trim(line)) {
			rows++
		}
	}
	if rows > 2 {
		return errors.New("it holds boards, not answers")
	}
	return nil
}

// startRecords drops the lines before the last, but for those that may be damaged records.
func (f *answerFile) startRecords(decode func() (Line, bool)) {
	f.records = true
	f.decode = decode
	for len(f.unread) > 1 && !strings.Contains(f.unread[0], `":`) {
		f.unread = f.unread[1:]
		f.number++
	}
}

func trim(line string) string {
	return strings.TrimFunc(line, func(c rune) bool { return unicode.IsSpace(c) || unicode.Is(unicode.Cf, c) || c == 0 || c == '\x1a' })
}

func (f *answerFile) scan() (string, bool) {
	raw, ok := f.scanner.Scan()
	return strings.Trim(string(raw), "\ufeff\x1a"), ok
}

// line takes the next line. Code fences are skipped, unless each line must be an answer.
func (f *answerFile) line() (text string, ok bool) {
	for {
		if len(f.unread) > 0 {
			text, f.unread = f.unread[0], f.unread[1:]
		} else {
			text, ok = f.scan()
			if !ok {
				return "", false
			}
		}
		f.number++
		fence := strings.HasPrefix(text, "```") && strings.Count(text, "`") == 3
		if !fence || !f.records && !f.loose {
			return text, true
		}
	}
}

// decodeLine counts a blank line, except among records, since it is the answer to a board with no gems.
func (f *answerFile) decodeLine() (Line, bool) {
	for range maxExtra {
		raw, ok := f.line()
		text := trim(raw)
		switch {
		case !ok:
			return Line{}, false
		case strings.HasPrefix(text, "{"):
			return f.fromJSON([]byte(text)), true
		case text != "" || !f.records:
			return Line{Text: text, Present: true}, true
		}
	}
	return Line{}, false
}

// readAhead decodes one more answer, and reports whether there was one.
func (f *answerFile) readAhead() bool {
	if f.ended {
		return false
	}
	line, ok := f.decode()
	f.ended = !ok
	if ok {
		line.number = f.number
		f.ahead = append(f.ahead, line)
	}
	return ok
}

// peek returns the next answer without taking it.
func (f *answerFile) peek() (Line, bool) {
	if len(f.ahead) == 0 && !f.readAhead() {
		return Line{}, false
	}
	return f.ahead[0], true
}

func (f *answerFile) next() (Line, bool) {
	line, ok := f.peek()
	if len(f.ahead) == 1 {
		f.ahead = f.ahead[:0]
	} else if ok {
		f.ahead = f.ahead[1:]
	}
	return line, ok
}

// err says what ended the answers early, if anything did.
func (f *answerFile) err() error {
	if err := f.scanner.Err(); err != nil && !errors.Is(err, io.EOF) {
		return fmt.Errorf("line %d: %w", max(f.scanner.Number(), 1), err)
	}
	if f.fault != nil {
		return fmt.Errorf("line %d: %w", f.number, textfile.ContentError{Err: f.fault})
	}
	return nil
}

// maxProbe is how many records may come before the first with moves, or with an id.
const maxProbe = 10_000

// probeRecords learns whether the records have ids, and fails if they hold no answers.
func (f *answerFile) probeRecords() error {
	var hasMoves bool
	for len(f.ahead) < maxProbe && (!hasMoves || !f.carriesIDs) && f.readAhead() {
		last := f.ahead[len(f.ahead)-1]
		hasMoves = hasMoves || last.hasMoves
		f.carriesIDs = f.carriesIDs || last.id != ""
	}
	// A status is the whole answer of a case that is not solved.
	noneSolved := len(f.ahead) > 0 && !slices.ContainsFunc(f.ahead, func(l Line) bool { return l.Text == "" || l.damaged })
	var cause string
	switch {
	case hasMoves, noneSolved:
		return nil
	case f.err() != nil:
		return f.err()
	case len(f.ahead) == 0 && f.keys != nil:
		cause = "the CSV has only a header, and no records"
	case len(f.ahead) == 0:
		cause = "it holds no records"
	case f.keys == nil:
		cause = fmt.Sprintf("line %d: %.40q is not a JSON record", f.ahead[0].number, f.ahead[0].Text)
	case slices.Contains(f.keys, "moves"):
		cause = `"moves" is a whole column, not one answer: in pandas, save with orient="records"`
	default:
		cause = fmt.Sprintf(`the records have no "moves"; their keys are %.40q`, f.keys[:min(len(f.keys), 20)])
	}
	return textfile.ContentError{Err: errors.New(cause)}
}

// someLackIDs reports whether a record with moves and no id is among the next.
func (f *answerFile) someLackIDs() bool {
	for i := range maxProbe {
		if i == len(f.ahead) && !f.readAhead() {
			break
		}
		if line := f.ahead[i]; line.id == "" && line.hasMoves {
			return true
		}
	}
	return false
}
