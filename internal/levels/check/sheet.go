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
	"github.com/fangems/fangems/internal/textfile"
)

// A Sheet is a file of answers, one a line, in the judge's format or as the
// JSON Lines that solve writes. The nil Sheet is a file that is not there.
type Sheet struct {
	lines *textfile.Scanner
	ended bool
}

// NewSheet reads nothing yet.
func NewSheet(r io.Reader) *Sheet { return &Sheet{lines: textfile.NewScanner(r, 0)} }

// Next returns the next line. A blank line counts, since it is the answer to a board with no gems.
func (s *Sheet) Next() Line {
	if s == nil || s.ended {
		return Line{}
	}
	raw, _, ok := s.lines.Scan()
	if ok && s.lines.Number() == 1 && bytes.Contains(raw, []byte("status,moves")) {
		s.lines.Refuse(errors.New("this is CSV, and answers must be in the judge's format or JSON Lines"))
		ok = false
	}
	if s.ended = !ok; s.ended {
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
	switch {
	case json.Unmarshal([]byte(text), &record) != nil:
		return Line{Text: text, Present: true}
	case record.Moves != nil && (record.Status == "" || record.Status == corpus.Solved):
		return Line{Text: strings.TrimSpace(*record.Moves), Present: true}
	}
	answer := corpus.Answer{Status: record.Status}
	return Line{Text: answer.JudgeLine(), Present: answer.JudgeLine() != ""}
}

// maxExtra is where Finish stops reading, so that a program that never stops printing does not stop the check.
const maxExtra = 1_000_000

// Finish counts the lines that are left and not blank. An error that is a
// [textfile.ContentError] is the submission's own fault.
func (s *Sheet) Finish() (extra int, err error) {
	if s == nil {
		return 0, nil
	}
	for i := 0; i < maxExtra && !s.ended; i++ {
		if s.Next().Text != "" {
			extra++
		}
	}
	if err := s.lines.Err(); s.ended && !errors.Is(err, io.EOF) {
		return extra, fmt.Errorf("line %d: %w", max(s.lines.Number(), 1), err)
	}
	return extra, nil
}
