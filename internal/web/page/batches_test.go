package page_test

import (
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"github.com/fangems/fangems/test/kit/webtest"
)

const uploadStates = "$$('#uploads li').map((li) => li.querySelector('strong').innerText + ' ' + li.querySelector('.badge').innerText).join()"

func (p *tab) file(name, content string) string {
	p.t.Helper()
	path := filepath.Join(p.t.TempDir(), name)
	p.check(os.WriteFile(path, []byte(content), 0o600))
	return path
}

func (p *tab) post(name string, body io.Reader) (id string, err error) {
	request, err := http.NewRequestWithContext(p.t.Context(), http.MethodPost, p.URL+"/api/v1/batches?name="+url.QueryEscape(name), body)
	if err != nil {
		return "", err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	var batch struct {
		ID string `json:"id"`
	}
	err = json.NewDecoder(response.Body).Decode(&batch)
	return batch.ID, err
}

// submit stores a batch as another client would, and returns its ID.
func (p *tab) submit(name, content string) string {
	p.t.Helper()
	id, err := p.post(name, strings.NewReader(content))
	p.check(err)
	return id
}

// beginUpload sends 5,000 boards of a batch, which is loading until the result is closed.
func (p *tab) beginUpload() io.Closer {
	p.t.Helper()
	body, more := io.Pipe()
	var upload sync.WaitGroup
	p.t.Cleanup(func() {
		more.Close()
		upload.Wait()
	})
	upload.Go(func() { _, _ = p.post("slow", body) }) // the page tells what became of it
	_, err := io.WriteString(more, strings.Repeat("3 4\n####\n#1 #\n####\n\n", 5000))
	p.check(err)
	return more
}

func TestEveryFileGetsItsOwnRow(t *testing.T) {
	p := newTab(t, webtest.Options{})
	p.open("#/batches")
	first := p.file("a.in", row)
	p.choose(p.file("empty.in", ""), first, p.file("b.in", sample))
	p.is(uploadStates, "empty.in refused,a.in stored,b.in stored")
	p.sees("#uploads", "Nothing was stored. No boards")
	p.visit("#/cluster")
	p.sees("#cluster", "Queue depth")
	p.visit("#/batches")
	p.is(uploadStates, "empty.in refused,a.in stored,b.in stored")

	p.replace("[name=timeout]", "0")
	p.choose(first)
	p.sees("#uploads", "“Seconds a board” was not valid")
	p.is("$('input[type=file]').value", "") // so that the same file is a change again
	p.replace("[name=timeout]", "2.5")
	p.press("#uploads li:last-child button")
	p.press("#uploads li:nth-child(4) a")
	p.sees("#title", "2.5 s a board")

	p.visit("#/batches")
	p.drop("two\nlines "+strings.Repeat("石", 200), row)
	p.sees("h1", "two\uFFFDlines 石")
}

func TestFilesQueueAndAReloadWarns(t *testing.T) {
	p := newTab(t, webtest.Options{})
	warned := make(chan cdppage.DialogType, 1)
	p.check(chromedp.Listen(p.ctx, func(event any) {
		if dialog, ok := event.(*cdppage.EventJavascriptDialogOpening); ok {
			warned <- dialog.Type
		}
	}))
	p.open("#/batches")
	p.replace("[name=max-moves]", "9") // a browser warns only someone who has used the page
	p.script(`((send, held) => XMLHttpRequest.prototype.send = function (file) { held.then(() => send.call(this, file)) })(
		XMLHttpRequest.prototype.send, new Promise((resolve) => window.release = resolve))`)
	p.drop("a.in", row)
	p.drop("b.in", sample)
	p.is(uploadStates, "a.in sending,b.in waiting")

	p.script("setTimeout(() => location.reload(), 100)")
	webtest.Eventually(t, "a warning", func() bool { return len(warned) > 0 })
	_, err := chromedp.Call(p.ctx, cdppage.HandleJavaScriptDialog, cdppage.HandleJavaScriptDialogParams{Accept: false})
	p.check(err)
	p.script("release()")
	p.is(uploadStates, "a.in stored,b.in stored")
	p.is("dispatchEvent(new Event('beforeunload', {cancelable: true}))", "true")
}

func TestIDsShowAndDownloadsKeepThem(t *testing.T) {
	p := newTab(t, webtest.Options{})
	p.open("#/batches")
	wall := strings.Repeat("#", 22)
	p.drop("levels.v1.jsonl", `{"board":["######","#1  1#","######"]}
{"id":"castle","board":["`+strings.ReplaceAll(sample, "\n", `","`)+`"]}
{"id":7,"board":["`+wall+`","#1`+strings.Repeat(" ", 18)+`1#","`+wall+`"]}`)
	p.sees("#cases", "LURD")
	const ids = "$$('#cases td.id').map((td) => td.innerText).join()"
	p.is(ids, ",castle,7")
	p.enter("[name=format]", "csv")
	if got := p.download("levels.v1-answers-partial.csv"); !strings.Contains(got, ",2,castle,solved,LURD,") {
		t.Errorf("the download holds %q", got)
	}

	p.press("[data-key=sort]")
	p.is("$('th[aria-sort]')?.ariaSort", "ascending")
	p.keys("\r")
	p.is(ids, "castle,,7")
	p.press("#cases tbody button")
	p.sees("dialog .moves", "Start") // the replay has come, and taken the focus
	p.press("dialog a")
	p.holds(sample)
	p.script("history.back()")
	p.is(ids, "castle,,7")

	p.onPhone()
	p.is("$('.bars .scale').innerText.split('\\n')", "2,1,0")
	p.fitsTheWindow()
}

func TestCasesWithNoAnswerAreAClickAway(t *testing.T) {
	p := newTab(t, webtest.Options{})
	p.open("#/batches")
	p.replace("[name=timeout]", "0.5")
	p.drop("mixed.in", "5\n3 6\n######\n#11  #\n######\n\n3 6\n######\n#1 x1#\n######\n\n"+webtest.Hard(0))
	const badges = " .badge').map((e) => e.innerText + ':' + e.dataset.tone).join()"
	const want = "done:gave-up,1 invalid:invalid,1 given up:gave-up,2 missing:invalid"
	p.is("$$('#title"+badges, want)
	p.sees("#summary", "the count says 5")
	p.sees("#summary", "other solvers disagree")
	if got := p.download("mixed-answers-partial.out"); !strings.HasPrefix(got, "D\n") {
		t.Errorf("the download holds %q", got)
	}
	p.press("#title a[href$=gave-up]")
	p.is("$('#cases tbody')?.innerText.match(/^\\d|out of time/g)", "3,out of time")

	p.visit("#/batches")
	p.is("$$('#batches"+badges, want)
	p.press("#batches a[href$=invalid]")
	p.sees("#cases", "unknown character 'x'")
	p.sees("#range", "1–1 of 1")
	p.inSight("#cases")
}

func TestALoadingBatchClaimsNoShare(t *testing.T) {
	p := newTab(t, webtest.Options{})
	more := p.beginUpload()
	p.open("#/batches")
	p.press("#batches a")
	p.await("/of [1-9][\\d,]+ cases read so far/.test($('#summary')?.innerText)", "true")
	p.lacks("#summary", "%")
	p.is("$('#summary progress').position", "-1")
	p.check(more.Close())
	p.sees("#summary", "100% of 5,000 cases")
}
