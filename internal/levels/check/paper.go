package check

import (
	"encoding/json"
	"fmt"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/internal/files"
	"github.com/fangems/fangems/internal/progress"
)

// listedIDs is the most ids of each kind that a score lists.
const listedIDs = 100

// A paper is one submission's open answers to one test. Beside the verdicts, it
// says what would otherwise make a low score misleading.
type paper struct {
	join
	from    *files.Reader
	options *Options
	score   *Score
	report  func(corpus.Message) // which names the file

	written   int // answers that are not blank
	plain     int // those in the judge's format
	readable  int // those that --loose can read
	overLimit int
	longest   int // of those over the limit

	warnedOfOrder bool
}

// judge finds a case's answer, and gives its verdict.
func (p *paper) judge(right *corpus.Answer) (Answer, error) {
	given, err := p.take(&right.Case)
	if err != nil {
		return Answer{}, err
	}
	if p.byID && given.number == 0 && right.ID != "" {
		id, _ := jsonText(json.RawMessage(right.ID))
		p.score.MissingIDs = appendID(p.score.MissingIDs, id)
		p.report(corpus.Message{Cause: fmt.Sprintf("missing id %.80q: no answer has it", id)})
	}
	answer := Answer{Given: given.Text}
	read, label, readable := given.Text, 0, true
	if given.Text != "" {
		p.written++
		if isPlain(given.Text) {
			p.plain++
		} else {
			read, label, readable = readLoosely(given.Text)
		}
		if readable {
			p.readable++
		}
	}
	p.checkOrder(&right.Case, given, label)
	if p.options.Loose && !readable && right.Status != corpus.Invalid {
		answer.Verdict = Unreadable
		return answer, nil
	}
	if p.options.Loose {
		given.Text = read
	}
	answer.Verdict, answer.Note = Judge(right, given, p.options.AnyShortest)
	switch {
	case answer.Verdict == OverLimit:
		p.overLimit++
		p.longest = max(p.longest, len(given.Text))
		answer.Note += fmt.Sprintf(", and --max-moves is %d", p.options.Limits.MaxMoves)
	case answer.Verdict == Missing && given.mute:
		answer.Note = `its record has no moves, and no "status" to say that there is no solution`
	}
	return answer, nil
}

// checkOrder warns, once, if an answer that was taken in order may be another case's.
func (p *paper) checkOrder(c *corpus.Case, given Line, label int) {
	var cause string
	switch {
	case p.warnedOfOrder || p.byID || c.Invalid != "":
		return
	case p.options.Loose && label != 0 && label != c.Number:
		cause = fmt.Sprintf("it is labelled as case %d, but is judged in order, as case %d", label, c.Number)
	case given.id != "" && c.ID == "":
		cause = "the answers have ids and the boards do not, so they are judged in order"
	default:
		return
	}
	p.warnedOfOrder = true
	p.report(corpus.Message{Line: given.number, Warning: true, Cause: cause})
}

// finish counts and reports the answers that no case took.
func (p *paper) finish() error {
	left, err := p.join.finish()
	if err != nil {
		return err
	}
	p.score.Extra = len(left)
	for _, line := range left {
		if p.byID {
			p.reportLeftover(line)
		}
	}
	p.explainScore()
	return p.file.err()
}

func (p *paper) reportLeftover(line leftover) {
	var cause string
	switch {
	case line.damaged:
		cause = "the line is not a JSON record"
	case line.id == "":
		cause = "the answer has no id, and no case is left for it"
	case line.repeated:
		p.score.RepeatedIDs = appendID(p.score.RepeatedIDs, line.id)
		cause = fmt.Sprintf("repeated id %.80q: only its first answer is judged", line.id)
	default:
		p.score.UnknownIDs = appendID(p.score.UnknownIDs, line.id)
		cause = fmt.Sprintf("unknown id %.80q: no board has it", line.id)
	}
	p.report(corpus.Message{Line: line.number, Cause: cause})
}

func appendID(ids []string, id string) []string {
	if len(ids) == listedIDs {
		return ids
	}
	return append(ids, id)
}

func (p *paper) explainScore() {
	warn := func(format string, args ...any) {
		p.report(corpus.Message{Warning: true, Cause: fmt.Sprintf(format, args...)})
	}
	switch {
	case p.file.number == 0 && p.file.err() == nil:
		warn("the file is empty")
	case p.written > 0 && p.readable == 0:
		warn("no answer can be read: expected moves such as DLU, or -1")
	case !p.options.Loose && p.readable > p.plain:
		warn("--loose would read %s that the judge's format does not allow", progress.Count(int64(p.readable-p.plain), "answer"))
	}
	if p.overLimit > 0 {
		warn("--max-moves %d fails %s of up to %d moves; --max-moves 0 lifts the limit",
			p.options.Limits.MaxMoves, progress.Count(int64(p.overLimit), "solution"), p.longest)
	}
}

func (p *paper) close() {
	p.used.close()
	p.from.Close()
}
