package check

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/internal/files"
	"github.com/fangems/fangems/internal/textfile"
)

// An answerFile is open, and holds an answer on each line, in the judge's format
// or as the JSON Lines that solve writes. The nil answerFile is one that is not there.
type answerFile struct {
	from  *files.Reader
	lines *textfile.Scanner
	ended bool
}

// next returns the next line. A blank line counts, since it is the answer to a board with no gems.
func (f *answerFile) next() Line {
	if f == nil || f.ended {
		return Line{}
	}
	raw, _, ok := f.lines.Scan()
	if ok && f.lines.Number() == 1 && bytes.Contains(raw, []byte("status,moves")) {
		f.lines.Refuse(errors.New("this is CSV, and answers must be in the judge's format or JSON Lines"))
		ok = false
	}
	if !ok {
		f.ended = true
		return Line{}
	}
	text := strings.TrimFunc(string(raw), func(c rune) bool { return unicode.IsSpace(c) || c == '\ufeff' || c == '\x1a' || c == 0 })
	if strings.HasPrefix(text, "{") {
		return fromRecord(text)
	}
	return Line{Text: text, Present: true}
}

func fromRecord(text string) Line {
	var record struct {
		Status corpus.Status `json:"status"`
		Moves  *string       `json:"moves"`
	}
	if err := json.Unmarshal([]byte(text), &record); err != nil {
		return Line{Text: text, Present: true}
	}
	if record.Moves != nil && (record.Status == "" || record.Status == corpus.Solved) {
		return Line{Text: strings.TrimSpace(*record.Moves), Present: true}
	}
	answer := corpus.Answer{Status: record.Status}
	return Line{Text: answer.JudgeLine(), Present: answer.JudgeLine() != ""}
}

// maxExtra is where finish stops reading, so that a program that never stops printing does not stop the check.
const maxExtra = 1_000_000

// finish counts the lines that are left and not blank. An error that is a
// [textfile.ContentError] is the submission's own fault.
func (f *answerFile) finish() (extra int, err error) {
	for i := 0; i < maxExtra && !f.ended; i++ {
		line := f.next()
		if line.Text != "" {
			extra++
		}
	}
	if err := f.lines.Err(); f.ended && !errors.Is(err, io.EOF) {
		return extra, fmt.Errorf("line %d: %w", max(f.lines.Number(), 1), err)
	}
	return extra, nil
}
