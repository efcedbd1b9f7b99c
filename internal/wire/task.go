package wire

import (
	"encoding/binary"
	"hash/crc32"
	"math/rand/v2"
	"time"

	"github.com/fangems/fangems/internal/solve"
)

// TaskVersion is the only format of tasks that this program reads. Tasks are
// made from pages, so a migration replaces those of an older format.
const TaskVersion = 2

// A Kind names the handler that a task's jobs need.
type Kind string

// The kinds that a batch starts with. Their handlers may make tasks of others.
const (
	Solve    Kind = "solve"
	Analyze  Kind = "analyze"
	Generate Kind = "generate"
)

// A TaskID is random and positive, so any process can make one.
type TaskID int64

// A Task carries jobs of one batch.
type Task struct {
	ID     TaskID
	Batch  int64
	Kind   Kind
	Limits solve.Limits
	Alone  bool // its only job may have killed workers, so nothing runs beside it
	Parts  bool // its jobs answer no case: their results are kept for a job that joins them
	Jobs   []Job
}

// With returns a new task that is like t but for its jobs.
func (t Task) With(jobs []Job) Task {
	t.ID = TaskID(rand.Int64() | 1)
	t.Jobs = jobs
	return t
}

// Encode ends with a checksum, since a damaged position would file a right
// answer under the wrong case.
func (t Task) Encode() []byte {
	data := append(make([]byte, 0, 40+48*len(t.Jobs)), TaskVersion)
	data = appendNumber(data, t.ID)
	data = appendNumber(data, t.Batch)
	data = appendString(data, string(t.Kind))
	data = appendNumber(data, t.Limits.MaxMoves)
	data = appendNumber(data, t.Limits.Timeout)
	data = appendFlag(data, t.Alone)
	data = appendFlag(data, t.Parts)
	data = appendJobs(data, t.Jobs)
	return binary.BigEndian.AppendUint32(data, crc32.ChecksumIEEE(data))
}

// DecodeTask reads what [Task.Encode] wrote for the task of that ID. The jobs'
// inputs point into data. Damage never passes for [ErrTooNew].
func DecodeTask(id TaskID, data []byte) (Task, error) {
	end := len(data) - crc32.Size
	if end < 1 || crc32.ChecksumIEEE(data[:end]) != binary.BigEndian.Uint32(data[end:]) {
		return Task{}, ErrDamaged
	}
	d := decoder{data: data[:end]}
	d.expectVersion(TaskVersion)
	t := Task{
		ID:     TaskID(d.int64()),
		Batch:  d.int64(),
		Kind:   Kind(d.string()),
		Limits: solve.Limits{MaxMoves: d.int(), Timeout: time.Duration(d.int64())},
		Alone:  d.flag(),
		Parts:  d.flag(),
		Jobs:   d.jobs(),
	}
	if t.ID != id || len(t.Jobs) == 0 {
		d.fail(ErrDamaged)
	}
	return t, d.finish()
}
