//go:build linux

package e2e

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/hibiken/asynq"
	"github.com/jackc/pgx/v5"
	"github.com/redis/go-redis/v9"

	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/scheduler"
	"github.com/fangems/fangems/test/kit/boardtest"
	"github.com/fangems/fangems/test/kit/rig"
	"github.com/fangems/fangems/test/kit/testserver"
)

// A cluster is a migrated installation with no worker yet.
type cluster struct {
	t               *testing.T
	program         rig.Program
	redis, postgres string
}

func newCluster(t *testing.T) *cluster {
	t.Helper()
	return newClusterOn(t, testserver.NewRedis(t).URL(), testserver.NewDatabase(t))
}

func newClusterOn(t *testing.T, redis, postgres string) *cluster {
	t.Helper()
	c := &cluster{t: t, program: plainProgram(t).Using(redis, postgres), redis: redis, postgres: postgres}
	c.run("migrate")
	return c
}

func (c *cluster) run(args ...string) string {
	c.t.Helper()
	return output(c.t, c.program, args...)
}

func (c *cluster) start(args ...string) *rig.Process {
	c.t.Helper()
	return start(c.t, c.program, args...)
}

func (c *cluster) enqueue(args ...string) string {
	c.t.Helper()
	id, err := c.program.Enqueue(patient(c.t), args...)
	must(c.t, err)
	return id
}

func (c *cluster) batch(id string) scheduler.Batch {
	c.t.Helper()
	b, err := c.program.Batch(patient(c.t), id)
	must(c.t, err)
	return b
}

func (c *cluster) status() scheduler.Status {
	c.t.Helper()
	s, err := c.program.Status(patient(c.t))
	must(c.t, err)
	return s
}

// link opens a link to one of the cluster's servers.
func (c *cluster) link(url string) *rig.Link {
	c.t.Helper()
	l, err := rig.NewLink(url)
	must(c.t, err)
	c.t.Cleanup(l.Cut)
	return l
}

// number returns the result of a query.
func (c *cluster) number(sql string) int { return queryValue[int](c, sql) }

func queryValue[T any](c *cluster, sql string) (value T) {
	c.t.Helper()
	conn, err := pgx.Connect(c.t.Context(), c.postgres)
	must(c.t, err)
	defer conn.Close(c.t.Context())
	must(c.t, conn.QueryRow(c.t.Context(), sql).Scan(&value))
	return value
}

func (c *cluster) queueName() string {
	return queryValue[string](c, "SELECT 'fangems-' || installation_id()")
}

func (c *cluster) redisClient() *redis.Client {
	options, err := redis.ParseURL(c.redis)
	must(c.t, err)
	client := redis.NewClient(options)
	c.t.Cleanup(func() { client.Close() })
	return client
}

// pendingTasks asks asynq itself.
func (c *cluster) pendingTasks() []*asynq.TaskInfo {
	c.t.Helper()
	tasks, err := rig.PendingMessages(c.redisClient(), c.queueName())
	must(c.t, err)
	return tasks
}

// A node is a worker process with its metrics.
type node struct {
	*rig.Process
	t   *testing.T
	url string
}

// worker returns once the worker has joined.
func (c *cluster) worker(flags ...string) node {
	c.t.Helper()
	return c.join(c.start(append([]string{"worker", "--listen", "127.0.0.1:0"}, flags...)...))
}

// pacedWorker starts a worker that takes some tens of tasks a second, until its link is told otherwise.
func (c *cluster) pacedWorker() (node, *rig.Link) {
	c.t.Helper()
	link := c.link(c.redis)
	link.Delay(rig.Pace)
	return c.worker("--redis", link.URL), link
}

func (c *cluster) join(p *rig.Process) node {
	c.t.Helper()
	says(c.t, p, "worker started")
	until(c.t, "status lists the worker", func() bool {
		return slices.ContainsFunc(c.status().Workers, func(w scheduler.Worker) bool { return w.PID == p.PID() })
	})
	return node{p, c.t, "http://" + regexp.MustCompile(`address\W+([\d.:]+)`).FindStringSubmatch(p.Stderr.String())[1]}
}

func (n node) metric(name string) float64 {
	n.t.Helper()
	_, page := get(n.t, n.url+"/metrics")
	_, rest, _ := strings.Cut(page, "\n"+name+" ")
	line, _, _ := strings.Cut(rest, "\n")
	value, err := strconv.ParseFloat(line, 64)
	if err != nil {
		n.t.Fatalf("no metric %s in:\n%s", name, page)
	}
	return value
}

func (n node) untilMetric(name string, want float64) {
	n.t.Helper()
	until(n.t, name+" is "+strconv.Itoa(int(want)), func() bool { return n.metric(name) == want })
}

// levels returns tiny boards that all need a search, no two the same puzzle.
func levels(count int, seed uint64) (boards []engine.Board) {
	seen := map[engine.Key]bool{}
	for _, b := range boardtest.Boards(boardtest.Level, 2*count+10, seed) {
		form := b.Canonical()
		if _, settled := b.Inspect(); !settled && !seen[form.Key] {
			seen[form.Key], boards = true, append(boards, b)
		}
	}
	return boards[:count]
}

func writeBoards(t *testing.T, boards ...engine.Board) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "boards.in")
	must(t, os.WriteFile(path, rig.JudgeText(boards), 0o600))
	return path
}

// reference returns what one process answers with no memo.
func (c *cluster) reference(args ...string) string {
	c.t.Helper()
	return c.run(append([]string{"solve", "--no-cache"}, args...)...)
}

type answer struct{ Status, Source, Error string }

func parseAnswers(t *testing.T, jsonl string) (answers []answer) {
	t.Helper()
	for line := range strings.Lines(jsonl) {
		var a answer
		must(t, json.Unmarshal([]byte(line), &a))
		answers = append(answers, a)
	}
	return answers
}
