package page_test

import (
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/fangems/fangems/test/kit/webtest"
)

const (
	rowLink  = "board=xxxxxx-x1__1x-xxxxxx"
	longRow  = "##########\n#        #\n##########"
	limitBox = "$('[name=max-moves]')?.value"
	rowCount = "$('textarea').value.split('\\n').length"
)

// newSolveTab opens the Solve view with a board, and with no animation to wait for.
func newSolveTab(t *testing.T, board string) *tab {
	p := newTab(t, webtest.Options{})
	p.prefer("prefers-reduced-motion", "reduce")
	p.open("")
	p.paste(board)
	return p
}

// paste waits until the board can be drawn on.
func (p *tab) paste(board string) {
	p.t.Helper()
	p.enter("textarea", board)
	p.is("$('.board').ariaDisabled", "false")
}

func TestASizeAppliesAsItIsTyped(t *testing.T) {
	p := newSolveTab(t, row)
	p.replace("[name=rows]", "9")
	p.control("Enter")
	p.sees("#answer", "Solved")
	p.is(rowCount, "9")
	p.is("$('.player .board').ariaLabel", "A board of 9 rows and 6 columns")

	p.press("#draw")
	p.replace("[name=rows]", "4")
	p.drag(p.square(2, 1))
	p.holds("######\n#1  1#\n##   #\n######")
	p.replace("[name=rows]", "99")
	p.control("Enter")
	p.is(rowCount, "34")
}

func TestEveryChangeCanBeUndoneAndRedone(t *testing.T) {
	p := newSolveTab(t, sample)
	p.replace("[name=rows]", kb.Backspace+kb.Tab)
	p.is("$('[name=rows]').value", "9")
	p.holds(sample)
	p.replace("[name=rows]", "3")
	p.is(rowCount, "3")
	p.replace("[name=rows]", "9") // growing again brings back what was cut off
	p.holds(sample)

	for name, change := range map[string]func(){
		"shrink":  func() { p.replace("[name=columns]", "4") },
		"clear":   func() { p.press("#clear") },
		"example": func() { p.enter("form select", "2") },
		"drag":    func() { p.drag(p.square(2, 2), p.square(2, 4), p.square(5, 4)) },
		"paste":   func() { p.enter("textarea", "oops") },
	} {
		p.is("$('.board').ariaDisabled", "false")
		change()
		changed := p.script("$('textarea').value")
		if changed == sample {
			t.Fatalf("%s changed nothing", name)
		}
		p.control("z")
		p.holds(sample)
		p.press("[aria-label=Redo]")
		p.holds(changed)
		p.press("[aria-label=Undo]")
		p.holds(sample)
	}

	p.focus("form select")
	p.keys(kb.ArrowDown + kb.ArrowDown)
	p.is("$('form select').selectedOptions[0].text", "Nineteen moves")
	p.control("z")
	p.control("z")
	p.holds(sample)
}

func TestAFastDragPaintsEverySquare(t *testing.T) {
	p := newSolveTab(t, longRow)
	p.drag(p.square(1, 1), p.square(1, 8))
	p.holds(strings.ReplaceAll(longRow, " ", "#"))
}

func TestOnlyATapDrawsOnAPhone(t *testing.T) {
	p := newSolveTab(t, sample)
	p.onPhone()
	p.touch([]spot{p.square(2, 2)})
	tapped := strings.Replace(sample, "##  2", "### 2", 1)
	p.holds(tapped)

	p.swipe(p.square(3, 1), 90, 0)
	p.swipe(p.square(5, 3), 0, -90)
	p.await("scrollY > 0", "true")
	at := p.square(4, 4)
	p.touch([]spot{at, at.plus(30, 0)}, []spot{at.plus(-30, 0), at.plus(60, 0)}, []spot{at.plus(-60, 0), at.plus(90, 0)})
	p.holds(tapped)
}

func TestTheDraftSurvivesReloadBackAndOtherViews(t *testing.T) {
	p := newTab(t, webtest.Options{})
	p.open("#/solve?max-moves=7&" + rowLink)
	p.sees("#answer", "Solved in 1 move")
	p.press("#draw")
	p.drag(p.square(1, 2))
	const edited = "######\n#1# 1#\n######"
	draftIsKept := func() {
		t.Helper()
		p.holds(edited)
		p.is(limitBox, "7")
	}
	p.reload()
	draftIsKept()
	p.press("nav a[href='#/batches']")
	p.sees("h1", "Batches")
	p.press("nav a[href='#/solve']")
	draftIsKept()

	p.script("history.go(-3)")
	p.holds(row)
	p.script("history.forward()")
	draftIsKept()

	p.press("button.primary")
	p.sees("#answer", "Unsolvable")
	p.script("history.back()")
	p.holds(row)
	p.sees("#answer", "Solved in 1 move")
	p.reload()
	p.sees("#answer", "Solved in 1 move")
	p.script("history.forward()")
	draftIsKept()
}

func TestTheDrawingNeverOverwritesOtherText(t *testing.T) {
	p := newSolveTab(t, row)
	const typo = "######\n#1 x1#\n######"
	p.enter("textarea", typo)
	p.drag(p.square(1, 2)) // before the server has read it
	p.sees(".veil", "The text has a fault")
	p.drag(p.square(1, 2))
	p.holds(typo)
	p.is("$('mark').innerText + $('mark').previousSibling.length", "x10")

	several := strings.Repeat(row+"\n\n", 5) + typo
	p.enter("textarea", several)
	p.sees("form .notice", "Case 6: line 22, column 4: unknown character 'x'")
	p.is("(({top, bottom}, box) => top > box.top && bottom < box.bottom)($('mark').getBoundingClientRect(), $('textarea').getBoundingClientRect())", "true")
	p.sees(".veil", "6 boards")
	p.drag(p.square(1, 2))
	p.press("button.primary")
	p.sees("#answer", "Solved in 1 move")
	p.reload()
	p.sees("#answer", "Solved in 1 move")
	p.holds(several)

	p.press("#draw")
	p.press("#keep-first")
	p.holds(row)
	p.control("z")
	p.press("#as-batch")
	p.sees("#uploads", "A batch of 6 cases")
	p.sees("#batches", "1 invalid")
}

func TestALinkGivesTheAnswerOnTheScreen(t *testing.T) {
	p := newSolveTab(t, row)
	p.enter("form select", "3")
	p.replace("[name=max-moves]", "19\r")
	p.sees("#answer", "Solved in 19 moves")
	p.replace("[name=max-moves]", "18")
	p.lacks("#answer", "Solved")
	p.open(p.copyLink())
	p.sees("#answer", "No solution within 18 moves")

	p.open("#/solve?max-moves=abc&" + rowLink)
	p.sees("#answer", "“abc”, is not a number of moves")
	p.holds(row)
	p.is(limitBox, "18")
}

func TestOnlyStopEndsASearchAndItSaysSo(t *testing.T) {
	p := newSolveTab(t, webtest.Hard(0))
	p.press("button.primary")
	p.Gate.Await(t, 1)
	p.press("button.primary")
	p.sees("#answer", "Searching…")
	p.press("#stop")
	p.sees("#answer", "You stopped the search")
	p.Gate.Await(t, 0)
	p.Gate.Open()
	p.press("button.primary")
	p.sees("#answer", "Solved in 1 move")
}

func TestTheReadersWarningsShow(t *testing.T) {
	p := newSolveTab(t, row)
	for text, warning := range map[string]string{
		"######\n#11  #\n######": "other solvers disagree",
		"0\n3 6\n" + row:         "the count says 0",
	} {
		p.enter("textarea", text)
		p.sees("form .notice.gentle", warning)
	}
	p.enter("textarea", "##########\n#1\t1#\n##########")
	p.sees("form [role=alert]", "line 2, column 3: a tab")
	p.is("$('mark').textContent", "\t")
}

func TestAPhoneShowsTheVerdictAndEveryMove(t *testing.T) {
	p := newSolveTab(t, row)
	p.onPhone()
	p.enter("[name=max-moves]", "0")
	p.enter("form select", "3")
	p.press("button.primary")
	p.sees("#answer", "Solved in 19 moves")
	p.inSight(".verdict")
	p.inSight(".board")
	p.is("$('.moves').scrollHeight <= $('.moves').clientHeight", "true")
	p.inSight(".moves button:last-child")
	p.fitsTheWindow()

	p.enter("textarea", strings.Replace(sample, "@", "x", 1))
	p.script("scrollTo(0, 0)")
	p.control("Enter")
	p.inSight("form .notice")
}
