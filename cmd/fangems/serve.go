package main

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/fangems/fangems/internal/batch/local"
	"github.com/fangems/fangems/internal/web"
	"github.com/fangems/fangems/scheduler"
)

// autoToken is the value of --token that asks for a random one.
const autoToken = "auto"

type serveCommand struct {
	*app
	config                            web.Config
	listen, token, publicURL, batches string
	onCluster                         bool

	limits  limitFlags
	search  searchFlags
	cache   cacheFlags
	cluster clusterFlags
	log     logFlags
}

func newServeCommand(a *app) *cobra.Command {
	c := &serveCommand{app: a}
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Serve the HTTP API and the web page",
		Long: `Serve the HTTP API and the web page until stopped.

It needs no service: it searches in this process, and keeps batches in a file,
from which they resume after a restart. With --cluster it is the front of the
workers. Any address but loopback needs --token.`,
		Example: `  fangems serve
  curl --data-binary @boards.in http://127.0.0.1:8274/api/v1/solve
  fangems serve --cluster --listen 0.0.0.0:8274 --token auto`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			c.warnOfIdleFlags(cmd)
			return c.run(cmd.Context())
		},
	}
	c.register(cmd)
	return cmd
}

func (c *serveCommand) register(cmd *cobra.Command) {
	c.limits.Timeout = web.DefaultTimeout
	c.config = web.Config{MaxTimeout: web.DefaultMaxTimeout, MaxBody: web.DefaultMaxBody, MaxSearches: web.DefaultMaxSearches}
	c.limits.register(cmd)
	c.limits.registerRemember(cmd)
	c.search.register(cmd)
	c.cache.register(cmd)
	c.cluster.register(cmd)
	c.log.register(cmd)

	flags := cmd.Flags()
	flags.Lookup("max-moves").Usage = "the move limit of a request that names none; 0 means no limit"
	flags.Lookup("timeout").Usage = "the time for one board: the default, and the most that /solve allows; 0 means no limit"
	flags.StringVar(&c.listen, "listen", "127.0.0.1:8274", "the `ADDR` to serve on")
	flags.StringVar(&c.token, "token", "", "the `SECRET` that requests must bear, or auto to have one made and printed")
	flags.StringVar(&c.publicURL, "public-url", "", "the page's `URL` as users see it, from outside a container or a proxy")
	flags.StringSliceVar(&c.config.Hosts, "allow-host", nil, "other `NAMES` that this server goes by, with commas between them")
	flags.BoolVar(&c.onCluster, "cluster", false, "hand the searches and the batches to the cluster")
	flags.StringVar(&c.batches, "batches", "", "the `PATH` of the file of batches (default: in the user's data folder, or beside a memo that is outside the cache folder)")
	flags.BoolVar(&c.config.Strict, "strict", false, "enforce the judge's promises, unless a request says otherwise")
	flags.Var((*duration)(&c.config.MaxTimeout), "max-timeout", "the most time for one board that a batch may ask for; 0 means no limit")
	flags.Var((*size)(&c.config.MaxBody), "max-body", "the largest upload, before and after decompression")
	flags.Var((*count)(&c.config.MaxSearches), "max-searches", "requests to solve or analyze at once, and likewise uploads of batches")
}

func (c *serveCommand) warnOfIdleFlags(cmd *cobra.Command) {
	if c.onCluster {
		c.warnOfNoEffect(cmd, "with --cluster", "jobs", "memory", "kernel", "cache", "no-cache", "batches")
	} else {
		c.warnOfNoEffect(cmd, "without --cluster", "redis", "postgres")
	}
}

func (c *serveCommand) run(ctx context.Context) (err error) {
	address, err := c.configure()
	if err != nil {
		return err
	}
	// The port is taken first, so that a second server resumes no batch only to fail.
	listener, err := net.ListenTCP("tcp", address)
	if err != nil {
		return fmt.Errorf("%w; name another address with --listen", err)
	}
	defer listener.Close()
	backend, closeBackend, err := c.openBackend(ctx)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, closeBackend()) }()

	c.config.Logger.Info("serving", "address", listener.Addr().String(), "mode", backend.Mode(), "needs_token", c.token != "")
	c.announce(listener.Addr().(*net.TCPAddr))
	defer context.AfterFunc(ctx, func() { c.config.Logger.Info("stopping once the requests in progress end") })()
	return web.New(backend, c.config).Serve(ctx, listener)
}

// configure checks the flags, completes c.config, and returns the address to listen on.
func (c *serveCommand) configure() (address *net.TCPAddr, err error) {
	c.config.Logger, err = c.log.logger(c.app)
	if err != nil {
		return nil, err
	}
	address, err = net.ResolveTCPAddr("tcp", c.listen)
	switch {
	case err != nil:
		return nil, usagef("--listen: want a host and a port, such as 127.0.0.1:8274: %v", err)
	case !address.IP.IsLoopback() && c.token == "":
		return nil, usagef("--listen %s lets other machines in, so it needs --token: give a secret, or auto to have one made", c.listen)
	case strings.ContainsFunc(c.token, func(r rune) bool { return r <= ' ' || r > '~' }):
		return nil, usagef("--token: want printable ASCII with no spaces, since it travels in a header")
	case c.config.MaxBody == 0 || c.config.MaxSearches == 0:
		return nil, usagef("--max-body and --max-searches must be more than 0")
	}
	if c.publicURL != "" {
		public, err := url.Parse(c.publicURL)
		if err != nil || public.Host == "" || public.User != nil || public.Scheme != "http" && public.Scheme != "https" {
			return nil, usagef("--public-url: want an address such as https://gems.example.org")
		}
		c.config.PublicURL = public
	}
	c.config.Limits = c.limits.Limits
	c.config.Token = c.token
	if c.token == autoToken {
		c.config.Token = rand.Text()
	}
	if host, _, _ := net.SplitHostPort(c.listen); host != "" {
		c.config.Hosts = append(c.config.Hosts, host)
	}
	if host, err := os.Hostname(); err == nil && !address.IP.IsLoopback() {
		c.config.Hosts = append(c.config.Hosts, host)
	}
	return address, nil
}

func (c *serveCommand) openBackend(ctx context.Context) (backend web.Backend, closeBackend func() error, err error) {
	if !c.onCluster {
		return c.openEmbedded(ctx)
	}
	client, err := scheduler.Open(ctx, scheduler.Config{Redis: c.cluster.redis, Postgres: c.cluster.postgres, Logger: c.config.Logger})
	if err != nil {
		return nil, nil, err
	}
	if err := client.Ping(ctx); err != nil {
		client.Close()
		return nil, nil, err
	}
	return client, func() error {
		client.Close()
		return nil
	}, nil
}

func (c *serveCommand) openEmbedded(ctx context.Context) (web.Backend, func() error, error) {
	if _, err := c.search.newPool(); err != nil {
		return nil, nil, err
	}
	config, err := c.embeddedConfig()
	if err != nil {
		return nil, nil, err
	}
	memo, closeMemo := c.cache.openOrWarn(ctx, c.stderr)
	config.Memo = memo
	backend, err := local.Open(ctx, config)
	if err != nil {
		closeMemo()
		return nil, nil, fmt.Errorf("%w (--batches)", err)
	}
	return backend, func() error {
		defer closeMemo()
		return backend.Close()
	}, nil
}

func (c *serveCommand) embeddedConfig() (config local.Config, err error) {
	config = local.Config{Path: c.batches, Search: c.search.PoolConfig, Logger: web.WithoutRepeats(c.config.Logger)}
	// --no-cache sets the variable aside, but must not change which batches are served.
	memo := cacheFlags{path: cmp.Or(c.cache.path, os.Getenv("FANGEMS_CACHE"))}
	config.MemoPath, err = memo.location()
	if c.batches != "" {
		return config, nil // the memo reports its own failure
	}
	if err != nil {
		return config, err
	}
	config.Path, config.Stray, err = local.PathFor(config.MemoPath)
	if err != nil {
		return config, fmt.Errorf("%w: name a file for the batches with --batches", err)
	}
	return config, nil
}

// announce is the only place that prints a token, and only one that was made here.
func (c *serveCommand) announce(address *net.TCPAddr) {
	page := "http://" + address.String()
	if c.publicURL != "" {
		page = strings.TrimSuffix(c.publicURL, "/")
	} else if address.IP.IsUnspecified() {
		page = "http://127.0.0.1:" + strconv.Itoa(address.Port)
	}
	if c.token == autoToken {
		fmt.Fprintf(c.stderr, "The page is at %s/#token=%s and the token is %[2]s\n", page, c.config.Token)
		return
	}
	c.tellf("The page is at %s/", page)
}
