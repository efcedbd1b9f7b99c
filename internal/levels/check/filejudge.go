package check

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/internal/files"
	"github.com/fangems/fangems/internal/progress"
	"github.com/fangems/fangems/internal/textfile"
)

const (
	// listedIDs is the most ids of each kind that a score lists.
	listedIDs = 100
	// maxExtra is where reading stops after the last case, so that a program
	// that never stops printing does not stop the check.
	maxExtra = 1_000_000
)

// A fileJudge gives the verdicts on one open file of answers. Beside them, it
// says what would otherwise make a low score misleading.
type fileJudge struct {
	name    string
	from    *files.Reader
	file    *answerFile
	join    *join // nil unless the file holds records
	options *Options
	report  func(corpus.Message) // which names the file

	forms     [formDamaged + 1]int // of the replies that are not blank
	overLimit int
	longest   int // of those over the limit

	joinedBy      joinField // the first that was not the order
	warnedOfOrder bool
}

// announce is [join.announce]. Lines are always certain.
func (j *fileJudge) announce(c *solvedCase) (certain bool) {
	return j == nil || j.join == nil || j.join.announce(c)
}

// take returns a case's replies, and reports it if it has no record.
func (j *fileJudge) take(c *solvedCase, score *Score) ([]*reply, error) {
	if j == nil {
		return nil, nil
	}
	if j.join == nil {
		r, ok := j.file.next()
		if !ok {
			return nil, nil
		}
		j.checkOrder(c, r)
		return []*reply{r}, nil
	}
	replies, by, err := j.join.take(c)
	j.joinedBy = cmp.Or(j.joinedBy, by)
	switch {
	case err != nil:
		return nil, fmt.Errorf("join %s to %s: %w", j.name, c.File, err)
	case by == joinInOrder && j.options.Samples && c.Invalid == "":
		return nil, fmt.Errorf(`--samples: case %d of %s shares no "id" or "case" with the answers in %s`, c.Number, c.File, j.name)
	case by == joinInOrder && len(replies) > 0:
		j.checkOrder(c, replies[0])
	case by == joinByID && len(replies) == 0:
		score.MissingIDs = appendID(score.MissingIDs, c.id)
		j.report(corpus.Message{Cause: fmt.Sprintf("missing id %.80q: no answer has it", c.id)})
	}
	return replies, nil
}

// checkOrder warns, once, if an answer that was taken in order may be another case's.
func (j *fileJudge) checkOrder(c *solvedCase, r *reply) {
	var cause string
	switch {
	case j.warnedOfOrder || c.Invalid != "":
		return
	case r.label != 0 && r.label != c.Number:
		cause = fmt.Sprintf("it is labelled as case %d, but is judged in order, as case %d", r.label, c.Number)
	case r.id != "":
		cause = "the answers have ids and the boards do not, so they are judged in order"
	default:
		return
	}
	j.warnedOfOrder = true
	j.report(corpus.Message{Line: r.line, Warning: true, Cause: cause})
}

// judge gives the verdict on one of a case's replies.
func (j *fileJudge) judge(c *solvedCase, r *reply) (a Answer) {
	if r.shown != "" {
		j.forms[r.form]++
	}
	switch {
	case c.Status == corpus.Invalid:
		a = withoutReply(c)
	case r.form == formDamaged:
		return Answer{Verdict: Missing, Note: r.shown}
	case r.form == formNoAnswer && c.Board.Gems() > 0:
		a = Answer{Verdict: Missing, Note: `its record has no moves, and no "status" of its own to say that there is no solution`}
	case r.form == formUnreadable && j.options.Loose:
		a.Verdict = Unreadable
	default:
		a = judge(&c.Answer, r.text, j.options.AnyShortest)
	}
	if a.Verdict == OverLimit {
		j.overLimit++
		j.longest = max(j.longest, *a.Length)
		a.Note += fmt.Sprintf(", and --max-moves is %d", j.options.Limits.MaxMoves)
	}
	a.Given = r.shown
	return a
}

// withoutReply is the verdict on a case that has no reply, or is no board.
func withoutReply(c *solvedCase) Answer {
	if c.Status == corpus.Invalid {
		return Answer{Verdict: Unjudged, Note: "the board is invalid"}
	}
	return Answer{Verdict: Missing}
}

// finish counts and reports the answers that no case took.
func (j *fileJudge) finish(score *Score) error {
	if j.join != nil {
		j.countExtraRecords(score)
	}
	for range maxExtra {
		r, ok := j.file.next()
		if !ok {
			break
		}
		if r.shown != "" {
			score.Extra++
		}
	}
	j.explainScore()

	err := j.file.err()
	switch {
	case err == nil:
		return nil
	case !errors.As(err, new(textfile.ContentError)):
		return fmt.Errorf("read %s: %w", j.name, err)
	case j.options.Exact:
		score.Extra++ // even after the last answer, it is a fault
	}
	j.report(corpus.Message{Warning: !j.options.Exact, Cause: err.Error() + "; the answers from there on are missing"})
	return nil
}

func (j *fileJudge) countExtraRecords(score *Score) {
	for _, r := range j.join.records {
		if r.taken || r.shown == "" && r.id == "" && r.number == "" {
			continue
		}
		score.Extra++
		if j.joinedBy != joinInOrder {
			j.report(corpus.Message{Line: r.line, Cause: j.whyExtra(r, score)})
		}
	}
}

func (j *fileJudge) whyExtra(r *reply, score *Score) string {
	name := fmt.Sprintf("id %.80q", r.id)
	if j.joinedBy == joinByCase {
		name = strings.TrimSuffix(fmt.Sprintf("case %.20s of %s", r.number, r.file), " of ")
	}
	switch {
	case r.form == formDamaged:
		return r.shown
	case j.joinedBy == joinByID && r.id == "", j.joinedBy == joinByCase && r.number == "":
		return fmt.Sprintf("the answer has no %s, and no board is left for it", j.joinedBy)
	case r.wanted:
		score.RepeatedIDs = appendID(score.RepeatedIDs, r.id)
		return fmt.Sprintf("repeated %s: only its first answer is judged, unless --samples is given", name)
	}
	score.UnknownIDs = appendID(score.UnknownIDs, r.id)
	return fmt.Sprintf("unknown %s: no board has it", name)
}

func appendID(ids []string, id string) []string {
	if id == "" || len(ids) == listedIDs {
		return ids
	}
	return append(ids, id)
}

func (j *fileJudge) explainScore() {
	warn := func(format string, args ...any) {
		j.report(corpus.Message{Warning: true, Cause: fmt.Sprintf(format, args...)})
	}
	switch {
	case j.file.lines.Number() == 0 && j.file.err() == nil:
		warn("the file is empty")
	case j.forms[formUnreadable] > 0 && j.forms[formPlain]+j.forms[formLoose] == 0:
		warn("no answer can be read: expected moves such as DLU, or -1")
	case j.forms[formLoose] > 0 && !j.options.Loose && !j.options.Exact:
		warn("--loose would read %s that the judge's format does not allow", progress.Count(int64(j.forms[formLoose]), "answer"))
	}
	if j.overLimit > 0 {
		warn("--max-moves %d fails %s of up to %d moves; --max-moves 0 lifts the limit",
			j.options.Limits.MaxMoves, progress.Count(int64(j.overLimit), "solution"), j.longest)
	}
}
