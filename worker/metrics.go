package worker

import (
	"context"
	"sync/atomic"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"

	"github.com/fangems/fangems/scheduler"
)

// The kinds of failure.
const (
	failedToSearch = "search"
	failedToDecode = "decode"
)

type metrics struct {
	registry   *prometheus.Registry
	searchTime prometheus.Histogram
	failures   *prometheus.CounterVec

	searching, searched, states, dispatching atomic.Int64
	dispatched                               scheduler.DispatchCounts
}

func newMetrics(w *worker) *metrics {
	m := &metrics{
		registry: prometheus.NewRegistry(),
		searchTime: prometheus.NewHistogram(prometheus.HistogramOpts{
			Name: "fangems_search_seconds", Help: "The time that each search took.", Buckets: prometheus.ExponentialBuckets(1e-5, 4, 13),
		}),
		failures: prometheus.NewCounterVec(prometheus.CounterOpts{
			Name: "fangems_failures_total", Help: "Searches that gave up, and tasks that could not be decoded.",
		}, []string{"kind"}),
	}
	m.failures.WithLabelValues(failedToSearch)
	m.failures.WithLabelValues(failedToDecode)
	counter := func(name, help string, n *atomic.Int64) prometheus.Collector {
		return prometheus.NewCounterFunc(prometheus.CounterOpts{Name: name, Help: help}, func() float64 { return float64(n.Load()) })
	}
	gauge := func(name, help string, n *atomic.Int64) prometheus.Collector {
		return prometheus.NewGaugeFunc(prometheus.GaugeOpts{Name: name, Help: help}, func() float64 { return float64(n.Load()) })
	}
	m.registry.MustRegister(m.searchTime, m.failures, clusterCollector{w},
		counter("fangems_searches_total", "Searches that this worker has finished or given up.", &m.searched),
		counter("fangems_states_total", "States that its searches have stored.", &m.states),
		counter("fangems_lost_tasks_total", "Lost tasks that it has replaced as the dispatcher.", &m.dispatched.Lost),
		counter("fangems_exhausted_jobs_total", "Jobs out of attempts that it has given up as the dispatcher.", &m.dispatched.GaveUp),
		gauge("fangems_searching", "Searches under way.", &m.searching),
		gauge("fangems_dispatching", "1 while this worker is the dispatcher.", &m.dispatching),
		collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}),
	)
	return m
}

// A clusterCollector reads the whole cluster's figures at each scrape, and
// leaves them out while Postgres is down. As they come and go, it describes none.
type clusterCollector struct{ *worker }

func (clusterCollector) Describe(chan<- *prometheus.Desc) {}

func (c clusterCollector) Collect(out chan<- prometheus.Metric) {
	ctx, cancel := context.WithTimeout(c.searching, probeTimeout)
	defer cancel()
	gauge := func(name, help string, value float64) {
		out <- prometheus.MustNewConstMetric(prometheus.NewDesc(name, help, nil, nil), prometheus.GaugeValue, value)
	}
	if queue, err := c.Backlog(ctx); err == nil {
		gauge("fangems_queue_depth", "Tasks that are on offer.", float64(queue.Depth))
		gauge("fangems_queue_oldest_wait_seconds", "How long the oldest of them has waited.", queue.OldestWaitSeconds)
	}
	var pending, hits, gaveUp float64
	err := c.DB.Scan(ctx, `
		SELECT coalesce(sum(total - finished) FILTER (WHERE ended_at IS NULL), 0), coalesce(sum(memo_hits), 0), coalesce(sum(gave_up), 0)
		FROM batches`, nil, &pending, &hits, &gaveUp)
	if err == nil {
		gauge("fangems_pending_cases", "Unfinished cases of running batches.", pending)
		gauge("fangems_memo_hits", "Cases that the memo answered, in all stored batches.", hits)
		gauge("fangems_gave_up_cases", "Cases that were given up, in all stored batches.", gaveUp)
	}
}
