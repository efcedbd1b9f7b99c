package web_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"
	"github.com/getkin/kin-openapi/routers/legacy"
	"go.uber.org/goleak"

	"github.com/fangems/fangems/internal/web"
	"github.com/fangems/fangems/scheduler"
	"github.com/fangems/fangems/test/kit/testserver"
	"github.com/fangems/fangems/test/kit/webtest"
)

const (
	easy    = "3 6\n######\n#1  1#\n######\n\n" // L
	cascade = "3 8\n########\n#1 2 21#\n########\n\n"
	damaged = "3 6\n######\n#1 x1#\n######\n\n"
)

func TestMain(m *testing.M) {
	for _, kind := range []string{"application/x-ndjson", "text/csv"} {
		openapi3filter.RegisterBodyDecoder(kind, openapi3filter.PlainBodyDecoder)
	}
	goleak.VerifyTestMain(m, goleak.IgnoreAnyFunction("os/exec.(*Cmd).Wait"))
}

var document = sync.OnceValues(func() (*openapi3.T, routers.Router) {
	doc, err := openapi3.NewLoader().LoadFromData([]byte(web.OpenAPIDocument))
	if err != nil {
		panic(err)
	}
	router, err := legacy.NewRouter(doc) // which validates it
	if err != nil {
		panic(err)
	}
	return doc, router
})

// A client holds every reply that it reads whole against the OpenAPI document.
type client struct {
	*webtest.Server
	t      testing.TB
	http   *http.Client
	header http.Header
	called *sync.Map // the operations that have succeeded
}

func start(t testing.TB, options webtest.Options) *client {
	t.Helper()
	c := &client{Server: webtest.Start(t, options), t: t, header: http.Header{}, called: &sync.Map{}}
	c.http = &http.Client{Transport: &http.Transport{}, Timeout: webtest.Patience}
	t.Cleanup(c.http.CloseIdleConnections)
	if options.Token != "" {
		c.header.Set("Authorization", "Bearer "+options.Token)
	}
	return c
}

// onBoth runs a test against each backend.
func onBoth(t *testing.T, config web.Config, test func(*testing.T, *client)) {
	t.Parallel()
	for name, cluster := range map[string]bool{"embedded": false, "cluster": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, start(t, webtest.Options{Config: config, Cluster: cluster}))
		})
	}
}

// with returns a client that also sends these names and values as headers.
func (c *client) with(pairs ...string) *client {
	copied := *c
	copied.header = c.header.Clone()
	for i := 0; i < len(pairs); i += 2 {
		copied.header.Set(pairs[i], pairs[i+1])
	}
	return &copied
}

func (c *client) request(ctx context.Context, line string, body io.Reader) *http.Request {
	method, path, _ := strings.Cut(line, " ")
	if !strings.HasPrefix(path, "/") {
		path = "/api/v1/" + path
	}
	r, err := http.NewRequestWithContext(ctx, method, c.URL+path, body)
	check(c.t, err)
	r.Header, r.Host = c.header.Clone(), c.header.Get("Host")
	r.Header.Set("Content-Type", "application/x-www-form-urlencoded") // as curl --data-binary does
	return r
}

type reply struct {
	t               testing.TB
	status          int
	header, trailer http.Header
	body            string
}

// do sends a request such as "POST solve?format=csv", and wants that status.
func (c *client) do(status int, line, body string) reply {
	c.t.Helper()
	return c.send(status, line, strings.NewReader(body))
}

func (c *client) send(status int, line string, body io.Reader) reply {
	c.t.Helper()
	request := c.request(c.t.Context(), line, body)
	response, err := c.http.Do(request)
	check(c.t, err)
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	check(c.t, err)
	if response.StatusCode != status {
		c.t.Fatalf("%s: status %d, want %d: %.300s", line, response.StatusCode, status, content)
	}
	c.validate(request, response, content)
	return reply{c.t, status, response.Header, response.Trailer, string(content)}
}

func (c *client) validate(request *http.Request, response *http.Response, content []byte) {
	c.t.Helper()
	doc, router := document()
	route, parameters, err := router.FindRoute(request)
	if err != nil {
		return // the page, or no route at all
	}
	if response.StatusCode < 300 {
		c.called.Store(route.Method+" "+route.Path, true)
	}
	lines := response.Header.Get("Content-Type") == "application/x-ndjson"
	check(c.t, openapi3filter.ValidateResponse(c.t.Context(), &openapi3filter.ResponseValidationInput{
		RequestValidationInput: &openapi3filter.RequestValidationInput{Request: request, PathParams: parameters, Route: route},
		Status:                 response.StatusCode, Header: response.Header, Body: io.NopCloser(bytes.NewReader(content)),
		Options: &openapi3filter.Options{IncludeResponseStatus: true, ExcludeResponseBody: lines},
	}))
	if lines {
		schema := "Answer"
		if route.Operation.OperationID == "analyze" {
			schema = "Analysis"
		}
		for line := range strings.Lines(string(content)) {
			check(c.t, doc.Components.Schemas[schema].Value.VisitJSON(decode[any](reply{t: c.t, body: line})))
		}
	}
}

// background sends a request that does not end by itself.
func (c *client) background(line, body string) (hangUp func()) {
	ctx, cancel := context.WithCancel(c.t.Context())
	request := c.request(ctx, line, strings.NewReader(body))
	var sent sync.WaitGroup
	sent.Go(func() {
		if response, err := c.http.Do(request); err == nil {
			_, _ = io.Copy(io.Discard, response.Body)
			response.Body.Close()
		}
	})
	return func() {
		cancel()
		sent.Wait()
	}
}

func (c *client) submit(query, boards string) string {
	c.t.Helper()
	return decode[scheduler.Batch](c.do(http.StatusAccepted, "POST batches?"+query, boards)).ID
}

func (c *client) batch(id string) scheduler.Batch {
	c.t.Helper()
	return decode[scheduler.Batch](c.do(http.StatusOK, "GET batches/"+id, ""))
}

func (c *client) batches() []scheduler.Batch {
	c.t.Helper()
	return decode[scheduler.Status](c.do(http.StatusOK, "GET batches", "")).Batches
}

func (c *client) judged(id string) string {
	c.t.Helper()
	return c.do(http.StatusOK, "GET batches/"+id+"/answers?format=judge", "").body
}

func decode[T any](r reply) (value T) {
	r.t.Helper()
	check(r.t, json.Unmarshal([]byte(r.body), &value))
	return value
}

func (r reply) is(want string) {
	r.t.Helper()
	equal(r.t, r.body, want)
}

func (r reply) has(parts ...string) {
	r.t.Helper()
	for _, part := range parts {
		if !strings.Contains(r.body, part) {
			r.t.Errorf("the reply lacks %q: %.500s", part, r.body)
		}
	}
}

func equal[T comparable](t testing.TB, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got %.300q, want %.300q", fmt.Sprint(got), fmt.Sprint(want))
	}
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func corpusNamed(t testing.TB, name string) (boards, answers string) {
	c := testserver.NamedCorpus(t, name)
	content, err := os.ReadFile(c.In)
	check(t, err)
	return string(content), c.Want
}

// chunked hides a body's length.
func chunked(body string) io.Reader { return io.MultiReader(strings.NewReader(body)) }
