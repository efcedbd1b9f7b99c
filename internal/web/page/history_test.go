package page_test

import (
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/fangems/fangems/test/kit/webtest"
)

const shownScreen = "$('.segments [aria-pressed=true]')?.innerText"

func (p *tab) back() {
	p.t.Helper()
	p.script("new Promise((arrived) => (addEventListener('popstate', arrived, {once: true}), history.back()))")
}

// copyLink returns the fragment of the link that was copied.
func (p *tab) copyLink() string {
	p.t.Helper()
	p.script("navigator.clipboard.writeText = async (text) => { window.copied = text }")
	p.press("#share")
	p.sees("#share", "Link copied")
	return p.script("new URL(copied).hash")
}

func TestEachEntryOfTheHistoryHasItsOwnWork(t *testing.T) {
	p := newSolveTab(t, longRow)
	p.drag(p.square(1, 1))
	const drawn = "##########\n##       #\n##########"
	p.press("nav a[href='#/batches']")
	p.press("nav a[href='#/solve']")
	p.holds(drawn)
	p.visit("#/solve?" + rowLink)
	p.sees("#answer", "Solved in 1 move")
	p.back()
	p.holds(drawn)

	p.visit("#/solve?" + rowLink)
	p.sees("#answer", "Solved in 1 move")
	p.paste(sample)
	p.reload()
	p.holds(sample)
	p.back()
	p.holds(row)
	p.sees("#answer", "Solved in 1 move")
	p.back()
	p.holds(drawn)
	p.lacks("#answer", "Solved")
	p.script("history.go(2)")
	p.holds(sample)
}

func TestEachEntryOfTheHistoryHasItsOwnUndo(t *testing.T) {
	p := newSolveTab(t, longRow)
	p.drag(p.square(1, 1))
	drawn := p.script("$('textarea').value")
	p.visit("#/solve?" + rowLink)
	p.holds(row)
	p.back()
	p.control("z")
	p.holds(longRow)
	p.script("history.forward()")
	p.holds(row)
	p.reload()
	p.holds(row)
	p.visit("#/solve?max-moves=18&again&" + rowLink) // it replaces nothing, so there is no more to undo
	p.sees("#answer", "Solved in 1 move")
	p.control("z")
	p.holds(drawn)
}

func TestAGameOutlastsAllButAChangeOfBoard(t *testing.T) {
	p := newSolveTab(t, sample)
	p.press("#play")
	p.sees("#score", "0 moves made")
	p.keys(kb.ArrowLeft)
	p.sees("#score", "1 move made")
	position := p.script("$('.board').innerHTML")
	for _, interrupt := range []func(){
		p.reload,
		func() { p.replace("[name=max-moves]", "25") },
		func() { p.visit("#/batches"); p.press("nav a[href='#/solve']") },
		func() { p.paste(row); p.back() },
	} {
		interrupt()
		p.sees("#score", "1 move made · the shortest is 4")
		p.is("$('.board').innerHTML", position)
	}
	p.keys(kb.Backspace)
	p.sees("#score", "0 moves made")
}

func TestASlowAnswerLeavesAGameAlone(t *testing.T) {
	p := newSolveTab(t, webtest.Hard(0))
	p.press("button.primary")
	p.Gate.Await(t, 1)
	p.press("#play")
	p.sees("#score", "0 moves made")
	p.Gate.Open()
	p.sees("#answer", "Solved in 1 move")
	p.is(shownScreen, "Play")
	p.keys(kb.ArrowLeft)
	p.sees("#outlook", "Cleared")
	p.press("#replay")
	p.sees(".player .caption", "Start")
}

func TestALinkCopiedInPlayOpensTheLevel(t *testing.T) {
	p := newSolveTab(t, sample)
	p.press("button.primary")
	p.sees(".player .caption", "Start")
	p.copyLink()
	p.keys(kb.ArrowRight)
	p.sees(".player .caption", "Move 1 of 4")

	p.press("#play")
	p.sees("#share", "Copy link")
	link := p.copyLink()
	p.keys(kb.ArrowLeft)
	p.sees("#score", "1 move made")

	p.open(link)
	p.sees("#score", "0 moves made · the shortest is 4")
	p.is(shownScreen, "Play")
	p.is("$('#replay').disabled", "true")
	p.lacks("#answer", "Searching")
	p.lacks("main", "LURD")
	p.keys(kb.ArrowLeft + kb.ArrowUp + kb.ArrowRight + kb.ArrowDown)
	p.sees("#outlook", "Cleared in the fewest moves")
}

func TestABatchsNameWorksInTheAddress(t *testing.T) {
	p := newTab(t, webtest.Options{})
	const name = "día 1 #2.in"
	const address = "#/batches/d%C3%ADa%201%20%232.in"
	p.submit(name, sample)
	p.open(address)
	p.sees("#cases", "LURD")
	p.submit(name, row)
	p.enter("[name=status]", "solved")
	p.sees("#range", "1–1 of 1")
	p.sees("#cases", "LURD")
	p.is("location.hash", address+"?status=solved")
	p.reload()
	p.sees("main", "2 batches are named")
}
