//go:build linux

package e2e

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/fangems/fangems/test/kit/rig"
	"github.com/fangems/fangems/test/kit/testserver"
)

const secret = "hunter2hunter2"

func keepsSecret(t *testing.T, password string, processes ...*rig.Process) {
	t.Helper()
	for _, p := range processes {
		if said := p.Stdout.String() + p.Stderr.String(); strings.Contains(said, password) {
			t.Errorf("%v shows the password:\n%s", p, said)
		}
	}
}

// certify writes a certificate for 127.0.0.1 that is its own authority.
func certify(t *testing.T) (certificateFile, keyFile string) {
	t.Helper()
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	must(t, err)
	template := &x509.Certificate{
		NotAfter: time.Now().Add(time.Hour), IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}, IsCA: true, BasicConstraintsValid: true,
	}
	template.Subject.CommonName = "fangems test"
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, &key.PublicKey, key)
	must(t, err)
	private, err := x509.MarshalPKCS8PrivateKey(key)
	must(t, err)
	write := func(kind string, der []byte) string {
		path := filepath.Join(t.TempDir(), "pem")
		must(t, os.WriteFile(path, pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der}), 0o600))
		return path
	}
	return write("CERTIFICATE", certificate), write("PRIVATE KEY", private)
}

func TestRedisWithAUserAndTLSAndPostgresWithKeywords(t *testing.T) {
	t.Parallel()
	certificate, key := certify(t)
	addr := freeAddr(t)
	testserver.NewRedis(t, "--tls-port", port(addr), "--tls-cert-file", certificate, "--tls-key-file", key, "--tls-auth-clients", "no",
		"--user", "default", "off", "--user", "setter", "on", ">"+secret, "~*", "&*", "+@all", "-config")
	database, err := url.Parse(testserver.NewDatabase(t))
	must(t, err)
	password, _ := database.User.Password()
	c := newClusterOn(t, "rediss://setter:"+secret+"@"+addr+"/3",
		fmt.Sprintf("host=127.0.0.1 port=%s user=fangems password=%s dbname=%s search_path=puzzles", database.Port(), password, database.Path[1:]))
	exits(t, c.start("worker"), 1, "Redis", "certificate")

	c.program = c.program.With("SSL_CERT_FILE=" + certificate)
	corpus, w := testserver.NamedCorpus(t, "published20"), c.worker("--log-level", "debug")
	solver, status := c.start("solve", "--cluster", corpus.In), c.start("status")
	sameLines(t, exits(t, solver, 0), corpus.Want)
	exits(t, status, 0)
	keepsSecret(t, secret, w.Process, solver, status)
	keepsSecret(t, password, w.Process, solver, status)
}

func TestABadServiceIsNamedQuicklyAndWithoutItsPassword(t *testing.T) {
	t.Parallel()
	c, in := newCluster(t), writeBoards(t, levels(1, 1)...)
	wrong, err := url.Parse(c.postgres)
	must(t, err)
	wrong.User = url.UserPassword("fangems", secret)
	guarded := testserver.NewRedis(t, "--requirepass", "another")
	closed := func(url string) string { link := c.link(url); link.Cut(); return link.URL }
	silent := func(url string) string { link := c.link(url); link.Silence(); return link.URL }
	redis := "redis://setter:" + secret + "@" + guarded.Addr()

	for _, test := range []struct {
		name, variable, url string
		code                int
		says                []string
	}{
		{"Redis down", "REDIS", closed(redis), 1, []string{"cannot reach Redis at 127.0.0.1:", "docker compose up"}},
		{"Redis silent", "REDIS", silent(redis), 1, []string{"cannot reach Redis at 127.0.0.1:", "docker compose up"}},
		{"Redis refuses", "REDIS", redis, 1, []string{"Redis at " + guarded.Addr(), "WRONGPASS"}},
		{"Redis misspelt", "REDIS", "redis://setter:" + secret + "%zz@" + guarded.Addr(), 2, []string{"Redis URL"}},
		{"Postgres down", "POSTGRES", closed(wrong.String()), 1, []string{"cannot reach Postgres at 127.0.0.1:", "docker compose up"}},
		{"Postgres silent", "POSTGRES", silent(wrong.String()), 1, []string{"cannot reach Postgres at 127.0.0.1:", "docker compose up"}},
		{"Postgres refuses", "POSTGRES", wrong.String(), 1, []string{"Postgres at " + wrong.Host, "authentication failed"}},
		{"Postgres misspelt", "POSTGRES", "postgres://fangems:" + secret + "%zz@" + wrong.Host, 2, []string{"Postgres URL"}},
	} {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			program := c.program.With("FANGEMS_" + test.variable + "=" + test.url)
			processes := []*rig.Process{
				start(t, program, "worker"),
				start(t, program, "enqueue", in),
				start(t, program, "solve", "--cluster", in),
				start(t, program, "serve", "--cluster", "--listen", "127.0.0.1:0"),
			}
			if test.variable == "POSTGRES" {
				processes = append(processes, start(t, program, "migrate"), start(t, program, "status"), start(t, program, "memo", "stats", "--cluster"))
			}
			for _, p := range processes {
				exits(t, p, test.code, test.says...)
			}
			keepsSecret(t, secret, processes...)
		})
	}
}

func TestHelpShowsNoPassword(t *testing.T) {
	t.Parallel()
	program := plainProgram(t).Using("redis://:"+secret+"@127.0.0.1:1", "postgres://fangems:"+secret+"@127.0.0.1:1")
	for _, command := range []string{"solve", "enqueue", "worker", "collect", "status", "migrate", "cancel", "retry", "delete", "serve", "memo stats"} {
		help := start(t, program, append(strings.Fields(command), "--help")...)
		contains(t, exits(t, help, 0), "--postgres")
		keepsSecret(t, secret, help)
		keepsSecret(t, "fangems:fangems@", help)
	}
}
