package check

import (
	"regexp"
	"strings"
)

// mark matches what marks an answer, in lower case. The first three groups hold
// an answer. The other marks have theirs after them.
var mark = regexp.MustCompile(strings.Join([]string{
	`\\boxed\s*\{((?:[^{}]|\{[^{}]*\})*)\}`,
	`<answer>((?s:.*?))</answer>`,
	`["']moves["']\s*:\s*("[^"]*"|'[^']*'|\[[^\]]*\]|[^,}]*)`,
	`\b(the (?:final |correct )?answer is)\b[*_]*:?`,
	`answer[*_" ]*:`,
}, "|"))

// readMarked reads the last answer that a reply marks as such.
func readMarked(reply string) (answer string, ok bool) {
	marks := mark.FindAllStringSubmatchIndex(reply, -1)
	for i, at := range marks {
		group := func(n int) string { return reply[max(at[2*n], 0):max(at[2*n+1], 0)] }
		if enclosed := group(1) + group(2) + group(3); enclosed != "" {
			answer, ok = readMovesOrMarked(enclosed)
			continue
		}
		end := len(reply)
		if i+1 < len(marks) {
			end = marks[i+1][0]
		}
		words := leadingAnswer(reply[at[1]:end])
		moves, readable := readMoves(words)
		// "The answer is correct" marks nothing, and after an answer nor does "the answer is right".
		remark := group(4) != "" && (!readable || ok && strings.Trim(words, ".!") == "right")
		if !remark {
			answer, ok = moves, readable
		}
	}
	return answer, ok
}

func readMovesOrMarked(text string) (answer string, ok bool) {
	answer, ok = readMoves(text)
	if ok {
		return answer, true
	}
	return readMarked(text)
}

var (
	codeFence = regexp.MustCompile("```(?:(?:json|text|txt|plaintext)\\b)?")
	listItem  = regexp.MustCompile(`^(?:[-*•]\s|[*_]*` + itemNumber.String() + `\s)`)
	// afterthought starts what may follow an answer on its line.
	afterthought = regexp.MustCompile(`(?:[^\d\s]|-1)([.!][*_]*\s|\s\(\d+ (?:moves?|steps?)\)|,? (?:which|because|since)\b)`)
)

// leadingAnswer returns the part of some text that is meant as the answer: a
// whole list, or the first lines for as long as they are moves, or else the first clause.
func leadingAnswer(text string) string {
	text = strings.TrimLeft(codeFence.ReplaceAllString(text, ""), "*_ \t\r\n")
	lines := strings.Split(text, "\n")
	isMoves := func(line string) bool {
		_, ok := readMoves(line)
		return ok
	}
	continues := isMoves
	switch {
	case listItem.MatchString(lines[0]):
		continues = func(line string) bool { return trim(line) == "" || listItem.MatchString(trim(line)) }
	case !isMoves(lines[0]):
		if at := afterthought.FindStringSubmatchIndex(lines[0]); at != nil {
			return lines[0][:at[2]]
		}
		return lines[0]
	}
	n := 1
	for n < len(lines) && continues(lines[n]) {
		n++
	}
	return trim(strings.Join(lines[:n], "\n"))
}
