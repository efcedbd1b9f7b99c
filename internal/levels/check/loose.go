package check

import (
	"regexp"
	"strconv"
	"strings"
)

// separators may stand between moves and around them: spaces, punctuation and arrows that point on.
const separators = `\s\p{Z}\p{Pd}\p{Ps}\p{Pe}\p{Pi}\p{Pf},;:./|>=+*_'"` + "`" + `·•，、→⇒⟶⟹➔➜➡\x{fe0f}`

var (
	caseLabel = regexp.MustCompile(`^[\s*_#]*case\s*#?\s*(\d+)[\s*_]*[:.)]`)
	minusOne  = regexp.MustCompile(`^[` + separators + `]*[-−–]1(\.0)?[` + separators + `]*$`)
	between   = regexp.MustCompile(`[` + separators + `]+`)
	moveWords = strings.NewReplacer("down", "D", "left", "L", "right", "R", "up", "U")
)

// readLoosely returns an answer as the judge's format has it, and the number in its "Case #N:", or 0.
func readLoosely(text string) (answer string, label int, ok bool) {
	text = strings.ToLower(strings.Join(strings.Fields(text), " "))
	if match := caseLabel.FindStringSubmatch(text); match != nil {
		label, _ = strconv.Atoi(match[1]) // too large a number is as wrong as any
		text = text[len(match[0]):]
	}
	text = trim(text)
	switch {
	case text == "", text == "[]":
		return "", label, true
	case minusOne.MatchString(text):
		return "-1", label, true
	case isPlain(text):
		return text, label, true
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
			return "", label, false
		}
	}
	return moves.String(), label, moves.Len() > 0
}
