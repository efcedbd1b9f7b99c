package page_test

import (
	"fmt"
	"os"
	"path/filepath"
	"sync"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"

	"github.com/fangems/fangems/test/kit/webtest"
)

func (p *tab) focus(selector string) {
	p.t.Helper()
	p.await(fmt.Sprintf("($(%q)?.focus(), document.activeElement.matches(%[1]q))", selector), "true")
}

func (p *tab) keys(keys string) {
	p.t.Helper()
	p.do(chromedp.KeyEvent(keys))
}

// control presses a key with Ctrl.
func (p *tab) control(key string) {
	p.t.Helper()
	for _, kind := range []input.DispatchKeyEventType{"rawKeyDown", "keyUp"} {
		const ctrl = 2
		_, err := chromedp.Call(p.ctx, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: kind, Key: key, Modifiers: ctrl})
		p.check(err)
	}
}

// press works a control by keyboard.
func (p *tab) press(selector string) {
	p.t.Helper()
	p.focus(selector)
	p.keys("\r")
}

// enter replaces a field's value, as pasting or choosing would.
func (p *tab) enter(selector, value string) {
	p.t.Helper()
	p.focus(selector)
	p.script(fmt.Sprintf("($(%q).value = %q, ['input', 'change'].map((name) => $(%[1]q).dispatchEvent(new Event(name))))", selector, value))
}

// replace types over a field's value, and leaves the focus there.
func (p *tab) replace(selector, keys string) {
	p.t.Helper()
	p.focus(selector)
	p.script("document.activeElement.select()")
	p.keys(keys)
}

// drop drops a file on the page.
func (p *tab) drop(name, content string) {
	p.t.Helper()
	p.sees(".drop", "Drop files")
	p.script(fmt.Sprintf(`((dataTransfer) => (dataTransfer.items.add(new File([%q], %q)),
		$('.drop').dispatchEvent(new DragEvent('drop', {dataTransfer, bubbles: true}))))(new DataTransfer())`, content, name))
}

// choose picks files from the disk.
func (p *tab) choose(paths ...string) {
	p.t.Helper()
	p.sees(".drop", "Drop files")
	p.do(chromedp.SetUploadFiles(chromedp.CSS("input[type=file]"), paths))
}

// downloads guards the folder for them, of which the browser has one.
var downloads sync.Mutex

// download presses Download, and returns the file, which must get this name.
func (p *tab) download(name string) string {
	p.t.Helper()
	downloads.Lock()
	defer downloads.Unlock()
	folder := p.t.TempDir()
	_, err := chromedp.CallBrowser(p.ctx, cdpbrowser.SetDownloadBehavior, cdpbrowser.SetDownloadBehaviorParams{Behavior: "allow", DownloadPath: folder})
	p.check(err)
	p.press("#download")
	var content []byte
	webtest.Eventually(p.t, "the download of "+name, func() bool {
		content, _ = os.ReadFile(filepath.Join(folder, name))
		return len(content) > 0
	})
	return string(content)
}

// A spot is a place in the window.
type spot struct{ x, y float64 }

func (s spot) plus(x, y float64) spot { return spot{s.x + x, s.y + y} }

func (p *tab) spotOf(expression string) (s spot) {
	p.t.Helper()
	_, err := fmt.Sscan(p.script("(({x, y}) => x + ' ' + y)("+expression+")"), &s.x, &s.y)
	p.check(err)
	return s
}

// square scrolls to the board, and returns the middle of a square, counted from 0.
func (p *tab) square(row, column int) spot {
	p.t.Helper()
	p.script("$('.board').scrollIntoView({block: 'nearest'})")
	return p.spotOf(fmt.Sprintf("new DOMPoint(%d.5, %d.5).matrixTransform($('.board').getScreenCTM())", column, row))
}

// middleOf scrolls to an element, and returns its middle.
func (p *tab) middleOf(selector string) spot {
	p.t.Helper()
	p.await(fmt.Sprintf("$(%q)?.checkVisibility()", selector), "true")
	p.script(fmt.Sprintf("$(%q).scrollIntoView({block: 'nearest'})", selector))
	return p.spotOf(fmt.Sprintf("((box) => ({x: box.x + box.width / 2, y: box.y + box.height / 2}))($(%q).getBoundingClientRect())", selector))
}

func (p *tab) mouse(kind input.DispatchMouseEventType, at spot, buttons, clicks int64) {
	p.t.Helper()
	_, err := chromedp.Call(p.ctx, input.DispatchMouseEvent,
		input.DispatchMouseEventParams{Type: kind, X: at.x, Y: at.y, Button: "left", Buttons: buttons, ClickCount: clicks})
	p.check(err)
}

// click is the nth of a quick run of clicks.
func (p *tab) click(at spot, nth int64) {
	p.t.Helper()
	p.mouse("mousePressed", at, 1, nth)
	p.mouse("mouseReleased", at, 0, nth)
}

// drag presses the mouse at the first spot, jumps to each other, and lets go. With one spot it is a click.
func (p *tab) drag(spots ...spot) {
	p.t.Helper()
	p.mouse("mousePressed", spots[0], 1, 1)
	for _, at := range spots[1:] {
		p.mouse("mouseMoved", at, 1, 1)
	}
	p.mouse("mouseReleased", spots[len(spots)-1], 0, 1)
}

// onPhone makes the window 375 pixels wide, with a touch screen.
func (p *tab) onPhone() {
	p.t.Helper()
	p.do(chromedp.EmulateViewport(375, 667, chromedp.EmulateMobile, chromedp.EmulateTouch))
}

// touch puts fingers on the first spots, moves them to each of the others, and lifts them.
func (p *tab) touch(fingers ...[]spot) {
	p.t.Helper()
	send := func(kind input.DispatchTouchEventType, spots []spot) {
		points := []*input.TouchPoint{}
		for i, at := range spots {
			points = append(points, &input.TouchPoint{X: at.x, Y: at.y, ID: new(float64(i))})
		}
		_, err := chromedp.Call(p.ctx, input.DispatchTouchEvent, input.DispatchTouchEventParams{Type: kind, TouchPoints: points})
		p.check(err)
	}
	send("touchStart", fingers[0])
	for _, spots := range fingers[1:] {
		send("touchMove", spots)
	}
	send("touchEnd", nil)
}

func (p *tab) swipe(from spot, x, y float64) {
	p.t.Helper()
	p.touch([]spot{from}, []spot{from.plus(x/2, y/2)}, []spot{from.plus(x, y)})
}
