//go:build linux

package e2e

import (
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/fangems/fangems/scheduler"
	"github.com/fangems/fangems/test/kit/testserver"
)

func administer(t *testing.T, server *testserver.Redis, password string) *redis.Client {
	client := redis.NewClient(&redis.Options{Addr: server.Addr(), Password: password})
	t.Cleanup(func() { client.Close() })
	return client
}

// listed returns what status says of a worker.
func (c *cluster) listed(n node) scheduler.Worker {
	c.t.Helper()
	workers := c.status().Workers
	if i := slices.IndexFunc(workers, func(w scheduler.Worker) bool { return w.PID == n.PID() }); i >= 0 {
		return workers[i]
	}
	return scheduler.Worker{}
}

func (n node) untilUnready(reason string) {
	n.t.Helper()
	until(n.t, "/readyz says "+reason, func() bool {
		status, body := get(n.t, n.url+"/readyz")
		return status == 503 && strings.Contains(body, reason)
	})
}

func TestARedisThatCannotCarryTasksIsRefusedWithTheCause(t *testing.T) {
	t.Parallel()
	c, in := newCluster(t), writeBoards(t, levels(1, 1)...)
	master := testserver.NewRedis(t)
	sentinel := testserver.NewSentinel(t, "sentinel monitor main 127.0.0.1 "+master.Port()+" 1")
	without := func(right string) string {
		return "redis://u:" + secret + "@" + testserver.NewRedis(t, "--user", "u", "on", ">"+secret, "~*", "+@all", right).Addr()
	}
	clusterNode := testserver.NewRedis(t, "--cluster-enabled", "yes", "--cluster-port", port(freeAddr(t)))
	for _, test := range []struct{ name, url, says string }{
		{"Sentinel", sentinel.URL(), "redis-sentinel://"},
		{"unknown master", "redis-sentinel://" + sentinel.Addr() + "?master=other", "no master of that name"},
		{"replica", testserver.NewRedis(t, "--replicaof", "127.0.0.1", master.Port()).URL(), "it is a replica"},
		{"Cluster node", clusterNode.URL(), "Redis Cluster"},
		{"Cluster node's second database", "redis://" + clusterNode.Addr() + "/1", "Redis Cluster"},
		{"no scripts", without("-@scripting"), "lacks a right"},
		{"no cached scripts", without("-evalsha"), "lacks a right"},
		{"no lists", without("-@list"), "lacks a right"},
	} {
		t.Run(test.name, func(t *testing.T) {
			program := c.program.With("FANGEMS_REDIS=" + test.url)
			for _, args := range [][]string{{"worker"}, {"enqueue", in}, {"serve", "--cluster", "--listen", "127.0.0.1:0"}} {
				p := start(t, program, args...)
				exits(t, p, 1, "cannot use Redis at", test.says)
				keepsSecret(t, secret, p)
			}
		})
	}
	equal(t, "batches", len(c.status().Batches), 0)
}

func TestADispatcherWhoseRedisTurnsReplicaStepsAside(t *testing.T) {
	t.Parallel()
	old, promoted := testserver.NewRedis(t), testserver.NewRedis(t)
	c := newClusterOn(t, old.URL(), testserver.NewDatabase(t))
	first, _ := c.pacedWorker()
	first.untilMetric("fangems_dispatching", 1)
	in := writeBoards(t, levels(2500, 1)...) // more than the queue holds
	id := c.enqueue(in)

	must(t, administer(t, old, "").ReplicaOf(t.Context(), "127.0.0.1", promoted.Port()).Err())
	first.untilUnready("Redis")
	first.untilMetric("fangems_dispatching", 0)
	contains(t, c.run("status"), "gets no tasks", "it is a replica")
	c.worker("--redis", promoted.URL())
	sameLines(t, c.run("collect", id), c.reference(in))
}

func TestAWorkerIsNotReadyWhilePostgresIsReadOnly(t *testing.T) {
	t.Parallel()
	postgres := testserver.NewPostgres(t, testserver.PostgresOptions{})
	c := newClusterOn(t, testserver.NewRedis(t).URL(), postgres.URL())
	w := c.worker()
	w.untilMetric("fangems_dispatching", 1)

	must(t, postgres.SetReadOnly(t.Context(), true))
	w.untilUnready("read-only")
	w.untilMetric("fangems_dispatching", 0)
	contains(t, c.run("status"), "read-only")

	must(t, postgres.SetReadOnly(t.Context(), false))
	untilStatus(t, w.url+"/readyz", 200)
	w.untilMetric("fangems_dispatching", 1)
}

func TestADifferentRedisIsReported(t *testing.T) {
	t.Parallel()
	const different = "different Redis"
	server := testserver.NewRedis(t)
	c := newClusterOn(t, server.URL(), testserver.NewDatabase(t))
	dispatcher := c.worker()
	dispatcher.untilMetric("fangems_dispatching", 1)
	alias := c.worker("--redis", c.link(c.redis).URL)
	in := writeBoards(t, levels(1, 1)...)

	strays := map[string]node{}
	for _, url := range []string{testserver.NewRedis(t).URL(), "redis://" + server.Addr() + "/1"} {
		strays[url] = c.worker("--redis", url)
	}
	must(t, c.redisClient().FlushAll(t.Context()).Err())
	for url, stray := range strays {
		says(t, stray.Process, different)
		stray.untilUnready(different)
		until(t, "status tells of the worker", func() bool { return strings.Contains(c.listed(stray).Trouble, different) })
		equal(t, "its Redis", "redis://"+c.listed(stray).Redis, url)
		stray.Kill()

		sameLines(t, c.run("solve", "--cluster", "--redis", url, in), c.reference(in))
	}
	equal(t, "another address of the same server is reported", strings.Contains(alias.Stderr.String(), different), false)
}

func TestABatchSurvivesASentinelFailover(t *testing.T) {
	t.Parallel()
	settings := []string{"--requirepass", secret, "--masterauth", secret, "--repl-diskless-sync-delay", "0"}
	master := testserver.NewRedis(t, settings...)
	replica := testserver.NewRedis(t, append(settings, "--replicaof", "127.0.0.1", master.Port())...)
	until(t, "the replica is in step", func() bool { return strings.Contains(replica.Log(), "Finished with success") })
	sentinel := testserver.NewSentinel(t, "requirepass "+secret,
		"sentinel monitor main 127.0.0.1 "+master.Port()+" 1", "sentinel auth-pass main "+secret,
		"sentinel down-after-milliseconds main 3000", "sentinel failover-timeout main 10000")
	until(t, "the Sentinel knows the replica", func() bool { return strings.Contains(sentinel.Log(), "+slave") })
	down := testserver.NewRedis(t)
	down.Stop()
	url := "redis-sentinel://:" + secret + "@" + down.Addr() + "," + sentinel.Addr() + "/2?master=main"
	c := newClusterOn(t, url, testserver.NewDatabase(t))

	in := writeBoards(t, levels(2500, 1)...)
	w := c.stalledWorker(url, c.postgres)
	id := c.enqueue(in)
	w.untilMetric("fangems_searching", 2)
	master.Crash()
	says(t, w.Process, "Redis is unavailable")
	w.Stdin.Close()
	sameLines(t, c.run("collect", id), c.reference(in))
	contains(t, sentinel.Log(), "+switch-master")
	untilStatus(t, w.url+"/readyz", 200)
	keepsSecret(t, secret, w.Process)
}

// The rights include no channel.
func TestTheDocumentedRightsSufficeAndNoConnectionLeaks(t *testing.T) {
	t.Parallel()
	rule := regexp.MustCompile(`ACL SETUSER .*`).FindString(readFile(t, "../../docs/redis.md"))
	server := testserver.NewRedis(t)
	admin := administer(t, server, "")
	must(t, admin.ACLSetUser(t.Context(), "fangems", strings.Fields(rule)[3:]...).Err())
	c := newClusterOn(t, "redis://fangems:PASSWORD@"+server.Addr()+"/1", testserver.NewDatabase(t))
	w := c.worker("--log-level", "debug")
	in := writeBoards(t, levels(100, 1)...)
	sameLines(t, c.run("solve", "--cluster", in), c.reference(in))
	equal(t, "the queue's error", c.status().QueueError, "")

	// asynq asks for its channel every 5 s, and would leave a connection each time.
	until(t, "asynq has asked twice", func() bool { return strings.Count(w.Stderr.String(), "cannot subscribe") >= 2 })
	if clients := admin.ClientList(t.Context()).Val(); strings.Contains(clients, "cmd=subscribe") {
		t.Errorf("a connection has asked for a channel:\n%s", clients)
	}
	refusals, err := admin.ACLLog(t.Context(), 10).Result()
	must(t, err)
	for _, refusal := range refusals {
		t.Errorf("Redis refused the %s %s", refusal.Reason, refusal.Object)
	}
}

func TestAShortReadTimeoutCausesNoOutage(t *testing.T) {
	t.Parallel()
	c := newClusterOn(t, testserver.NewRedis(t).URL()+"?read_timeout=1s", testserver.NewDatabase(t))
	w := c.worker()
	time.Sleep(3 * time.Second) // An idle worker must not wait in Redis for longer than the timeout.
	in := writeBoards(t, levels(100, 1)...)
	sameLines(t, c.run("solve", "--cluster", in), c.reference(in))
	equal(t, "outages", strings.Count(w.Stderr.String(), "Redis is unavailable"), 0)
}
