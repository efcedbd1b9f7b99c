package wire

import (
	"encoding/binary"
	"hash/crc32"
	"math/rand/v2"
	"strconv"
	"time"

	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/internal/solve"
)

// A Job is a search that one case needs.
type Job struct {
	Position    int64              // of the case in its batch, from 0
	Orientation engine.Orientation // picks the case's moves from the result
	Key         engine.Key
	Board       []byte // the canonical board in binary form, which only a worker decodes
}

// Keys lists the jobs' keys.
func Keys(jobs []Job) []engine.Key {
	keys := make([]engine.Key, len(jobs))
	for i := range jobs {
		keys[i] = jobs[i].Key
	}
	return keys
}

// A Caution says how a worker must run a task that may have killed another.
type Caution uint8

// The cautions.
const (
	Trusted Caution = iota
	Suspect         // the worker signs for it in Postgres first
	Alone           // and runs nothing beside its only job
)

// A TaskID is random and positive, so any process can make one.
type TaskID int64

// NewTaskID returns a fresh ID.
func NewTaskID() TaskID { return TaskID(rand.Int64() | 1) }

// ParseTaskID reads what [TaskID.String] wrote, and returns 0 for anything else.
func ParseTaskID(s string) TaskID {
	n, err := strconv.ParseInt(s, 10, 64)
	if id := TaskID(n); err == nil && id > 0 && id.String() == s {
		return id
	}
	return 0
}

func (id TaskID) String() string { return strconv.FormatInt(int64(id), 10) }

// A Task carries jobs of one batch.
type Task struct {
	ID      TaskID
	Limits  solve.Limits
	Caution Caution
	Jobs    []Job
}

// With returns a new task that is like t but for its jobs.
func (t Task) With(jobs []Job) Task {
	t.ID, t.Jobs = NewTaskID(), jobs
	return t
}

// Encode ends with a checksum, since a damaged key or position would file a
// right result under the wrong board.
func (t Task) Encode() []byte {
	data := append(make([]byte, 0, 32+48*len(t.Jobs)), Version)
	data = appendNumber(data, t.ID)
	data = appendNumber(data, t.Limits.MaxMoves)
	data = appendNumber(data, t.Limits.Timeout)
	data = appendJobs(append(data, byte(t.Caution)), t.Jobs)
	return binary.BigEndian.AppendUint32(data, crc32.ChecksumIEEE(data))
}

// DecodeTask reads what [Task.Encode] wrote. The jobs' boards point into data.
func DecodeTask(data []byte) (Task, error) {
	end := len(data) - crc32.Size
	if end < 1 || crc32.ChecksumIEEE(data[:end]) != binary.BigEndian.Uint32(data[end:]) {
		return Task{}, ErrDamaged
	}
	d := decoder{data: data[:end]}
	d.version()
	t := Task{
		ID:      TaskID(d.int64()),
		Limits:  solve.Limits{MaxMoves: d.int(), Timeout: time.Duration(d.int64())},
		Caution: Caution(d.below(int(Alone) + 1)),
		Jobs:    d.jobs(),
	}
	if len(t.Jobs) == 0 {
		d.fail(ErrDamaged)
	}
	return t, d.finish()
}

// EncodeJobs gives the form in which a page keeps its jobs.
func EncodeJobs(jobs []Job) []byte {
	return appendJobs(append(make([]byte, 0, 48*len(jobs)), Version), jobs)
}

// DecodeJobs reads what [EncodeJobs] wrote. The boards point into data.
func DecodeJobs(data []byte) ([]Job, error) {
	d := decoder{data: data}
	d.version()
	jobs := d.jobs()
	return jobs, d.finish()
}

func appendJobs(data []byte, jobs []Job) []byte {
	data = appendNumber(data, len(jobs))
	for _, job := range jobs {
		data = append(appendNumber(data, job.Position), byte(job.Orientation))
		data = appendString(append(data, job.Key[:]...), job.Board)
	}
	return data
}

func (d *decoder) jobs() []Job {
	jobs := make([]Job, d.count())
	for i := range jobs {
		jobs[i] = Job{Position: d.int64(), Orientation: engine.Orientation(d.below(engine.Orientations)), Key: d.key(), Board: d.bytes()}
	}
	return jobs
}
