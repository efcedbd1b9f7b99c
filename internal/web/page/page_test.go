package page_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/fangems/fangems/internal/web"
	"github.com/fangems/fangems/test/kit/testserver"
	"github.com/fangems/fangems/test/kit/webtest"
)

var update = flag.Bool("update", false, "take docs/images/page.png again")

const (
	sample = "########\n##   1##\n##  2  #\n#  1  ##\n##2   ##\n#   1@##\n###   ##\n#### ###\n########"
	row    = "######\n#1  1#\n######"
	pieces = "$$('.board .piece').length + ' pieces'"
)

func TestPasteSolveWatchAndShare(t *testing.T) {
	p := newTab(t, webtest.Options{})
	p.open("")
	p.enter("textarea", "3 4\n####\n#1x#\n####")
	p.sees("form .notice", "line 3, column 3: unknown character 'x'")

	p.script("(animate => Element.prototype.animate = function (frames, timing) { (window.animated ??= new Set()).add(Object.keys(frames).join()); return animate.call(this, frames, timing) })(Element.prototype.animate)")
	p.enter("textarea", "1\n9 8\n"+sample+"\n")
	p.press("button.primary")
	p.sees("#answer", "LURD")
	p.sees(".player .caption", "Move 4 of 4: down")
	p.await(pieces, "1 pieces") // the flyer
	p.await("[...animated].sort().join(' and ')", "transform and transform,opacity")

	p.keys(kb.Home)
	p.await(pieces, "6 pieces")
	p.keys(kb.ArrowRight + kb.ArrowRight + kb.ArrowLeft)
	p.sees(".player .caption", "Move 1 of 4: left")

	p.prefer("prefers-reduced-motion", "reduce")
	p.open(p.script("location.hash"))
	p.sees("textarea", sample)
	p.sees("#answer", "The memo")
	p.sees(".toggle", "Play")
	p.keys(kb.ArrowRight)
	p.await("document.getAnimations().length + ' animations at ' + $('.caption').innerText", "0 animations at Move 1")
}

func TestDrawByKeyboardAndPointer(t *testing.T) {
	p := newTab(t, webtest.Options{})
	p.open("")
	p.enter("[name=rows]", "3")
	p.enter("[name=columns]", "6")
	p.press("#clear")
	p.sees("textarea", "######\n#    #\n######")

	p.focus(".board")
	p.keys("3" + kb.ArrowRight + "@" + kb.ArrowRight + kb.ArrowRight + kb.ArrowRight + kb.ArrowUp + "3")
	p.press("button.primary")
	p.sees("#answer", "Unsolvable")

	p.press("[aria-label='Draw floor']")
	p.drag(p.square(1, 2))
	p.sees("textarea", "######\n#3  3#\n######")
	p.press("button.primary")
	p.sees("#answer", "Solved in 1 move")
}

func TestABatchBehindAToken(t *testing.T) {
	const name = `<img src=x onerror="throw 1">.in`
	corpus := testserver.NamedCorpus(t, "modest200")
	boards, err := os.ReadFile(corpus.In)
	p := newTab(t, webtest.Options{Config: web.Config{Token: "sesame"}})
	p.check(err)
	p.open("#/batches")
	p.focus("#token")
	p.keys("wrong\r")
	p.sees(".notice", "did not accept")
	p.keys("sesame\r")
	p.sees("#batches", "No batches yet")

	p.drop(name, string(boards))
	p.sees("h1", name)
	p.sees("#summary", "100% of 200 cases")
	p.sees("#title .badge", "done")
	p.await("$('.histogram li')?.title", "1 move:")
	p.press("[aria-label='Next page']")
	p.sees("#range", "26–50 of 200")
	p.enter("[name=status]", "solved")
	p.sees("#range", "1–25")
	p.press("[data-key=sort]")
	p.await("$('th[aria-sort]')?.ariaSort + $('#cases td.number').innerText", "ascending1")
	p.keys("\r")
	p.await("$('th[aria-sort]').ariaSort", "descending")
	longest := p.script("$$('.histogram li').at(-1).lastChild.innerText")
	p.press("#cases tbody button")
	p.sees("dialog", "Solved in "+longest+" moves")
	p.sees("dialog .caption", "Move 1 of "+longest)
	p.keys(kb.Escape)

	if got := p.download("img-src-x-onerror-throw-1-answers.out"); got != corpus.Want {
		t.Errorf("the download holds %.100q", got)
	}

	p.open("#/batches") // the token is remembered
	p.sees("#batches a", name)
	p.press("#batches a")
	p.press("#delete")
	p.press("dialog .primary")
	p.sees("#batches", "No batches yet")
}

func TestOperateACluster(t *testing.T) {
	p := newTab(t, webtest.Options{Cluster: true, Config: web.Config{Token: "sesame", MaxTimeout: 10 * time.Minute}})
	p.open("#token=sesame")
	p.sees("#mode", "Cluster mode")
	p.await("location.href.includes('sesame')", "false")

	p.press("nav a[href='#/batches']")
	p.drop("hard.in", webtest.Hard(0))
	p.Gate.Await(t, 1)
	p.sees("h1", "hard.in")
	p.visit("#/cluster")
	p.sees("#cluster", "1 case to go")
	p.lacks("#cluster", "nothing is waiting")
	p.script("history.back()")
	p.press("#cancel")
	p.sees("#title .badge", "cancelled")
	p.sees("#cases", "pending")
	p.Gate.Open()
	p.press("#retry")
	for _, wrong := range []string{"0", "601"} {
		p.replace("dialog input", wrong+"\r")
		p.is("$('dialog[open] input')?.validity.valid", "false")
	}
	p.replace("dialog input", "90\r")
	p.sees("#title", "1 min 30 s a board")
	p.sees("#cases", "solved")
	// For one case, the rate is one over the time taken.
	p.await(`((rate, took) => Math.abs(parseFloat(rate) * parseFloat(took) / (took.endsWith('ms') ? 1000 : 1) - 1) < 0.15)(
		...[1, 3].map((i) => $$('.figures .value')[i].innerText))`, "true")

	p.press("nav a[href='#/cluster']")
	p.sees("#cluster", fmt.Sprint("pid ", os.Getpid()))
	p.sees("#cluster", "puzzle in")
	p.await("$('.chart svg')?.ariaLabel", "peaking at")
}

func TestNarrowDarkAndOutOfReach(t *testing.T) {
	p := newTab(t, webtest.Options{})
	p.do(chromedp.EmulateViewport(320, 640))
	p.open("#/batches")
	p.drop("a-very-long-name-with-no-place-to-break-it-in-a-narrow-window.in", sample)
	p.sees("#cases", "LURD")
	p.fitsTheWindow()
	for fragment, text := range map[string]string{
		"#/solve": "Board as text", "#/batches": "a-very-long", "#/cluster": "Queue depth", "#/batches/none": "no such batch", "#/none": "no such page",
	} {
		p.visit(fragment)
		p.sees("main", text)
		p.fitsTheWindow()
	}
	for scheme, background := range map[string]string{"dark": "rgb(14, 17, 24)", "light": "rgb(245, 246, 249)"} {
		p.prefer("prefers-color-scheme", scheme)
		p.await("getComputedStyle(document.documentElement).backgroundColor", background)
	}
	p.visit("#/solve")
	p.prefer("prefers-color-scheme", "dark")
	p.is("$('.grid') && getComputedStyle($('.grid')).stroke", "rgb(61, 70, 92)")
	p.Stop()
	p.sees("#outage", "The server does not answer")
}

// The examples are what their names say. With -update, the first is the README's picture.
func TestExamples(t *testing.T) {
	p := newTab(t, webtest.Options{})
	p.prefer("prefers-reduced-motion", "reduce")
	p.open("")
	p.enter("[name=max-moves]", "0")
	for i, want := range []string{"RLURULURDL", "LURD", "Solved in 2 moves", "Solved in 19 moves"} {
		p.enter("form select", fmt.Sprint(i))
		p.press("button.primary")
		p.sees("#answer", want)
	}
	p.is("$('form select').selectedOptions[0].text", "Nineteen moves")
	p.enter("[name=max-moves]", "18")
	p.enter("form select", "4")
	p.press("button.primary")
	p.sees("#answer", "Solved in 623 moves")
	p.enter("textarea", row)
	p.is("$('form select').selectedOptions[0].text", "Examples")
	if !*update {
		return
	}
	p.prefer("prefers-color-scheme", "dark")
	p.do(chromedp.EmulateViewport(1160, 900, chromedp.EmulateScale(1.5)))
	p.enter("[name=max-moves]", "18")
	p.enter("form select", "0")
	p.press("button.primary")
	p.sees("#answer", "More than")
	p.keys(kb.Home + kb.ArrowRight)
	p.await("(document.activeElement.blur(), document.getAnimations().length + ' animations')", "0 animations")
	picture, err := chromedp.Run(p.ctx, chromedp.CaptureScreenshot())
	p.check(err)
	p.check(os.WriteFile(filepath.Join(testserver.Root(t), "docs", "images", "page.png"), picture, 0o600))
}
