package web_test

import (
	"cmp"
	"fmt"
	"math"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/fangems/fangems/internal/web"
	"github.com/fangems/fangems/scheduler"
	"github.com/fangems/fangems/store"
	"github.com/fangems/fangems/test/kit/webtest"
)

func TestABatchFromSubmissionToDeletion(t *testing.T) {
	onBoth(t, web.Config{}, func(t *testing.T, c *client) {
		boards, want := corpusNamed(t, "modest200")
		accepted := c.do(http.StatusAccepted, "POST batches?name=modest.in&pack=16", boards)
		id := decode[scheduler.Batch](accepted).ID
		equal(t, accepted.header.Get("Location"), "/api/v1/batches/"+id)
		equal(t, c.judged(id), want)
		b := c.batch(id)
		equal(t, fmt.Sprintln(b.Name, b.State, b.Total, b.Finished, b.Files), "modest.in done 200 200 [{modest.in 200 0}]\n")

		again := decode[scheduler.Batch](c.do(http.StatusAccepted, "POST batches", boards))
		if again.State != scheduler.Done || again.MemoHits == 0 {
			t.Errorf("the memo should have answered the repeat at once: %+v", again)
		}
		equal(t, c.batches()[0].ID, again.ID)
		_, err := c.Backend.Memo().Purge(t.Context(), store.Filter{})
		check(t, err)
		equal(t, c.judged(again.ID), want)

		c.do(http.StatusNoContent, "DELETE batches/"+id, "")
		for _, line := range []string{"GET %s", "GET %s/answers", "GET %s/cases", "POST %s/cancel", "POST %s/retry", "POST %s/ticket", "DELETE %s"} {
			c.do(http.StatusNotFound, fmt.Sprintf(line, "batches/"+id), "").has("there is no batch")
			c.do(http.StatusNotFound, fmt.Sprintf(line, "batches/%00%ff"), "")
		}
		equal(t, c.judged(c.submit("", "0\n")), "")
	})
}

func TestANameWorksWhereverAnIDDoes(t *testing.T) {
	onBoth(t, web.Config{Token: "sesame"}, func(t *testing.T, c *client) {
		const name = "set%2F1.in"
		id := c.submit("name="+name, easy)
		equal(t, c.judged(name), "L\n")
		for _, line := range []string{"GET %s", "POST %s/cancel", "POST %s/retry"} {
			c.do(http.StatusOK, fmt.Sprintf(line, "batches/"+name), "").has(id)
		}
		c.do(http.StatusOK, "GET batches/"+name+"/cases", "").has(`"matching":1`)
		ticket := decode[struct{ Ticket string }](c.do(http.StatusOK, "POST batches/"+name+"/ticket", "")).Ticket
		for _, batch := range []string{name, id} {
			c.with("Authorization", "").do(http.StatusOK, "GET batches/"+batch+"/answers?ticket="+ticket, "")
		}

		c.do(http.StatusAccepted, "POST batches?name="+name, easy).has("is in use by another batch")
		c.do(http.StatusAccepted, "POST batches?name="+id, easy).has("is in use by another batch")
		c.do(http.StatusConflict, "DELETE batches/"+name, "").has("2 batches are named", id)
		c.do(http.StatusNoContent, "DELETE batches/"+id, "")
		c.do(http.StatusNoContent, "DELETE batches/"+name, "")
	})
}

func TestCheapBoardsNeverReachTheMemoOnRequest(t *testing.T) {
	onBoth(t, web.Config{}, func(t *testing.T, c *client) {
		c.do(http.StatusOK, "POST solve?remember=costly", easy).has(`"source":"search"`)
		equal(t, c.judged(c.submit("remember=costly&pack=auto", easy)), "L\n")
		c.do(http.StatusOK, "POST solve", easy).has(`"source":"search"`)
		c.do(http.StatusOK, "POST solve?remember=costly", easy).has(`"source":"search"`)
	})
}

func TestCancelRetryAndDelete(t *testing.T) {
	onBoth(t, web.Config{}, func(t *testing.T, c *client) {
		id := c.submit("timeout=500ms", easy+webtest.Hard(0)+damaged)
		equal(t, c.judged(id), "L\ngave-up\ninvalid\n")
		equal(t, fmt.Sprint(c.batch(id).Failures), "[{out of time 1 1}]")
		c.do(http.StatusOK, "GET batches/"+id+"/cases", "").has(`"statuses":{"gave-up":1,"invalid":1,"solved":1}`)

		c.do(http.StatusOK, "POST batches/"+id+"/retry?timeout=1m", "").has(`"state":"running"`, `"finished":2`, `"gave_up":0`, `"timeout_seconds":60`)
		c.Gate.Await(t, 1)
		c.do(http.StatusOK, "GET batches/"+id+"/answers?format=judge&no-wait", "").is("L\npending\ninvalid\n")
		c.do(http.StatusOK, "POST batches/"+id+"/cancel", "").has(`"state":"cancelled"`)
		c.Gate.Await(t, 0)
		equal(t, c.judged(id), "L\npending\ninvalid\n")

		doomed := c.submit("", webtest.Hard(1))
		c.Gate.Await(t, 1)
		c.do(http.StatusNoContent, "DELETE batches/"+doomed, "")
		c.Gate.Await(t, 0)

		c.Gate.Open()
		c.do(http.StatusOK, "POST batches/"+id+"/retry", "")
		equal(t, c.judged(id), "L\nL\ninvalid\n")
		c.do(http.StatusOK, "GET batches/"+id+"/cases", "").has(`"statuses":{"invalid":1,"solved":2}`)
		c.do(http.StatusOK, "POST batches/"+id+"/cancel", "").has(`"state":"done"`)
	})
}

func TestAHalfUploadedBatchIsNeverComplete(t *testing.T) {
	onBoth(t, web.Config{MaxSearches: 1}, func(t *testing.T, c *client) {
		conn := c.dial("POST /api/v1/batches", "Content-Length: 1000000")
		write(t, conn, strings.Repeat(easy, 3000))
		webtest.Eventually(t, "some cases to be stored", func() bool { return len(c.batches()) == 1 && c.batches()[0].Total > 0 })
		b := c.batches()[0]
		equal(t, b.State, scheduler.Loading)
		c.do(http.StatusConflict, "GET batches/"+b.ID+"/answers?no-wait", "")
		c.do(http.StatusConflict, "POST batches/"+b.ID+"/retry", "")
		c.do(http.StatusTooManyRequests, "POST batches", easy)
		check(t, conn.Close())
		webtest.Eventually(t, "the batch to go", func() bool { return len(c.batches()) == 0 })
	})
}

type listedCase struct {
	Case   int
	Status string
	Length int
	Board  []string
}

func TestPagingAgreesWithSortingAllTheAnswers(t *testing.T) {
	onBoth(t, web.Config{}, func(t *testing.T, c *client) {
		boards, _ := corpusNamed(t, "modest200")
		id := c.submit("pack=64", strings.Repeat(boards, 6)+"1\n"+damaged) // more than one stored page
		var all []listedCase
		lengths := map[int]int{}
		for line := range strings.Lines(c.do(http.StatusOK, "GET batches/"+id+"/answers?fields=case,status,length,board", "").body) {
			if all = append(all, decode[listedCase](reply{t: t, body: line})); all[len(all)-1].Status == "solved" {
				lengths[all[len(all)-1].Length]++
			}
		}
		equal(t, len(all), 1201)
		for sort, sign := range map[string]int{"case": 0, "length": 1, "-length": -1} {
			rank := func(a listedCase) int {
				if sign != 0 && a.Status != "solved" {
					return math.MaxInt
				}
				return sign * a.Length
			}
			for _, status := range []string{"", "solved", "invalid", "pending"} {
				want := slices.DeleteFunc(slices.Clone(all), func(a listedCase) bool { return status != "" && a.Status != status })
				slices.SortStableFunc(want, func(a, b listedCase) int { return cmp.Compare(rank(a), rank(b)) })
				for _, offset := range []int{0, 333, 1190} {
					page := decode[struct {
						Matching int
						Cases    []listedCase
						Lengths  map[int]int
					}](c.do(http.StatusOK, fmt.Sprintf("GET batches/%s/cases?sort=%s&status=%s&offset=%d&limit=20", id, sort, status, offset), ""))
					equal(t, page.Matching, len(want))
					equal(t, fmt.Sprint(page.Cases), fmt.Sprint(want[min(offset, len(want)):min(offset+20, len(want))]))
					equal(t, fmt.Sprint(page.Lengths), fmt.Sprint(lengths))
				}
			}
		}
	})
}

func TestEmbeddedBatchesResumeAfterARestart(t *testing.T) {
	t.Parallel()
	options := webtest.Options{Dir: t.TempDir()}
	c := start(t, options)
	running, cancelled := c.submit("", easy+webtest.Hard(0)), c.submit("", webtest.Hard(1))
	c.do(http.StatusOK, "POST batches/"+cancelled+"/cancel", "")
	webtest.Eventually(t, "the easy board", func() bool { return c.batch(running).Finished == 1 })
	c.Stop()

	c = start(t, options)
	c.Gate.Open()
	c.do(http.StatusOK, "GET batches/"+running+"/answers?format=csv&fields=moves,source", "").is("moves,source\nL,search\nL,search\n")
	equal(t, c.judged(cancelled), "pending\n")
}

func TestHardEmbeddedBatchesStarveNobody(t *testing.T) {
	t.Parallel()
	c := start(t, webtest.Options{})
	c.submit("", webtest.Hard(0)+webtest.Hard(1)+webtest.Hard(2)+webtest.Hard(3))
	c.Gate.Await(t, webtest.Jobs)
	equal(t, c.judged(c.submit("", easy)), "L\n")

	c.submit("", webtest.Hard(4)+webtest.Hard(5)+webtest.Hard(6))
	c.Gate.Await(t, 2*webtest.Jobs)
	c.do(http.StatusOK, "POST solve?format=judge", cascade).is("L\n")
	c.do(http.StatusOK, "GET cluster", "").has(`"depth":7`, `"pending":7`)
}
