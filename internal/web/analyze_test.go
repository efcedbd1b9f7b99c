package web_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/fangems/fangems/internal/solve"
	"github.com/fangems/fangems/internal/web"
	"github.com/fangems/fangems/test/kit/boardtest"
)

func TestAnalyze(t *testing.T) {
	onBoth(t, web.Config{Limits: solve.Limits{MaxMoves: 18, Timeout: time.Minute}}, func(t *testing.T, c *client) {
		const figures = "POST analyze?fields=case,moves,solutions,next,positions,dead,spare,error"
		equal(t, c.do(http.StatusOK, figures, "1\n"+easy).body,
			`{"case":1,"moves":"L","solutions":2,"next":{"D":1,"L":0,"R":0,"U":1},"positions":2,"dead":0,"spare":[]}`+"\n")
		equal(t, c.do(http.StatusOK, "POST analyze?format=csv&fields=solutions,positions,error&max-positions=1", easy).body,
			"solutions,positions,error\n2,,too many positions: the board has more than 1\n")

		c.do(http.StatusOK, "POST analyze?fields=cascade,luck", easy).is(`{"cascade":1,"luck":0.75}` + "\n")

		c.do(http.StatusUnprocessableEntity, "POST analyze?steps", damaged).has("1 of the cases have no steps")
		steps := c.do(http.StatusOK, "POST analyze?steps=true&partial&fields=case,step,move", "2\n"+damaged+easy)
		equal(t, steps.body, `{"case":2,"step":0,"move":"L"}`+"\n")
		equal(t, steps.header.Get("Fangems-Unanswered")+steps.trailer.Get("Fangems-Unanswered"), "1")

		dense := boardtest.Boards(boardtest.Dense, 1, 1)[0].String()
		if body := c.do(http.StatusOK, "POST analyze?timeout=20ms&max-positions=0", dense).body; !strings.Contains(body, `"error":"out of time`) {
			t.Errorf("a hard board gives %s", body)
		}
		for _, query := range []string{"format=judge", "fields=step", "steps=true&fields=dead", "timeout=2m", "max-positions=-1"} {
			c.do(http.StatusBadRequest, "POST analyze?"+query, easy)
		}
	})
}
