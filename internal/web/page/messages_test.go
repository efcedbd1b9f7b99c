package page_test

import (
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/fangems/fangems/test/kit/webtest"
)

const notices = "$$('main .notice').filter((e) => e.checkVisibility()).map((e) => e.innerText).join('|')"

func TestTheVerdictAgreesWithTheAnalysis(t *testing.T) {
	p := newSolveTab(t, row)
	p.enter("form select", "3")
	p.press("button.primary")
	p.sees("#answer", "The shortest has 19 moves. Raise the move limit")

	// Case 59 of judge2000 has positions beyond 18 moves, and no solution.
	p.paste("###################\n#   3#  2  1 2 1  #\n# @            2 3#\n##   23 1   #    2#\n###################")
	p.press("button.primary")
	p.sees("#answer", "No solution within 18 moves")
	p.sees("#answer", "the board is unsolvable")
	p.lacks("#answer", "may be")
}

func TestAnAnswerSaysWhichBoardItIsFor(t *testing.T) {
	p := newSolveTab(t, row)
	p.enter("textarea", sample+strings.Repeat("\n\n"+row, 19))
	p.press("button.primary")
	p.sees("#answer", "LURD")
	p.is("$('#answer h2').innerText", "Answer for board 1 of 20")
}

func TestPlayRecoversFromAFailedRequest(t *testing.T) {
	p := newSolveTab(t, sample)
	mend := p.front.divert("analyze", replyWith(http.StatusTooManyRequests, "{}"))
	p.press("#play")
	p.sees("#outlook", "Could not look ahead. The server is busy.")
	mend()
	p.sees("#score", "the shortest is 4")
	p.sees("#outlook", "Use the arrow keys")

	mend = p.front.divert("frames", replyWith(http.StatusTooManyRequests, "{}"))
	p.keys(kb.ArrowLeft)
	p.sees("#outlook", "Could not move left.")
	mend()
	p.keys(kb.ArrowLeft)
	p.sees("#outlook", "can still be cleared")
}

func TestASearchGoesOnAfterAFaultThatPasses(t *testing.T) {
	p := newSolveTab(t, webtest.Hard(0))
	mend := p.front.divert("solve", replyWith(http.StatusServiceUnavailable, `{"outage":"no-workers"}`))
	p.press("button.primary")
	p.sees("#answer", "No worker is running")
	mend()
	p.sees("#answer", "Searching…")
	p.Gate.Open()
	p.sees("#answer", "Solved in 1 move")
}

func TestAnUploadsRowGoesWithItsBatch(t *testing.T) {
	p := newTab(t, webtest.Options{})
	p.open("#/batches")
	p.choose(p.file("a.in", row), p.file("b.in", sample))
	p.is(uploadStates, "a.in stored,b.in stored")
	p.press("#uploads a")
	p.press("#delete")
	p.press("dialog .primary")
	p.sees("#batches", "b.in")
	p.is(uploadStates, "b.in stored")
}

func TestANameInUseIsToldOfWhileItIs(t *testing.T) {
	const inUse = "Its name is in use by another batch"
	p := newTab(t, webtest.Options{})
	older := p.submit("a.in", sample)
	p.open("#/batches")
	p.drop("a.in", row)
	p.sees("#title", inUse)
	p.visit("#/batches")
	p.sees("#uploads", inUse)
	p.visit("#/batches/" + older)
	p.press("#delete")
	p.press("dialog .primary")
	p.is(uploadStates, "a.in stored")
	p.lacks("#uploads", inUse)
}

func TestAFailedCancelIsToldOnlyWhileItMatters(t *testing.T) {
	p := newTab(t, webtest.Options{})
	p.open("#/batches/" + p.submit("hard.in", webtest.Hard(0)))
	p.sees("#title .badge", "running")
	restart := p.front.divert(everything, hangUp)
	p.press("#cancel")
	p.is(notices, "Could not cancel the batch. Try again when the service is back.")
	restart()
	p.is(notices, "Could not cancel the batch. The service was down, and is back. Try again.")
	p.Gate.Open()
	p.sees("#title .badge", "done")
	p.is(notices, "")
}

func TestABatchCancelledAsItLoadsSaysOneThing(t *testing.T) {
	p := newTab(t, webtest.Options{})
	more := p.beginUpload()
	p.open("#/batches")
	p.press("#batches a")
	p.press("#cancel")
	const want = "$('main').innerText.replace(/\\s+/g, ' ')"
	const words = "← All batches The batch was not stored It was stopped before its file was read to the end, so none of it is kept. See all batches."
	p.is(want, words)
	p.check(more.Close())
	p.await("performance.getEntriesByType('resource').some((e) => e.responseStatus == 404)", "true")
	p.is(want, words)

	p.front.divert("batches", replyWith(http.StatusConflict, "{}"))
	p.visit("#/batches")
	p.drop("a.in", row)
	p.sees("#uploads", "cancelled or deleted before its file was read")
}

func TestMoreTimeIsNotOfferedForALackOfMemory(t *testing.T) {
	p := newTab(t, webtest.Options{})
	id := p.submit("large.in", row)
	p.front.divert(id, replyWith(http.StatusOK, `{"id":"`+id+`","kind":"solve","state":"done","total":2,"finished":2,"gave_up":2,"memo_hits":0,"rate":1,
		"created":"2026-01-01T00:00:00Z","ended":"2026-01-01T00:00:01Z","files":[{"missing":0}],
		"failures":[{"reason":"out of memory: the search needs more than 32 MiB","cases":1},{"reason":"the system is out of memory","cases":1}]}`))
	p.open("#/batches/" + id)
	p.sees("#summary", "More time will not help")
	p.sees("#summary .notice:first-of-type", "--memory")
	p.sees("#summary .notice + .notice", "more of the system's memory")
	p.press("#retry")
	p.sees("dialog", "2 cases ran out of memory")
	p.is("$$('dialog input').length", "0")
}

func TestAFailedUploadNamesItsCause(t *testing.T) {
	p := newTab(t, webtest.Options{})
	p.open("#/batches")
	p.sees("#batches", "No batches yet")
	restart := p.front.divert(everything, hangUp)
	changing := p.file("b.in", sample)
	p.choose(p.file("a.in", row), changing)
	p.is(uploadStates, "a.in refused,b.in refused")
	p.sees("#outage", "The server does not answer")
	p.sees("#uploads", "Try again when the service is back")
	restart()
	p.sees("#uploads", "The service was down, and is back")

	p.check(os.WriteFile(changing, []byte(row), 0o600))
	p.check(os.Chtimes(changing, time.Time{}, time.Now().Add(time.Hour)))
	p.press("#uploads li button")
	p.is(uploadStates, "b.in refused,a.in stored")
	p.press("#uploads li button")
	p.sees("#uploads", "The file has changed")
	p.lacks("#uploads", "folder")

	at, folder := p.middleOf(".drop"), t.TempDir()
	for _, kind := range []input.DispatchDragEventType{"dragEnter", "dragOver", "drop"} {
		_, err := chromedp.Call(p.ctx, input.DispatchDragEvent, input.DispatchDragEventParams{
			Type: kind, X: at.x, Y: at.y, Data: &input.DragData{Items: []*input.DragDataItem{}, Files: []string{folder}, DragOperationsMask: 1},
		})
		p.check(err)
	}
	p.sees("#uploads", "It is a folder")
}
