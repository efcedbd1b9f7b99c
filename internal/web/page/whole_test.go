package page_test

import (
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/fangems/fangems/test/kit/webtest"
)

const (
	// hardest takes 288 moves.
	hardest = "########\n#231  @#\n#12  1##\n#### # #\n#   3 ##\n#131## #\n## ## ##\n########"
	// nineteen takes 19.
	nineteen = "############\n#3 @@ 2 1 3#\n# 3 1#@ #  #\n#      # 2 #\n############"
)

func record(id, board string) string {
	return `{"id":` + id + `,"board":["` + strings.ReplaceAll(board, "\n", `","`) + `"]}` + "\n"
}

func TestIDsKeepEveryDigit(t *testing.T) {
	p := newTab(t, webtest.Options{})
	p.open("#/batches/" + p.submit("ids.jsonl", record("9007199254740993", row)+record("1.50", row)))
	p.is("$$('#cases td.id').map((td) => td.innerText)", "9007199254740993,1.50")
	p.press("#cases tbody button")
	p.is("$('dialog code')?.innerText", "9007199254740993")
}

func TestAPhoneShowsWholeAnswersAndTheBoardOfALongReplay(t *testing.T) {
	p := newTab(t, webtest.Options{})
	p.prefer("prefers-reduced-motion", "reduce")
	p.onPhone()
	p.open("#/batches")
	p.replace("[name=max-moves]", "0")
	p.drop("ids.jsonl", record(`"the-hardest-of-all-8x8"`, hardest)+record("9007199254740993", nineteen)+record(`"x"`, "#####\n#1#1#\n#####"))
	p.sees("#cases", "288")
	p.is("$('#cases .scroller').scrollWidth - $('#cases .scroller').clientWidth", "0")
	p.fitsTheWindow()

	watchable := func() {
		t.Helper()
		p.sees(".player .caption", "288 moves to go")
		p.keys(kb.End)
		p.sees(".player .caption", "Move 288 of 288")
		p.inSight(".board")
		p.inSight(".toggle")
		p.inSight(".moves [aria-current]")
	}
	p.press("#cases tbody button")
	watchable()
	p.press("dialog a")
	p.holds(hardest)
	watchable()
}

func TestADoubleClickActsOnce(t *testing.T) {
	p := newTab(t, webtest.Options{})
	p.prefer("prefers-reduced-motion", "reduce")
	p.open("#/batches/" + p.submit("hard.in", "9 8\n"+sample+"\n\n"+webtest.Hard(0)))
	p.sees("#cases", "LURD")
	for _, opener := range []string{"#cases tbody button", "#delete"} {
		at := p.middleOf(opener)
		p.click(at, 1)
		p.click(at, 2)
		p.is("$$('dialog[open]').length", "1")
		p.click(spot{5, 5}, 1)
		p.is("$$('dialog').length", "0")
	}

	at := p.middleOf("#cancel")
	p.click(at, 1)
	p.sees("#title .badge", "cancelled")
	p.click(at, 2)
	p.is("$$('dialog').length", "0")
	p.click(at, 1)
	p.sees("dialog", "Retry this batch?")
	p.keys(kb.Escape)

	// A button that stays where it is takes every click.
	p.press("#cases tbody button")
	at = p.middleOf("[aria-label='Step forward']")
	p.click(at, 1)
	p.click(at, 2)
	p.sees("dialog .caption", "Move 2 of 4")
}

func TestGemsAreRedGreenAndBlue(t *testing.T) {
	p := newSolveTab(t, nineteen)
	for _, scheme := range []string{"light", "dark"} {
		p.prefer("prefers-color-scheme", scheme)
		p.is(`[1, 2, 3].map((gem) => getComputedStyle($('.board .piece-' + gem)).color.match(/\d+/g).map(Number))
			.map((rgb) => 'RGB'[rgb.indexOf(Math.max(...rgb))])`, "R,G,B")
	}
}

// legible wants all the text in an element to have a contrast of 4.5 to 1, in light and in dark.
func (p *tab) legible(selector string) {
	p.t.Helper()
	p.script(`window.contrast = (element) => {
		const canvas = new OffscreenCanvas(1, 1).getContext('2d', {willReadFrequently: true});
		const paint = (colour) => {
			canvas.fillStyle = colour;
			canvas.fillRect(0, 0, 1, 1);
			const [r, g, b] = [...canvas.getImageData(0, 0, 1, 1).data].map((n) => ((n / 255 + 0.055) / 1.055) ** 2.4);
			return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
		};
		const layers = [];
		for (let e = element; e; e = e.parentElement) layers.unshift(getComputedStyle(e));
		const behind = layers.map((style) => (canvas.globalAlpha *= style.opacity, paint(style.backgroundColor))).at(-1);
		const text = paint(layers.at(-1).color);
		return Math.max(text / behind, behind / text);
	}`)
	for _, scheme := range []string{"dark", "light"} {
		p.prefer("prefers-color-scheme", scheme)
		// A bar's count stands above it, not on it.
		p.is("$$('"+selector+" :not(.bar span)').filter((e) => e.firstChild?.nodeValue && contrast(e) < 4.5).map((e) => e.innerText + ' ' + contrast(e))", "")
	}
}
