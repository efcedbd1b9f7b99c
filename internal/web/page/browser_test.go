package page_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"github.com/fangems/fangems/test/kit/testserver"
	"github.com/fangems/fangems/test/kit/webtest"
)

// browser is the one Chromium of these tests. Each test's server has a port,
// and so a storage, of its own.
var browser struct {
	once sync.Once
	ctx  context.Context
	err  error
	stop func()
}

func TestMain(m *testing.M) {
	m.Run()
	if browser.stop != nil {
		browser.stop()
	}
}

func startBrowser(program string) {
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(program), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.WSURLReadTimeout(2*time.Minute))
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox) // Chromium will not start as root otherwise
	}
	allocator, stopAllocator := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, stop := chromedp.NewContext(allocator)
	browser.ctx, browser.err = ctx, chromedp.Do(ctx)
	browser.stop = func() {
		stop()
		stopAllocator()
	}
}

// A tab fails its test if a script throws, or the page breaks its own security policy.
type tab struct {
	*webtest.Server
	t   *testing.T
	ctx context.Context
}

func newTab(t *testing.T, options webtest.Options) *tab {
	program := testserver.Program(t, "chromium", "chromium-browser", "google-chrome")
	browser.once.Do(func() { startBrowser(program) })
	if browser.err != nil {
		t.Fatal(browser.err)
	}
	p := &tab{Server: webtest.Start(t, options), t: t}
	ctx, closeTab := chromedp.NewContext(browser.ctx)
	p.ctx = ctx
	var faults sync.Map
	t.Cleanup(func() {
		closeTab()
		for fault := range faults.Range {
			t.Error(fault)
		}
	})
	p.check(chromedp.Listen(ctx, func(event any) {
		switch e := event.(type) {
		case *runtime.EventExceptionThrown:
			details, _ := json.Marshal(e.ExceptionDetails)
			faults.Store(string(details), true)
		case *log.EventEntryAdded:
			if e.Entry.Source == "security" {
				faults.Store(e.Entry.Text, true)
			}
		}
	}))
	p.do(chromedp.EmulateViewport(1200, 800))
	return p
}

func (p *tab) check(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatal(err)
	}
}

func (p *tab) do(actions ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(p.ctx, webtest.Patience)
	defer cancel()
	p.check(chromedp.Do(ctx, actions...))
}

// open loads the page afresh.
func (p *tab) open(fragment string) {
	p.t.Helper()
	p.do(chromedp.Navigate("about:blank"), chromedp.Navigate(p.URL+"/"+fragment))
}

func (p *tab) prefer(feature, value string) {
	p.t.Helper()
	_, err := chromedp.Call(p.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: feature, Value: value}}})
	p.check(err)
}

// script evaluates an expression, in which $ finds an element and $$ a list of them.
func (p *tab) script(expression string) string {
	p.t.Helper()
	result, err := chromedp.Run(p.ctx, chromedp.Evaluate[string](
		"(($, $$) => String("+expression+"))((s) => document.querySelector(s), (s) => [...document.querySelectorAll(s)])"))
	p.check(err)
	return result
}

// await waits until an expression's value contains want.
func (p *tab) await(expression, want string) {
	p.t.Helper()
	for deadline := time.Now().Add(webtest.Patience); ; time.Sleep(20 * time.Millisecond) {
		got := p.script(expression)
		if strings.Contains(got, want) {
			return
		} else if time.Now().After(deadline) {
			p.t.Fatalf("%s is %q, and lacks %q. The page reads:\n%s", expression, got, want, p.script("document.body.innerText"))
		}
	}
}

func (p *tab) sees(selector, text string) {
	p.t.Helper()
	p.await(fmt.Sprintf("$$(%q).map((e) => e.value && e.tagName == 'TEXTAREA' ? e.value : e.innerText).join('|')", selector), text)
}

func (p *tab) focus(selector string) {
	p.t.Helper()
	p.await(fmt.Sprintf("($(%q)?.focus(), document.activeElement.matches(%[1]q))", selector), "true")
}

func (p *tab) keys(keys string) {
	p.t.Helper()
	p.do(chromedp.KeyEvent(keys))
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

// drop drops a file on the page.
func (p *tab) drop(name, content string) {
	p.t.Helper()
	p.sees(".drop", "Drop a file")
	p.script(fmt.Sprintf(`((dataTransfer) => (dataTransfer.items.add(new File([%q], %q)),
		$('.drop').dispatchEvent(new DragEvent('drop', {dataTransfer, bubbles: true}))))(new DataTransfer())`, content, name))
}

func (p *tab) fitsTheWindow() {
	p.t.Helper()
	p.await("document.documentElement.scrollWidth <= document.documentElement.clientWidth", "true")
}
