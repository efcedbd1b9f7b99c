package page_test

import (
	"testing"

	"github.com/chromedp/chromedp/kb"
)

func TestPlayByKeysWithHintsUndoAndRestart(t *testing.T) {
	p := newSolveTab(t, sample)
	p.prefer("prefers-reduced-motion", "no-preference")
	p.press("#play")
	p.sees("#score", "0 moves made · the shortest is 4")
	p.keys(kb.ArrowLeft + kb.ArrowLeft + kb.ArrowUp) // the second moves nothing
	p.sees("#score", "2 moves made")
	p.sees("#outlook", "can still be cleared")
	p.press("#hint")
	p.sees("#outlook", "Move right: 2 moves to go")
	p.is("$('.hinted').ariaLabel", "Move right")
	p.press(".hinted")
	p.keys(kb.ArrowDown)
	p.sees("#outlook", "Cleared in the fewest moves")
	p.await(pieces, "1 pieces")

	p.control("z")
	p.sees("#score", "3 moves made")
	p.press("#restart")
	p.sees("#score", "0 moves made")
	p.await(pieces, "6 pieces")
	p.holds(sample)
}

func TestPlayBySwipeIntoADeadEnd(t *testing.T) {
	// Left makes a pair, which strands the third gem.
	p := newSolveTab(t, "#####\n#1  #\n# 1 #\n## 1#\n#####")
	p.onPhone()
	p.press("#play")
	p.sees("#score", "the shortest is")
	p.swipe(p.square(1, 3), -60, 0)
	p.sees("#outlook", "can no longer be cleared")
	p.inSight("#outlook")
	p.fitsTheWindow()
	p.press("#take-back")
	p.sees("#score", "0 moves made")
	p.swipe(p.square(3, 2), 0, -60)
	p.sees("#outlook", "Cleared")
}

func TestTheAnswerHasFiguresAndSparePieces(t *testing.T) {
	p := newSolveTab(t, "########\n#1  1#@#\n########")
	p.press("button.primary")
	p.sees("#answer", "Dead ends")
	p.is("$$('.facts > *').slice(0, 8).map((e) => e.innerText).join('|')",
		"Shortest solutions|2|First move|down: 2 moves in all\nleft: 1 move in all\nright: 1 move in all\nup: 2 moves in all|Positions|2|Dead ends|0 (0%)")
	p.press("#spare")
	p.sees("#answer", "2 spare pieces")
	p.is("$$('.board .mark').map((e) => [e.cy, e.cx].map((n) => Math.floor(n.baseVal.value))).join(' ')", "1,5 1,6")
	p.press("#spare")
	p.is("$$('.board .mark').length", "0")
}
