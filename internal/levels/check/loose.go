package check

import (
	"regexp"
	"strconv"
	"strings"
)

// separators may stand between moves and around them: spaces, punctuation and arrows that point on.
const separators = `\s\p{Z}\p{Pd}\p{Ps}\p{Pe}\p{Pi}\p{Pf},;:.!/|>=+*_$'"` + "`" + `·•，、→⇒⟶⟹➔➜➡\x{fe0f}`

var (
	caseLabel  = regexp.MustCompile(`^[\s*_#]*case[\s\p{Z}#]*(\d+)[\s*_]*[:.)]`)
	minusOne   = regexp.MustCompile(`^[` + separators + `]*[-−–]1(\.0)?[` + separators + `]*$`)
	between    = regexp.MustCompile(`[` + separators + `]+`)
	itemNumber = regexp.MustCompile(`(?:(?:step|move)\s*)?(\d+)[*_]*[.):]`)
	letters    = regexp.MustCompile(`\pL`)
	markup     = regexp.MustCompile(codeFence.String() + `|\\(?:text(?:tt|bf)?|math(?:rm|tt|bf)|quad|to\b|[ ,;()\[\]])`)

	moveWords   = strings.NewReplacer("down", "D", "left", "L", "right", "R", "up", "U")
	latexArrows = strings.NewReplacer(`\downarrow`, "↓", `\leftarrow`, "←", `\rightarrow`, "→", `\uparrow`, "↑")
	moveArrows  = strings.NewReplacer("↓", "d", "⬇", "d", "←", "l", "⬅", "l", "→", "r", "➡", "r", "↑", "u", "⬆", "u")
)

// readLoosely returns an answer as the judge's format has it, and the number in its "Case #N:", or 0.
func readLoosely(text string) (answer string, label int, ok bool) {
	text = strings.ToLower(text)
	if match := caseLabel.FindStringSubmatch(text); match != nil {
		label, _ = strconv.Atoi(match[1]) // too large a number is as wrong as any
		text = text[len(match[0]):]
	}
	text = trim(text)
	switch {
	case text == "", text == "[]":
		return "", label, true
	case unanswered(text):
		return text, label, true
	}
	answer, ok = readMovesOrMarked(text)
	return answer, label, ok
}

// readMoves reads lower-case text that is nothing but moves, or -1.
func readMoves(text string) (answer string, ok bool) {
	text = latexArrows.Replace(markup.ReplaceAllString(text, " "))
	if minusOne.MatchString(text) {
		return "-1", true
	}
	text = dropItemNumbers(text)
	// Beside letters an arrow only points on, as in "D → L".
	if !letters.MatchString(text) {
		text = moveArrows.Replace(text)
	}
	var moves strings.Builder
	for _, token := range between.Split(text, -1) {
		switch spelled := moveWords.Replace(token); {
		case token == "then", token == "and":
		case strings.Trim(spelled, "DLRU") == "":
			moves.WriteString(spelled)
		case strings.Trim(token, "dlru") == "":
			moves.WriteString(strings.ToUpper(token))
		default:
			return "", false
		}
	}
	return moves.String(), moves.Len() > 0
}

// dropItemNumbers drops those that count 1, 2, 3. Any other number stays, and so spoils the answer.
func dropItemNumbers(text string) string {
	next := 1
	return itemNumber.ReplaceAllStringFunc(text, func(item string) string {
		if itemNumber.FindStringSubmatch(item)[1] != strconv.Itoa(next) {
			return item
		}
		next++
		return " "
	})
}
