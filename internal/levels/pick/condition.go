package pick

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/fangems/fangems/corpus"
)

// A Condition compares a field with a value.
type Condition struct {
	field    Field
	operator string
	value    value
}

var conditionSyntax = regexp.MustCompile(`^([^=!<>]*)(==?|!=|<=?|>=?)\s*(?:"([^"]*)"|'([^']*)'|([^=<>\s].*)?)\s*$`)

// ParseCondition reads text such as "dead>0". The value may be in quotes.
func ParseCondition(text string) (Condition, error) {
	parts := conditionSyntax.FindStringSubmatch(text)
	if parts == nil {
		return Condition{}, errors.New("want a field, one of = != < <= > >=, and a value, in quotes for the shell, as in 'dead>0'")
	}
	field, err := ParseField(parts[1])
	if err != nil {
		return Condition{}, err
	}
	c := Condition{field: field, operator: strings.Replace(parts[2], "==", "=", 1), value: newValue(parts[3] + parts[4] + parts[5])}
	if field.is(corpus.FieldKey) {
		c.value.isNumber = false
	}
	return c, c.validate()
}

func (c Condition) validate() error {
	statuses := []corpus.Status{corpus.Solved, corpus.Unsolvable, corpus.BeyondLimit, corpus.GaveUp}
	switch {
	case c.value.text == "" && c.orders():
		return fmt.Errorf("%s needs a value after it", c.operator)
	case c.field.isNumber() && !c.value.isNumber && c.value.text != "":
		return fmt.Errorf("%s is a number, and %q is not; give --where once for each condition", c.field.name, c.value.text)
	case c.field.is(corpus.FieldStatus) && (c.orders() || !slices.Contains(statuses, corpus.Status(c.value.text))):
		return fmt.Errorf("status takes = or != with solved, unsolvable, beyond-limit or gave-up; the input's own column is %sstatus", ownPrefix)
	}
	return nil
}

func (c Condition) orders() bool { return c.operator != "=" && c.operator != "!=" }

// SeeksMoreThan reports whether the condition is about solutions longer than so many moves.
func (c Condition) SeeksMoreThan(moves int) bool {
	limit := float64(moves)
	return c.field.is(corpus.FieldLength) && (c.value.rounded > limit || c.value.rounded == limit && c.operator == ">")
}

// refusesLonger reports whether the condition fails for every solution longer than so many moves.
func (c Condition) refusesLonger(moves int) bool {
	bounded := c.operator == "<" || c.operator == "<=" || c.operator == "="
	return c.field.is(corpus.FieldLength) && bounded && !c.SeeksMoreThan(moves)
}

// test returns whether the condition holds, or else why there is no telling.
// A field that the board lacks equals the empty value, and is in no order.
func (c Condition) test(a *corpus.Answer) (holds bool, doubt string) {
	asksIfGivenUp := c.field.is(corpus.FieldStatus) && c.value.text == string(corpus.GaveUp)
	if c.field.outOfReach(a) && !asksIfGivenUp {
		return false, unreached(c.field, a)
	}
	v := c.field.of(a)
	order := v.compare(c.value)
	switch {
	case !c.orders():
		return (order == 0) == (c.operator == "="), ""
	case v.text == "":
		return false, ""
	case c.value.isNumber && !v.isNumber:
		return false, fmt.Sprintf("its %s is %.40q, which is not a number", c.field.name, v.text)
	case order == 0:
		return strings.HasSuffix(c.operator, "="), ""
	}
	return (order < 0) == (c.operator[0] == '<'), ""
}
