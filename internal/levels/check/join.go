package check

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"math"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/internal/files/atomicfile"
)

const (
	// maxExtra is where reading stops after the last case, so that a program
	// that never stops printing does not stop the check.
	maxExtra = 1_000_000
	// maxWaiting is the most answers that may come before their cases.
	maxWaiting = 10_000_000
)

// A join finds each case's answer in a file: by id if both sides have ids, and
// otherwise in order. It holds only the answers that came before their cases.
type join struct {
	file *answerFile

	decided, byID bool
	passed        int // invalid cases that took no answer before that was decided

	waiting map[string][]Line // by joinKey
	held    int
	used    keyLog
}

var wholeFloat = regexp.MustCompile(`^-?\d+\.0$`)

// joinKey is an id without what a trip through CSV or a data frame may change:
// its type, the apostrophe before a formula, and the ".0" of a column with gaps.
func joinKey(id string) string {
	if strings.HasSuffix(id, ".0") && wholeFloat.MatchString(id) {
		return strings.TrimSuffix(id, ".0")
	}
	return strings.TrimLeft(id, "' ")
}

func caseKey(c *corpus.Case) string {
	id, _ := jsonText(json.RawMessage(c.ID))
	return joinKey(id)
}

// take returns a case's answer. Cases that share an id, or have none, take theirs in order.
func (j *join) take(c *corpus.Case) (Line, error) {
	if !j.file.carriesIDs {
		line, _ := j.file.next()
		return line, nil
	}
	key := caseKey(c)
	if key == "" && (!j.decided || j.byID) {
		first, _ := j.file.peek()
		if c.Invalid != "" && first.id != "" {
			j.passed++ // its id may have been lost with the rest of its record
			return Line{}, nil
		}
		if !j.decided && c.Invalid == "" {
			j.decide(j.file.someLackIDs())
		}
	} else if !j.decided {
		j.decide(true)
	}
	if j.byID {
		return j.find(key)
	}
	line, _ := j.file.next()
	return line, nil
}

func (j *join) decide(byID bool) {
	j.decided = true
	j.byID = byID
	if byID {
		j.waiting = map[string][]Line{}
		return
	}
	for range j.passed {
		j.file.next()
	}
}

func (j *join) find(key string) (Line, error) {
	if lines := j.waiting[key]; len(lines) > 0 {
		j.waiting[key] = lines[1:]
		if len(lines) == 1 {
			delete(j.waiting, key)
		}
		j.held--
		return lines[0], j.used.add(key)
	}
	for j.held < maxWaiting {
		line, ok := j.file.next()
		if !ok {
			return Line{}, nil
		}
		other := joinKey(line.id)
		if other == key {
			return line, j.used.add(key)
		}
		j.waiting[other] = append(j.waiting[other], line)
		j.held++
	}
	return Line{}, fmt.Errorf("more than %d answers come before that to id %.40q: put them in the order of the boards", maxWaiting, key)
}

// A leftover is an answer that no case took.
type leftover struct {
	Line
	repeated bool // a case took another with its id
}

// finish returns the answers that are left and not blank, in the file's order.
func (j *join) finish() ([]leftover, error) {
	lines := slices.Concat(slices.Collect(maps.Values(j.waiting))...)
	slices.SortFunc(lines, func(a, b Line) int { return a.number - b.number })
	for range maxExtra {
		line, ok := j.file.next()
		if !ok {
			break
		}
		if line.Text != "" || line.id != "" {
			lines = append(lines, Line{id: line.id, number: line.number, damaged: line.damaged})
		}
	}
	used := map[string]bool{}
	for _, line := range lines {
		used[joinKey(line.id)] = false
	}
	if err := j.used.mark(used); err != nil {
		return nil, err
	}
	left := make([]leftover, len(lines))
	for i, line := range lines {
		left[i] = leftover{Line: line, repeated: used[joinKey(line.id)]}
	}
	return left, nil
}

// maxKeysInMemory is the bytes of a keyLog past which it goes to a scratch file.
const maxKeysInMemory = 1 << 20

// A keyLog remembers the ids that cases have taken, to tell a repeated id from an unknown one.
type keyLog struct {
	recent  []byte // quoted, a line each
	scratch *atomicfile.File
}

func (l *keyLog) add(key string) (err error) {
	l.recent = append(strconv.AppendQuote(l.recent, key), '\n')
	if len(l.recent) < maxKeysInMemory {
		return nil
	}
	if l.scratch == nil {
		l.scratch, err = atomicfile.Scratch(os.TempDir())
		if err != nil {
			return err
		}
	}
	_, err = l.scratch.Write(l.recent)
	l.recent = l.recent[:0]
	return err
}

// mark sets those of the keys that are in the log.
func (l *keyLog) mark(keys map[string]bool) error {
	if len(keys) == 0 {
		return nil
	}
	var all io.Reader = bytes.NewReader(l.recent)
	if l.scratch != nil {
		all = io.MultiReader(io.NewSectionReader(l.scratch, 0, math.MaxInt64), all)
	}
	lines := bufio.NewScanner(all)
	lines.Buffer(nil, math.MaxInt32)
	for lines.Scan() {
		key, _ := strconv.Unquote(lines.Text()) // add quoted it
		if _, ok := keys[key]; ok {
			keys[key] = true
		}
	}
	return lines.Err()
}

func (l *keyLog) close() {
	if l.scratch != nil {
		l.scratch.Abort()
	}
}
