package web

import (
	"context"
	"net/http"
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/fangems/fangems/corpus"
)

type metrics struct {
	requests                   *prometheus.HistogramVec
	answers                    *prometheus.CounterVec
	workers, depth, oldestWait prometheus.Gauge
	up                         prometheus.Gauge
	handler                    http.Handler
}

func newMetrics(s *Server) *metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	with := promauto.With(registry)
	gauge := func(name, help string) prometheus.Gauge {
		return with.NewGauge(prometheus.GaugeOpts{Name: name, Help: help})
	}
	with.NewGaugeFunc(prometheus.GaugeOpts{Name: "fangems_solve_requests_searching", Help: "Requests to /solve and /analyze that are under way."},
		func() float64 { return float64(len(s.searches.admitted)) })
	with.NewGaugeFunc(prometheus.GaugeOpts{Name: "fangems_replies_under_way", Help: "Downloads, pages of cases and replays that are under way."},
		func() float64 { return float64(len(s.replies.admitted)) })
	return &metrics{
		requests: with.NewHistogramVec(prometheus.HistogramOpts{
			Name: "fangems_http_request_seconds", Help: "The time to the end of each reply.", Buckets: prometheus.ExponentialBuckets(1e-4, 10, 7),
		}, []string{"route", "code"}),
		answers:    with.NewCounterVec(prometheus.CounterOpts{Name: "fangems_solve_answers_total", Help: "The answers of /solve."}, []string{"status", "source"}),
		workers:    gauge("fangems_workers", "Live workers."),
		depth:      gauge("fangems_queue_depth", "Tasks that wait for a worker."),
		oldestWait: gauge("fangems_queue_oldest_wait_seconds", "How long the oldest of them has waited."),
		up:         gauge("fangems_backend_up", "1 if this scrape could measure the workers and the queue."),
		handler:    promhttp.HandlerFor(registry, promhttp.HandlerOpts{}),
	}
}

func (m *metrics) observe(route string, status int, took time.Duration) {
	m.requests.WithLabelValues(route, strconv.Itoa(max(status, http.StatusOK))).Observe(took.Seconds())
}

func (m *metrics) answered(a corpus.Answer) {
	m.answers.WithLabelValues(string(a.Status), string(a.Source)).Inc()
}

func (s *Server) exposeMetrics(x *exchange, _ *query) error {
	ctx, cancel := context.WithTimeout(x.request.Context(), probeTimeout)
	defer cancel()
	if status, err := s.backend.Status(ctx); err != nil || status.Queue == nil {
		s.metrics.up.Set(0)
	} else {
		s.metrics.up.Set(1)
		s.metrics.workers.Set(float64(len(status.Workers)))
		s.metrics.depth.Set(float64(status.Queue.Depth))
		s.metrics.oldestWait.Set(status.Queue.OldestWaitSeconds)
	}
	s.metrics.handler.ServeHTTP(x, x.request)
	return nil
}
