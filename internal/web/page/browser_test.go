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
	front *front
	t     *testing.T
	ctx   context.Context
}

func newTab(t *testing.T, options webtest.Options) *tab {
	t.Parallel()
	program := testserver.Program(t, "chromium", "chromium-browser", "google-chrome")
	browser.once.Do(func() { startBrowser(program) })
	if browser.err != nil {
		t.Fatal(browser.err)
	}
	server := webtest.Start(t, options)
	return openTab(t, server, newFront(t, server.URL))
}

func openTab(t *testing.T, server *webtest.Server, front *front) *tab {
	p := &tab{Server: server, front: front, t: t}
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
	// Tests run side by side, and each must have the keyboard.
	_, err := chromedp.Call(ctx, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true})
	p.check(err)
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

// reload waits for the new page.
func (p *tab) reload() {
	p.t.Helper()
	p.do(chromedp.Reload())
}

// visit goes to another view of the page that is open.
func (p *tab) visit(fragment string) {
	p.t.Helper()
	p.script(fmt.Sprintf("location.hash = %q", fragment))
}

// open loads the page afresh.
func (p *tab) open(fragment string) {
	p.t.Helper()
	p.do(chromedp.Navigate("about:blank"), chromedp.Navigate(p.front.URL+"/"+fragment))
}

func (p *tab) prefer(feature, value string) {
	p.t.Helper()
	_, err := chromedp.Call(p.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: feature, Value: value}}})
	p.check(err)
}

// script evaluates an expression, in which $ finds an element and $$ a list of them. It waits for a promise.
func (p *tab) script(expression string) string {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(p.ctx, 2*webtest.Patience)
	defer cancel()
	result, err := chromedp.Run(ctx, chromedp.Evaluate[string](
		"(async ($, $$) => String(await ("+expression+")))((s) => document.querySelector(s), (s) => [...document.querySelectorAll(s)])",
		func(e *runtime.EvaluateParams) { e.AwaitPromise = new(true) }))
	p.check(err)
	return result
}

// await waits until an expression's value contains want. It looks again as soon
// as the document changes, and now and then for what no event announces. An
// expression may throw meanwhile, since its elements may be yet to come.
func (p *tab) await(expression, want string) {
	p.t.Helper()
	got := p.script(fmt.Sprintf(`(async (look, want, deadline) => {
		for (;;) {
			const late = Date.now() > deadline;
			try {
				const got = look();
				if (got.includes(want) || late) return got;
			} catch (error) {
				if (late) throw error;
			}
			let observer;
			await new Promise((wake) => {
				observer = new MutationObserver(wake);
				observer.observe(document, {subtree: true, childList: true, attributes: true, characterData: true});
				setTimeout(wake, 100);
			});
			observer.disconnect();
		}
	})(() => String(%s), %q, Date.now() + %d)`, expression, want, webtest.Patience.Milliseconds()))
	if !strings.Contains(got, want) {
		p.t.Fatalf("%s is %q, and lacks %q. The page reads:\n%s", expression, got, want, p.script("document.body.innerText"))
	}
}

func (p *tab) sees(selector, text string) {
	p.t.Helper()
	p.await(fmt.Sprintf("$$(%q).map((e) => e.value && e.tagName == 'TEXTAREA' ? e.value : e.innerText).join('|')", selector), text)
}

// is wants an expression to have exactly this value, now or soon.
func (p *tab) is(expression, want string) {
	p.t.Helper()
	p.await("'<' + ("+expression+") + '>'", "<"+want+">")
}

// holds wants exactly this in the box of the board's text.
func (p *tab) holds(text string) {
	p.t.Helper()
	p.is("$('textarea')?.value", text)
}

func (p *tab) lacks(selector, text string) {
	p.t.Helper()
	p.is(fmt.Sprintf("$(%q)?.innerText.includes(%q)", selector, text), "false")
}

// inSight wants the whole of an element within the window.
func (p *tab) inSight(selector string) {
	p.t.Helper()
	p.is(fmt.Sprintf("((box) => box?.height > 0 && box.top >= 0 && box.bottom <= innerHeight)($(%q)?.getBoundingClientRect())", selector), "true")
}

func (p *tab) fitsTheWindow() {
	p.t.Helper()
	p.await("document.documentElement.scrollWidth <= document.documentElement.clientWidth", "true")
}
