package web_test

import (
	"net/http"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/fangems/fangems/internal/web"
	"github.com/fangems/fangems/test/kit/webtest"
)

func TestDocumentDescribesExactlyTheRoutes(t *testing.T) {
	doc, _ := document()
	described := map[string]web.RouteFacts{}
	for path, item := range doc.Paths.Map() {
		for method, operation := range item.Operations() {
			facts := web.RouteFacts{Open: operation.Security != nil && len(*operation.Security) == 0}
			for _, parameter := range operation.Parameters {
				if parameter.Value.In == "query" {
					facts.Parameters = append(facts.Parameters, parameter.Value.Name)
				}
			}
			described[method+" "+path] = facts
		}
	}
	if diff := cmp.Diff(web.Routes(), described, cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("-handlers +document:\n%s", diff)
	}
}

func TestEveryRouteRepliesAsDescribed(t *testing.T) {
	onBoth(t, web.Config{Token: "sesame"}, func(t *testing.T, c *client) {
		key := decode[struct{ Key string }](c.do(http.StatusOK, "POST solve?fields=key,board", easy)).Key
		id := c.submit("name=mixed&timeout=500ms", "3\n"+easy+damaged+webtest.Hard(0))
		equal(t, c.judged(id), "L\ninvalid\ngave-up\n")
		for _, line := range []string{
			"GET memo/" + key, "GET batches", "GET batches/" + id, "GET batches/" + id + "/answers", "GET batches/" + id + "/cases",
			"POST batches/" + id + "/ticket", "POST batches/" + id + "/retry", "POST batches/" + id + "/cancel",
			"GET server", "GET cluster", "GET openapi.json", "GET /metrics", "GET /healthz", "GET /readyz",
		} {
			c.do(http.StatusOK, line, "")
		}
		c.do(http.StatusOK, "POST analyze", easy)
		c.do(http.StatusOK, "POST frames?moves=LR", cascade)
		c.do(http.StatusNoContent, "DELETE batches/"+id, "")
		for pattern := range web.Routes() {
			if _, ok := c.called.Load(pattern); !ok {
				t.Errorf("no reply of %s was held against the document", pattern)
			}
		}
	})
}
