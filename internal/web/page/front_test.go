package page_test

import (
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"path"
	"sync"
	"testing"
)

// A front is a proxy between the browser and the server, at which a test makes requests fail or wait.
type front struct {
	*httptest.Server
	server http.Handler
	faults sync.Map // from the last part of a path, or everything, to an http.HandlerFunc
}

const everything = "*"

func newFront(t *testing.T, server string) *front {
	target, err := url.Parse(server)
	if err != nil {
		t.Fatal(err)
	}
	proxy := httputil.NewSingleHostReverseProxy(target)
	proxy.ErrorLog = log.New(io.Discard, "", 0)
	proxy.ErrorHandler = func(w http.ResponseWriter, r *http.Request, _ error) { hangUp(w, r) }
	f := &front{server: proxy}
	f.Server = httptest.NewServer(f)
	t.Cleanup(func() {
		f.CloseClientConnections()
		f.Close()
	})
	return f
}

func (f *front) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	for _, route := range []string{everything, path.Base(r.URL.Path)} {
		if fault, ok := f.faults.Load(route); ok {
			fault.(http.HandlerFunc)(w, r)
			return
		}
	}
	f.server.ServeHTTP(w, r)
}

// divert has a handler take a route's requests until mend is called.
func (f *front) divert(route string, handler http.HandlerFunc) (mend func()) {
	f.faults.Store(route, handler)
	return func() { f.faults.Delete(route) }
}

func hangUp(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }

func replyWith(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}
