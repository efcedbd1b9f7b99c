//go:build linux

package e2e

import (
	"cmp"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/jackc/pgx/v5"
	"go.yaml.in/yaml/v3"

	"github.com/fangems/fangems/test/kit/rig"
	"github.com/fangems/fangems/test/kit/testserver"
)

type service struct {
	Entrypoint  []string
	DependsOn   map[string]struct{ Condition string } `yaml:"depends_on"`
	Command     []string
	Environment map[string]string
	Ports       []string
	Deploy      struct{ Replicas int }
	Healthcheck struct{ Test []string }
}

func readProjectFile(t *testing.T, name string) string {
	t.Helper()
	return readFile(t, filepath.Join(testserver.Root(t), name))
}

// readCompose fills in ${NAME:-default}, ${NAME:?message} and $$, as Compose does.
func readCompose(t *testing.T, name string, env map[string]string) map[string]service {
	t.Helper()
	text := os.Expand(readProjectFile(t, name), func(reference string) string {
		if reference == "$" {
			return "$"
		}
		name, rest, _ := strings.Cut(reference, ":")
		fallback, optional := strings.CutPrefix(rest, "-")
		if _, listed := sampleEnv(t)[name]; !listed || !optional && env[name] == "" {
			t.Errorf("%s is not set, or .env.example does not list it", name)
		}
		return cmp.Or(env[name], fallback)
	})
	var file struct{ Services map[string]service }
	must(t, yaml.Unmarshal([]byte(text), &file))
	return file.Services
}

func sampleEnv(t *testing.T) map[string]string {
	t.Helper()
	env := map[string]string{}
	for line := range strings.Lines(readProjectFile(t, ".env.example")) {
		if name, value, ok := strings.Cut(strings.TrimSpace(line), "="); ok && name[0] != '#' {
			env[name] = value
		}
	}
	return env
}

func TestComposeKeepsItsPortsOnLoopback(t *testing.T) {
	t.Parallel()
	var ports []string
	for _, s := range readCompose(t, "docker-compose.yml", nil) {
		ports = append(ports, s.Ports...)
	}
	slices.Sort(ports)
	equal(t, "ports", strings.Join(ports, " "), "127.0.0.1:5432:5432 127.0.0.1:6379:6379 127.0.0.1:8274:8274 127.0.0.1:9274-9289:9274")
}

// Any worker may be the dispatcher, whose metrics the alerts need.
func TestComposePublishesTheMetricsOfEveryMachine(t *testing.T) {
	t.Parallel()
	env := sampleEnv(t)
	env["BIND_ADDRESS"] = "192.0.2.10"
	env["METRICS_ADDRESS"] = "192.0.2.11"
	env["POSTGRES_PASSWORD"] = "mine1"
	env["REDIS_PASSWORD"] = "mine2"
	for file, want := range map[string]string{
		"docker-compose.yml":        "192.0.2.11:9274-9289:9274",
		"docker-compose.worker.yml": "192.0.2.11:9274:9274",
	} {
		worker := readCompose(t, file, env)["worker"]
		equal(t, "the ports in "+file, strings.Join(worker.Ports, " "), want)
		contains(t, strings.Join(worker.Command, " "), "--listen 0.0.0.0:9274")
	}
}

func TestComposeLeavesLoopbackOnlyWithPasswordsOfYourOwn(t *testing.T) {
	t.Parallel()
	sample := sampleEnv(t)
	for _, row := range []struct {
		address, postgres, redis string
		starts                   bool
	}{
		{"", "", "", true},
		{"127.0.0.1", "", "", true},
		{"192.0.2.10", "mine1", "mine2", true},
		{"0.0.0.0", "", "", false},
		{"192.0.2.10", "mine1", "", false},
		{"192.0.2.10", "", "mine2", false},
		{"192.0.2.10", "fangems", "mine2", false},
		{"192.0.2.10", "mine1", "replacethisredispassword", false},
		{"192.0.2.10", sample["POSTGRES_PASSWORD"], "mine2", false},
		{"192.0.2.10", "mine1", sample["REDIS_PASSWORD"], false},
	} {
		env := map[string]string{"BIND_ADDRESS": row.address, "POSTGRES_PASSWORD": row.postgres, "REDIS_PASSWORD": row.redis}
		services := readCompose(t, "docker-compose.yml", env)
		for _, server := range []string{"postgres", "redis"} {
			equal(t, server+" waits for the check", services[server].DependsOn["check-passwords"].Condition, "service_completed_successfully")
		}
		said, err := entrypoint(t, services["check-passwords"]).CombinedOutput()
		if (err == nil) != row.starts || strings.Contains(string(said), "passwords of your own") == row.starts {
			t.Errorf("%+v: %v: %s", row, err, said)
		}
	}
}

// entrypoint is a service's own, in the images' shell.
func entrypoint(t *testing.T, s service) *exec.Cmd {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), testserver.Program(t, "busybox"), slices.Concat(s.Entrypoint, s.Command)...)
	for name, value := range s.Environment {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	return cmd
}

// restartAsCompose passes a server's data, whose password is another, through
// the entrypoint, with stand-ins for the image's own two programs.
func restartAsCompose(t *testing.T, postgres *testserver.Postgres, s service) {
	t.Helper()
	conn, err := pgx.Connect(t.Context(), postgres.URL())
	must(t, err)
	var data string
	must(t, conn.QueryRow(t.Context(), "SHOW data_directory").Scan(&data))
	must(t, conn.Close(t.Context()))
	postgres.Stop()

	s.Entrypoint = slices.Clone(s.Entrypoint)
	s.Entrypoint[2] = `gosu() { shift; "$@"; }; ` + strings.Replace(s.Entrypoint[2], "docker-entrypoint.sh", "echo", 1)
	cmd := entrypoint(t, s)
	cmd.Dir = data
	cmd.Env = append(cmd.Env, "PGDATA="+data, "PATH="+filepath.Dir(testserver.PostgresProgram(t, "postgres"))+":"+os.Getenv("PATH"))
	if os.Geteuid() == 0 {
		info, err := os.Stat(data)
		must(t, err)
		owner := info.Sys().(*syscall.Stat_t)
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: owner.Uid, Gid: owner.Gid}}
	}
	said, err := cmd.CombinedOutput()
	if err != nil || !strings.HasSuffix(string(said), strings.Join(s.Command, " ")+"\n") {
		t.Fatalf("the entrypoint: %v: %s", err, said)
	}
	must(t, postgres.Start())
}

// "docker compose up" sets the number of workers to the file's, so an upgrade keeps only a number that is in it.
func TestComposeTakesTheNumberOfWorkersFromItsSettings(t *testing.T) {
	t.Parallel()
	equal(t, "workers by default", readCompose(t, "docker-compose.yml", nil)["worker"].Deploy.Replicas, 1)
	equal(t, "workers", readCompose(t, "docker-compose.yml", map[string]string{"WORKERS": "3"})["worker"].Deploy.Replicas, 3)
}

func TestComposeWithNoSettings(t *testing.T) {
	t.Parallel()
	services := readCompose(t, "docker-compose.yml", nil)
	s := composeUp(t, services)
	s.run(services["worker"])
	serve := s.run(services["serve"])
	s.solves()

	_, metrics := get(t, s.moved.Replace("http://127.0.0.1:9274/metrics"))
	for _, name := range regexp.MustCompile(`fangems_\w+`).FindAllString(readProjectFile(t, "deploy/alerts.yml"), -1) {
		contains(t, metrics, "\n"+name+" ")
	}

	announcement := regexp.MustCompile(`The page is at (http://\S+)/#token=(\S+)`)
	var found []string
	until(t, "serve gives its address and token", func() bool {
		found = announcement.FindStringSubmatch(serve.Stderr.String())
		return found != nil
	})
	for token, want := range map[string]int{"": http.StatusUnauthorized, found[2]: http.StatusOK} {
		code, _ := get(t, found[1]+"/api/v1/batches", "Authorization", "Bearer "+token)
		equal(t, "status with the token "+token, code, want)
	}
}

func TestComposeWithAWorkerOnAnotherMachine(t *testing.T) {
	t.Parallel()
	env := sampleEnv(t)
	env["BIND_ADDRESS"], env["WORKER_JOBS"], env["WORKER_MEMORY"] = "127.0.0.1", "1", "256MiB"
	env["POSTGRES_PASSWORD"], env["REDIS_PASSWORD"] = "it'smine", "mine2"
	s := composeUp(t, readCompose(t, "docker-compose.yml", env))
	s.run(readCompose(t, "docker-compose.worker.yml", env)["worker"])
	s.solves()
}

// A stack runs Compose's services as plain processes, on ports of its own.
type stack struct {
	t      *testing.T
	moved  *strings.Replacer
	client rig.Program
}

// composeUp starts the two servers as their images would, and migrates.
func composeUp(t *testing.T, services map[string]service) *stack {
	t.Helper()
	pg, rd := services["postgres"], services["redis"]
	settings := slices.DeleteFunc(slices.Clone(pg.Command[1:]), func(arg string) bool { return arg == "-c" })
	postgres := testserver.NewPostgres(t, testserver.PostgresOptions{Settings: settings})
	execute(t, postgres.URL(), "CREATE DATABASE "+pg.Environment["POSTGRES_DB"])
	restartAsCompose(t, postgres, pg)
	redis := testserver.NewRedis(t, rd.Command[1:]...)
	probe(t, pg, "PGPORT="+port(postgres.Addr()))
	rd.Healthcheck.Test[slices.Index(rd.Healthcheck.Test, "6379")] = port(redis.Addr())
	probe(t, rd)

	worker, serve := freeAddr(t), freeAddr(t)
	s := &stack{t: t, moved: strings.NewReplacer(
		"postgres:5432", postgres.Addr(), "127.0.0.1:5432", postgres.Addr(),
		"redis:6379", redis.Addr(), "127.0.0.1:6379", redis.Addr(),
		"0.0.0.0:9274", worker, "127.0.0.1:9274", worker,
		"0.0.0.0:8274", serve, "127.0.0.1:8274", serve,
	)}
	migrate, args := s.command(services["migrate"])
	output(t, migrate, args...)
	s.client, _ = s.command(services["worker"])
	return s
}

func port(addr string) string { return addr[strings.LastIndex(addr, ":")+1:] }

// probe runs the health check of a server.
func probe(t *testing.T, s service, env ...string) {
	t.Helper()
	test := s.Healthcheck.Test
	cmd := exec.CommandContext(t.Context(), testserver.Program(t, test[1]), test[2:]...)
	cmd.Env = env
	for name, value := range s.Environment {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Errorf("%v: %v: %s", test, err, output)
	}
}

// command also checks the variables, since the program ignores unknown ones.
func (s *stack) command(service service) (program rig.Program, args []string) {
	s.t.Helper()
	program = plainProgram(s.t)
	help := output(s.t, program, service.Command[0], "--help")
	for name, value := range service.Environment {
		flag := strings.ToLower(strings.ReplaceAll(strings.TrimPrefix(name, "FANGEMS_"), "_", "-"))
		contains(s.t, help, " --"+flag+" ")
		program = program.With(name + "=" + s.moved.Replace(value))
	}
	for _, arg := range service.Command {
		args = append(args, s.moved.Replace(arg))
	}
	return program, args
}

// run starts a service, and waits until its health check passes.
func (s *stack) run(service service) *rig.Process {
	s.t.Helper()
	equal(s.t, "healthy before it starts", s.healthy(service), false)
	program, args := s.command(service)
	process := start(s.t, program, args...)
	until(s.t, args[0]+" is healthy", func() bool { return s.healthy(service) })
	return process
}

// healthy runs a health check with the image's BusyBox, and a proxy such as Docker may inject.
func (s *stack) healthy(service service) bool {
	s.t.Helper()
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.t.Errorf("the health check asked the proxy for %v", r.URL)
		w.WriteHeader(http.StatusBadGateway)
	}))
	defer proxy.Close()
	var args []string
	for _, arg := range service.Healthcheck.Test[1:] {
		args = append(args, s.moved.Replace(arg))
	}
	cmd := exec.CommandContext(s.t.Context(), testserver.Program(s.t, "busybox"), args...)
	cmd.Env = []string{"http_proxy=" + proxy.URL, "no_proxy=127.0.0.1"}
	return cmd.Run() == nil
}

func (s *stack) solves() {
	s.t.Helper()
	c := testserver.NamedCorpus(s.t, "published20")
	sameLines(s.t, output(s.t, s.client, "solve", "--cluster", c.In), c.Want)
}
