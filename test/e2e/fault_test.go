//go:build linux

package e2e

import (
	"testing"
	"time"

	"github.com/fangems/fangems/test/kit/boardtest"
	"github.com/fangems/fangems/test/kit/rig"
	"github.com/fangems/fangems/test/kit/testserver"
)

// Each fault meets a running batch, which must recover and end with exactly the
// output of one process. The faults make their own further checks, and the soak
// holds the recoveries to their bound.
func TestFault(t *testing.T) {
	t.Parallel()
	const hold = 3 * time.Second
	for _, fault := range rig.Faults() {
		t.Run(fault.Name, func(t *testing.T) {
			t.Parallel()
			trial := &rig.Trial{
				Program: plainProgram(t), Subject: raceProgram(t), Dir: t.TempDir(),
				Redis:    testserver.NewRedis(t),
				Postgres: testserver.NewPostgres(t, testserver.PostgresOptions{DiskSize: 128 << 20}),
				Boards:   boardtest.Boards(boardtest.Level, 3000, 1), Pack: "2", Workers: 2, Jobs: 2,
			}
			t.Cleanup(func() {
				trial.Close()
				showLogs(t, trial.Processes...)
			})
			must(t, trial.Load(patient(t)))
			must(t, trial.Start(patient(t)))

			took, err := trial.Inject(patient(t), fault, hold)
			must(t, err)
			t.Log("took", took.Round(time.Millisecond))
			must(t, trial.Finish(patient(t)))
		})
	}
}
