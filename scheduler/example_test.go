package scheduler_test

import (
	"context"
	"fmt"
	"io"
	"log"
	"log/slog"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/scheduler"
	"github.com/fangems/fangems/store/postgres"
	"github.com/fangems/fangems/test/kit/testserver"
	"github.com/fangems/fangems/worker"
)

const twoBoards = `2
3 8
########
#1 2 21#
########

3 6
######
#1@ 1#
######
`

// This submits two boards to the cluster that FANGEMS_REDIS and FANGEMS_POSTGRES
// name, or to that of docker-compose.yml, and prints "1 solved L" and "2 unsolvable".
func Example() {
	ctx, stop := context.WithCancel(context.Background())
	redisURL, postgresURL := os.Getenv("FANGEMS_REDIS"), os.Getenv("FANGEMS_POSTGRES")
	if _, err := postgres.Migrate(ctx, postgresURL); err != nil {
		log.Panic(err)
	}

	// Workers usually run elsewhere, as `fangems worker`.
	var working sync.WaitGroup
	defer working.Wait()
	defer stop()
	working.Go(func() {
		config := worker.Config{Redis: redisURL, Postgres: postgresURL, Logger: slog.New(slog.DiscardHandler)}
		if err := worker.Run(ctx, config); err != nil {
			log.Panic(err)
		}
	})

	cluster, err := scheduler.Open(ctx, scheduler.Config{Redis: redisURL, Postgres: postgresURL})
	if err != nil {
		log.Panic(err)
	}
	defer cluster.Close()

	cases := corpus.NewReader(strings.NewReader(twoBoards), corpus.ReadOptions{Name: "two.in"})
	batch, err := cluster.Submit(ctx, cases, scheduler.SubmitOptions{MaxMoves: 18})
	if err != nil {
		log.Panic(err)
	}
	for answer, err := range cluster.Collect(ctx, batch.ID, scheduler.CollectOptions{}) {
		if err != nil {
			log.Panic(err)
		}
		fmt.Println(answer.Number, answer.Status, answer.Moves)
	}
}

// The example needs servers, so it is run from here and not for an Output comment.
func TestExample(t *testing.T) {
	t.Setenv("FANGEMS_REDIS", testserver.NewRedis(t).URL())
	t.Setenv("FANGEMS_POSTGRES", testserver.NewDatabase(t))
	printed, stdout, err := os.Pipe()
	check(t, err)
	defer printed.Close()

	os.Stdout, stdout = stdout, os.Stdout
	Example()
	os.Stdout, stdout = stdout, os.Stdout
	check(t, stdout.Close())
	if got, err := io.ReadAll(printed); err != nil || string(got) != "1 solved L\n2 unsolvable \n" {
		t.Errorf("it printed %q: %v", got, err)
	}
}
