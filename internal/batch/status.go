package batch

import (
	"errors"
	"time"
)

// These say why nobody is searching a batch's cases.
var (
	ErrNoWorkers      = errors.New("no worker is running: start one with `fangems worker`")
	ErrWorkersStalled = errors.New("the workers cannot write to Postgres: their logs say why")
)

// A Status describes a store, and whoever works for it.
type Status struct {
	Batches    []Batch  `json:"batches"`
	Workers    []Worker `json:"workers"`
	Queue      *Queue   `json:"queue,omitempty"`       // nil if it cannot be measured
	QueueError string   `json:"queue_error,omitempty"` // why not
	Bytes      Bytes    `json:"bytes"`
	Warnings   []string `json:"warnings,omitempty"` // of what holds up the work
}

// A Worker is a worker process, as of its last heartbeat.
type Worker struct {
	ID          string    `json:"id"`
	Host        string    `json:"host"`
	PID         int       `json:"pid"`
	Version     string    `json:"version"`
	Kernel      string    `json:"kernel"`
	Jobs        int       `json:"jobs"`            // searches that it can run at once
	Memory      int64     `json:"memory,omitzero"` // in bytes, for them all
	Searching   int       `json:"searching"`       // searches that it is running
	Searched    int64     `json:"searched"`        // since it started
	Dispatching bool      `json:"dispatching"`
	Started     time.Time `json:"started"`
	Redis       string    `json:"redis,omitempty"`   // its server and database
	Trouble     string    `json:"trouble,omitempty"` // why it gets no tasks
}

// A Queue describes what waits for a worker. On a cluster that is the tasks on
// offer, which are only the next of the work to do.
type Queue struct {
	Depth             int     `json:"depth"`
	OldestWaitSeconds float64 `json:"oldest_wait_seconds"`
}

// Bytes is the space that is used on disk.
type Bytes struct {
	Total   int64 `json:"total"`
	Memo    int64 `json:"memo"`
	Batches int64 `json:"batches"`
}
