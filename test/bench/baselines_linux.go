package main

import (
	"context"
	"slices"
	"sync/atomic"
	"time"

	"github.com/hibiken/asynq"
	"github.com/jackc/pgx/v5"
	"golang.org/x/sync/errgroup"
)

// emptyTasks is the rate at which one asynq server drains tasks that do nothing.
// Enqueuing them is left out of the time, which favours this side.
func emptyTasks(ctx context.Context, redisAddr string, n int) (float64, error) {
	const queue, parallel = "empty", 16
	redis := asynq.RedisClientOpt{Addr: redisAddr}
	client := asynq.NewClient(redis)
	defer client.Close()
	var enqueuers errgroup.Group
	enqueuers.SetLimit(parallel)
	for range n {
		enqueuers.Go(func() error {
			_, err := client.EnqueueContext(ctx, asynq.NewTask(queue, nil), asynq.Queue(queue))
			return err
		})
	}
	if err := enqueuers.Wait(); err != nil {
		return 0, err
	}

	var ran atomic.Int64
	done := make(chan struct{})
	server := asynq.NewServer(redis, asynq.Config{Concurrency: parallel, Queues: map[string]int{queue: 1}, LogLevel: asynq.ErrorLevel})
	start := time.Now()
	if err := server.Start(asynq.HandlerFunc(func(context.Context, *asynq.Task) error {
		if ran.Add(1) == int64(n) {
			close(done)
		}
		return nil
	})); err != nil {
		return 0, err
	}
	defer server.Shutdown()
	select {
	case <-done:
		return perSecond(n, time.Since(start)), nil
	case <-ctx.Done():
		return 0, ctx.Err()
	}
}

// bareLookups is the rate at which one connection fetches every result in the
// memo by its key, 4,096 to a query, and does nothing with them.
func bareLookups(ctx context.Context, database string) (float64, error) {
	conn, err := pgx.Connect(ctx, database)
	if err != nil {
		return 0, err
	}
	defer conn.Close(ctx)
	rows, _ := conn.Query(ctx, "SELECT key FROM memo ORDER BY random()")
	keys, err := pgx.CollectRows(rows, pgx.RowTo[[16]byte])
	if err != nil {
		return 0, err
	}
	found := 0
	start := time.Now()
	for some := range slices.Chunk(keys, 4096) {
		rows, _ := conn.Query(ctx, "SELECT key, result FROM memo WHERE key = ANY ($1)", some)
		for rows.Next() {
			found++
		}
		if err := rows.Err(); err != nil {
			return 0, err
		}
	}
	return perSecond(found, time.Since(start)), nil
}
