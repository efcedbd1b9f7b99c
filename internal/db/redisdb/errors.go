package redisdb

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"strings"

	"github.com/redis/go-redis/v9"

	"github.com/fangems/fangems/internal/db"
)

// ErrFull is wrapped by the error for a Redis that has reached its maxmemory.
var ErrFull = errors.New("no room for tasks")

// refusals go by the code with which Redis opens an error. It is looked for in
// the text, which is all that asynq keeps of a script's error.
var refusals = []struct {
	codes []string
	cause error
}{
	{[]string{"OOM "}, ErrFull},
	{[]string{"READONLY ", "MASTERDOWN "}, errors.New("it is a replica: give the URL of its master, or of their Sentinels")},
	{[]string{"MOVED ", "CLUSTERDOWN ", "ERR SELECT "}, errors.New("it is a node of a Redis Cluster: use a single server, or Sentinel")},
	{[]string{"NOPERM ", "ERR The user ", "ERR ACL "}, errors.New("its user lacks a right, such as to run scripts: docs/redis.md lists them")},
	{[]string{"ERR unknown command"}, errors.New("it lacks a command that the queue needs; if it is a Sentinel, write " + sentinelScheme + "HOST:PORT?master=NAME")},
}

// Explain adds the server's place to an error of go-redis or asynq, and what to do about it.
func (s Server) Explain(err error) error {
	if err == nil || errors.Is(err, context.Canceled) {
		return err
	}
	if cause := refusal(err); cause != nil {
		return &db.ServerError{Service: "Redis", Place: s.Place, Refused: true, Err: cause}
	}
	if failed, ok := errors.AsType[*net.OpError](err); ok {
		err = failed.Err
	}
	return &db.ServerError{Service: "Redis", Place: s.Place, Err: err}
}

// refusal returns nil unless Redis has answered.
func refusal(err error) error {
	if errors.Is(err, redis.Nil) {
		return errors.New("the Sentinels know no master of that name")
	}
	if untrusted, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return fmt.Errorf("%w; on Linux, SSL_CERT_FILE names a private authority's certificate", untrusted)
	}
	reply, answered := errors.AsType[redis.Error](err)
	if answered {
		err = reply
	}
	for _, r := range refusals {
		for _, code := range r.codes {
			if strings.Contains(err.Error(), code) {
				return fmt.Errorf("%w (%w)", r.cause, err)
			}
		}
	}
	return reply
}
