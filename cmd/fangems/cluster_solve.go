package main

import (
	"context"
	"fmt"
	"log/slog"
	"time"

	"github.com/fangems/fangems/scheduler"
)

// A clusterRun is the flags of solve --cluster.
type clusterRun struct {
	cluster *clusterFlags
	submit  *submitFlags
	limits  *limitFlags
	input   *inputFlags
	output  *outputFlags
}

// A session is a command's connection to the cluster.
type session struct {
	*app
	cluster *scheduler.Cluster
	log     *plainLog
	started time.Time
}

func (f *clusterFlags) openSession(ctx context.Context, a *app) (s *session, err error) {
	s = &session{app: a, log: &plainLog{app: a}, started: time.Now()}
	s.cluster, err = f.openWith(ctx, slog.New(s.log))
	return s, err
}

// solveOnCluster is enqueue and then collect.
func solveOnCluster(ctx context.Context, a *app, args []string, flags clusterRun) error {
	options, err := flags.submit.options(flags.limits)
	if err != nil {
		return err
	}
	if _, err := flags.output.options(); err != nil {
		return err
	}
	in, err := flags.input.open(ctx, a, args)
	if err != nil {
		return err
	}
	defer in.close()
	s, err := flags.cluster.openSession(ctx, a)
	if err != nil {
		return err
	}
	defer s.cluster.Close()

	// An output that cannot be opened must fail before there is a batch.
	meter, aboveBar := s.startBar(in)
	defer meter.Stop()
	out, err := flags.output.open(aboveBar, in.names())
	if err != nil {
		return err
	}
	defer out.abort()
	options.Progress = func(cases, _ int64) { meter.SetNote(fmt.Sprintf("%d loaded", cases)) }
	batch, err := s.submit(ctx, in, options)
	if err != nil {
		return err
	}
	meter.SetNote("")
	suggestPack(aboveBar, batch)

	err = s.collect(ctx, batch, out, meter, false)
	if resumable(err) {
		meter.Stop()
		fmt.Fprintf(a.stderr, "fangems: the batch goes on without this command; get its answers with: fangems collect %s\n", batch.ID)
	}
	return err
}
