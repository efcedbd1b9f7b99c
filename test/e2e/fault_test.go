//go:build linux

package e2e

import (
	"strconv"
	"testing"
	"time"

	"github.com/fangems/fangems/test/kit/boardtest"
	"github.com/fangems/fangems/test/kit/rig"
	"github.com/fangems/fangems/test/kit/testserver"
)

// Each fault meets a running batch, which must recover and end with exactly the
// output of one process. The faults make their own further checks, and the soak
// holds the recoveries to their bound. A few share each cluster, to save its start.
func TestFault(t *testing.T) {
	t.Parallel()
	const clusters = 9
	hands := make([][]rig.Fault, clusters)
	for i, fault := range rig.Faults() {
		hands[i%clusters] = append(hands[i%clusters], fault)
	}
	for i, hand := range hands {
		t.Run(strconv.Itoa(i), func(t *testing.T) {
			t.Parallel()
			throw(t, hand, i == 0)
		})
	}
}

func throw(t *testing.T, faults []rig.Fault, withOtherWork bool) {
	const hold = 3 * time.Second
	const boards = 2400 // over twice as many as the links let through during the longest hand of faults
	trial := &rig.Trial{
		Program: plainProgram(t), Subject: raceProgram(t), Dir: t.TempDir(),
		Redis:    testserver.NewRedis(t),
		Postgres: testserver.NewPostgres(t, testserver.PostgresOptions{DiskSize: 128 << 20}),
		Boards:   boardtest.Boards(boardtest.Level, boards, 1), Pack: "2", Workers: 2, Jobs: 2,
	}
	t.Cleanup(func() {
		trial.Close()
		showLogs(t, trial.Processes...)
	})
	must(t, trial.Load(patient(t)))
	must(t, trial.Start(patient(t)))
	if withOtherWork {
		must(t, trial.StartOtherWork(patient(t), 1))
	}
	for _, fault := range faults {
		took, err := trial.Inject(patient(t), fault, hold)
		must(t, err)
		t.Log(fault.Name, "took", took.Round(time.Millisecond))
	}
	must(t, trial.Finish(patient(t)))
	if withOtherWork {
		_, err := trial.FinishOtherWork(patient(t))
		must(t, err)
	}
}
