package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/pflag"

	"github.com/fangems/fangems/test/kit/testserver"
)

// options are the flags.
type options struct {
	program, tuned, published string
	release                   string
	corpora, chart            string
	rows                      []string
	scale                     float64
	repeats, workers          int
	seed                      uint64
}

// A bench is one run of the command.
type bench struct {
	options
	dir      string // for inputs and memos
	log      io.Writer
	postgres *testserver.Postgres // once a row has needed it
	inputs   map[string]input
	report
}

// An experiment fills one or more rows of the table.
type experiment struct {
	name string
	run  func(*bench, context.Context) error
}

var experiments = []experiment{
	{"level", (*bench).levelAgainstTuned},
	{"judge", (*bench).judgeAgainstTuned},
	{"dense", (*bench).denseAgainstTuned},
	{"published", (*bench).againstPublished},
	{"release", (*bench).againstRelease},
	{"cores", (*bench).twoCores},
	{"huge", (*bench).hugeBoardOnTwoCores},
	{"busy", (*bench).hugeAmongLevels},
	{"memory", (*bench).littleMemory},
	{"memo", (*bench).coldMemo},
	{"recall", (*bench).memoAgainstRelease},
	{"costly", (*bench).rememberCostly},
	{"large", (*bench).largeMemo},
	{"analyze", (*bench).analyzeAgainstPlain},
	{"cluster", (*bench).clusterAgainstEmbedded},
	{"cluster-release", (*bench).clusterAgainstRelease},
	{"million", (*bench).million},
	{"workers", (*bench).manyWorkers},
	{"slots", (*bench).manySlots},
	{"behind", (*bench).behindAMillion},
	{"share", (*bench).behindSlowBoards},
	{"submit", (*bench).submitBehindMany},
	{"pack", (*bench).longPack},
	{"kinds", (*bench).otherKinds},
	{"split", (*bench).splitSearch},
	{"kinds-memory", (*bench).memoryOfOtherKinds},
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, os.Args[1:], os.Stdout, os.Stderr)
	stop()
	if err != nil && !errors.Is(err, pflag.ErrHelp) {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func parse(args []string) (o options, err error) {
	var names []string
	for _, e := range experiments {
		names = append(names, e.name)
	}
	flags := pflag.NewFlagSet("scripts/bench", pflag.ContinueOnError)
	flags.StringVar(&o.tuned, "tuned", "", "`PATH` of the fast peer, which reads boards on standard input")
	flags.StringVar(&o.published, "published", "", "`PATH` of the published peer, likewise")
	flags.StringVar(&o.release, "release", "", "`PATH` of an earlier build of fangems, to compare with")
	flags.StringVar(&o.program, "program", "", "`PATH` of fangems (default: build ./cmd/fangems)")
	flags.StringVar(&o.corpora, "corpora", "testdata/corpora", "`DIR` with judge2000, dense20 and modest200")
	flags.StringVar(&o.chart, "chart", "", "also draw the speeds against the peers into this SVG `FILE`")
	flags.StringSliceVar(&o.rows, "rows", names, "the experiments to run")
	flags.Float64Var(&o.scale, "scale", 1, "multiplies the number of generated boards")
	flags.IntVar(&o.repeats, "repeats", 5, "turns for each process, of which the median counts; the longest rows take fewer")
	flags.IntVar(&o.workers, "workers", 125, "how many have 8 slots each in the row slots; the row workers takes up to 32")
	flags.Uint64Var(&o.seed, "seed", 1, "for the generated boards")
	if err := flags.Parse(args); err != nil {
		return o, err
	}
	for _, row := range o.rows {
		if !slices.Contains(names, row) {
			return o, fmt.Errorf("--rows: %q is not one of %s", row, strings.Join(names, ", "))
		}
	}
	if flags.NArg() > 0 || !(o.scale > 0) || o.repeats < 1 || o.workers < 2 {
		return o, errors.New("it takes only flags, with --scale above 0, --repeats from 1 and --workers from 2: try --help")
	}
	return o, nil
}

func run(ctx context.Context, args []string, stdout, stderr io.Writer) (err error) {
	if len(args) == 4 && args[0] == fleetCommand {
		return beFleet(ctx, args[1], args[2], args[3])
	}
	b := &bench{log: stderr, inputs: map[string]input{}}
	b.options, err = parse(args)
	if err != nil {
		return err
	}
	b.dir, err = os.MkdirTemp("", "fangems-bench")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, b.close()) }()
	if b.program == "" {
		b.program = filepath.Join(b.dir, "fangems")
		if output, err := exec.CommandContext(ctx, "go", "build", "-o", b.program, "./cmd/fangems").CombinedOutput(); err != nil {
			return fmt.Errorf("build fangems, which needs the project's top folder or --program: %w\n%s", err, output)
		}
	}

	// One row's failure does not waste the others' minutes.
	var failures []error
	for _, e := range experiments {
		if !slices.Contains(b.rows, e.name) || ctx.Err() != nil {
			continue
		}
		start := time.Now()
		err := e.run(b, ctx)
		switch {
		case errors.Is(err, errSkipped), errors.Is(err, testserver.ErrNotInstalled):
			b.note("Skipped %s: %v.", e.name, err)
		case err != nil:
			b.note("Failed: %s.", e.name)
			failures = append(failures, fmt.Errorf("%s: %w", e.name, err))
		}
		fmt.Fprintf(b.log, "%s took %v\n", e.name, time.Since(start).Round(100*time.Millisecond))
	}
	b.print(stdout, b.setting())
	b.printMisses(b.log)
	if b.chart != "" {
		failures = append(failures, os.WriteFile(b.chart, b.draw(processor()), 0o644))
	}
	return errors.Join(append(failures, ctx.Err())...)
}

func (b *bench) close() (err error) {
	if b.postgres != nil {
		err = b.postgres.Close()
	}
	return errors.Join(err, os.RemoveAll(b.dir))
}

// errSkipped is wrapped by the error of an experiment that cannot run here.
var errSkipped = errors.New("it needs")
