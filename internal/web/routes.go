package web

import (
	"net/http"
	"strings"
	"time"

	"github.com/fangems/fangems/internal/web/page"
)

// An access says what a request must show.
type access int

const (
	withToken  access = iota
	withTicket        // the token, or a ticket for the batch
	probe             // nothing, but it may not come from another site's page
	public            // nothing, so that a link on another site can lead to it
)

// A handler returns the error that the client is to hear of.
type handler func(x *exchange, q *query) error

type route struct {
	pattern    string
	access     access
	parameters string // of the query, with spaces between them
	handle     handler
}

// routes is the whole API. A test holds openapi.json against it.
func (s *Server) routes() []route {
	return []route{
		{"POST /api/v1/solve", withToken, "format fields max-moves timeout remember strict name partial", s.searches.around(s.solve)},
		{"POST /api/v1/analyze", withToken, "format fields steps max-moves max-positions timeout strict name partial", s.searches.around(newAnalyses(s).serve)},
		{"POST /api/v1/frames", withToken, "moves", s.replies.around(s.frames)},
		{"GET /api/v1/memo/{key}", withToken, "", s.memoEntry},

		{"POST /api/v1/batches", withToken, "max-moves timeout remember strict name pack", s.uploads.around(s.submit)},
		{"GET /api/v1/batches", withToken, "", s.status},
		{"GET /api/v1/batches/{id}", withToken, "", s.onBatch(s.batch)},
		{"DELETE /api/v1/batches/{id}", withToken, "", s.onBatch(s.deleteBatch)},
		{"POST /api/v1/batches/{id}/cancel", withToken, "", s.onBatch(s.cancel)},
		{"POST /api/v1/batches/{id}/retry", withToken, "timeout", s.onBatch(s.retry)},
		{"GET /api/v1/batches/{id}/answers", withTicket, "format fields no-wait partial ticket", s.replies.around(s.onBatch(s.answers))},
		{"POST /api/v1/batches/{id}/ticket", withToken, "", s.onBatch(s.ticket)},
		{"GET /api/v1/batches/{id}/cases", withToken, "status sort offset limit", s.replies.around(s.onBatch(s.cases))},

		{"GET /api/v1/server", withToken, "", s.about},
		{"GET /api/v1/cluster", withToken, "", s.overview},
		{"GET /api/v1/openapi.json", withToken, "", s.openAPI},
		{"GET /metrics", withToken, "", s.exposeMetrics},
		{"GET /healthz", probe, "", s.health},
		{"GET /readyz", probe, "", s.readiness},
	}
}

func (s *Server) newMux() *http.ServeMux {
	mux := http.NewServeMux()
	methods := map[string][]string{}
	for _, r := range append(s.routes(), route{"GET /{$}", public, "", pageFile}, route{"GET /static/{file...}", public, "", pageFile}) {
		mux.Handle(r.pattern, s.serveRoute(r))
		method, path, _ := strings.Cut(r.pattern, " ")
		methods[path] = append(methods[path], method)
	}
	// The mux's own refusals are plain text, and these are JSON.
	for path, allowed := range methods {
		mux.Handle(path, s.serveRoute(route{pattern: path, handle: wrongMethod(strings.Join(allowed, ", "))}))
	}
	mux.Handle("/", s.serveRoute(route{pattern: "/", handle: noRoute}))
	return mux
}

func (s *Server) dispatch(w http.ResponseWriter, r *http.Request) {
	setSafetyHeaders(w.Header())
	s.mux.ServeHTTP(w, r)
}

// serveRoute wraps a handler in the guards, the error replies and the metrics.
func (s *Server) serveRoute(route route) http.Handler {
	parameters := strings.Fields(route.parameters)
	// Probes and links often carry parameters of their own.
	lenient := !strings.Contains(route.pattern, " /api/")
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		start := time.Now()
		x := &exchange{ResponseWriter: w, request: r, control: http.NewResponseController(w), patience: s.config.Patience}
		defer x.closeSpools()
		q := &query{}
		err := s.admit(r, route.access)
		if err == nil && !lenient {
			q, err = parseQuery(r.URL.RawQuery, parameters)
		}
		if err == nil {
			err = route.handle(x, q)
		}
		cut := false
		if err != nil {
			cut = x.fail(s.explain(x, err))
		}
		s.metrics.observe(route.pattern, x.status, time.Since(start))
		if cut {
			panic(http.ErrAbortHandler)
		}
		x.allowWrite() // net/http has yet to send the end
	})
}

func (s *Server) admit(r *http.Request, need access) error {
	if err := s.guard.checkHost(r); err != nil || need == public {
		return err
	}
	if err := s.guard.checkOrigin(r); err != nil || need == probe {
		return err
	}
	if need == withTicket && s.hasTicket(r) {
		return nil
	}
	return s.guard.checkToken(r)
}

// hasTicket asks the backend nothing for a request whose ticket is not this server's.
func (s *Server) hasTicket(r *http.Request) bool {
	allowed, ok := s.tickets.batchOf(r.URL.Query().Get("ticket"), time.Now())
	if !ok || allowed == r.PathValue("id") {
		return ok
	}
	wanted, err := s.backend.Find(r.Context(), r.PathValue("id"))
	return err == nil && wanted == allowed
}

func pageFile(x *exchange, q *query) error {
	name := x.request.PathValue("file")
	if x.request.URL.Path == "/" {
		name = page.Index
	}
	if !page.Serve(x, x.request, name) {
		return noRoute(x, q)
	}
	return nil
}

func noRoute(x *exchange, _ *query) error {
	return problemf(http.StatusNotFound, "there is nothing at %.100q; /api/v1/openapi.json lists the routes", x.request.URL.Path)
}

func wrongMethod(allowed string) handler {
	return func(x *exchange, _ *query) error {
		x.Header().Set("Allow", allowed)
		return problemf(http.StatusMethodNotAllowed, "this route takes %s, not %.20s", allowed, x.request.Method)
	}
}
