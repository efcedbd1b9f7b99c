//go:build linux

// Command fangems-soak throws faults at random at clusters that are working on
// large batches, and compares their output byte for byte with that of one
// process. It starts private servers. Run it with scripts/soak.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/fangems/fangems/test/kit/rig"
)

type options struct {
	program  string
	faults   int
	seed     uint64
	clusters int
	only     string
}

func main() {
	var o options
	flag.StringVar(&o.program, "program", "fangems", "the `path` of the program to soak")
	flag.IntVar(&o.faults, "faults", 1000, "how many faults to throw")
	flag.Uint64Var(&o.seed, "seed", 1, "picks the boards, the order of the faults and their lengths")
	flag.IntVar(&o.clusters, "clusters", 8, "separate clusters that share out the faults; too many starve each other of CPU")
	flag.StringVar(&o.only, "only", "", "throw only the faults with this `text` in their names")
	flag.Parse()

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := soak(ctx, o, os.Stdout, os.Stderr)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "fangems-soak:", err)
		os.Exit(1)
	}
}

func soak(ctx context.Context, o options, stdout, stderr io.Writer) (err error) {
	var kinds []rig.Fault
	for _, fault := range rig.Faults() {
		if strings.Contains(fault.Name, o.only) {
			kinds = append(kinds, fault)
		}
	}
	if len(kinds) == 0 || o.faults < 1 || o.clusters < 1 {
		return errors.New("-faults and -clusters must be at least 1, and -only must match a fault")
	}
	start := time.Now()
	results := newReport(stderr, o.faults)
	var clusters []*cluster
	for i, plan := range deal(kinds, o) {
		clusters = append(clusters, &cluster{number: i, options: o, plan: plan, results: results})
	}
	defer func() {
		failed := err != nil && ctx.Err() == nil
		for _, c := range clusters {
			err = errors.Join(err, c.close(failed, stderr))
		}
	}()
	// Loading and finishing take every core, so no recovery is timed meanwhile.
	for _, phase := range []phase{(*cluster).load, (*cluster).throw, (*cluster).finish} {
		if err := phase.run(ctx, clusters); err != nil {
			return err
		}
	}
	results.write(stdout, kinds, o.seed, time.Since(start))
	return results.verdict()
}

// A phase is what every cluster does before any goes on.
type phase func(*cluster, context.Context) error

func (p phase) run(ctx context.Context, clusters []*cluster) error {
	group, ctx := errgroup.WithContext(ctx)
	for _, c := range clusters {
		group.Go(func() error {
			if err := p(c, ctx); err != nil {
				return fmt.Errorf("cluster %d: %w", c.number, err)
			}
			return nil
		})
	}
	return group.Wait()
}

// A plannedFault is a fault with how long it lasts, and the calm before it.
type plannedFault struct {
	fault      rig.Fault
	calm, hold time.Duration
}

// deal shuffles the faults like packs of cards, so that every kind comes about
// equally often, and gives each cluster a hand.
func deal(kinds []rig.Fault, o options) [][]plannedFault {
	// Outages fall on both sides of the workers' timeouts and of their lease.
	const longestCalm, longestHold = time.Second, 10 * time.Second
	rng := rand.New(rand.NewPCG(o.seed, 0))
	hands := make([][]plannedFault, min(o.clusters, o.faults))
	var pack []int
	for i := range o.faults {
		if len(pack) == 0 {
			pack = rng.Perm(len(kinds))
		}
		hands[i%len(hands)] = append(hands[i%len(hands)], plannedFault{
			fault: kinds[pack[0]],
			calm:  time.Duration(rng.Int64N(int64(longestCalm))),
			hold:  time.Duration(rng.Int64N(int64(longestHold))),
		})
		pack = pack[1:]
	}
	return hands
}
