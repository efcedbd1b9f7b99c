package wire

import "github.com/fangems/fangems/engine"

// A Job is some work that one case needs, or one part of that.
type Job struct {
	Position    int64              // of the case in its batch, from 0; or the part's number
	Orientation engine.Orientation // picks the case's moves from the result
	Key         engine.Key         // jobs with equal keys share a search, unless the key is zero
	Input       []byte             // which only its handler decodes; for a search, the canonical board
}

// IsShared reports whether the memo, or another job's search, may settle the job.
func (j Job) IsShared() bool { return j.Key != engine.Key{} }

// JobFor returns the job of the case at a position.
func JobFor(position int64, form engine.Canonical) Job {
	board, _ := form.Board.AppendBinary(make([]byte, 0, 32)) // never fails
	return Job{Position: position, Orientation: form.Orientation, Key: form.Key, Input: board}
}

// EncodeJobs gives the form in which a page keeps its jobs.
func EncodeJobs(jobs []Job) []byte {
	return appendJobs(append(make([]byte, 0, 48*len(jobs)), Version), jobs)
}

// DecodeJobs reads what [EncodeJobs] wrote. The inputs point into data.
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
		data = appendString(append(data, job.Key[:]...), job.Input)
	}
	return data
}

func (d *decoder) jobs() []Job {
	jobs := make([]Job, d.count())
	for i := range jobs {
		jobs[i] = Job{Position: d.int64(), Orientation: engine.Orientation(d.below(engine.Orientations)), Key: d.key(), Input: d.bytes()}
	}
	return jobs
}
