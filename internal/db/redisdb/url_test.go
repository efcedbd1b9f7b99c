package redisdb

import (
	"errors"
	"strings"
	"testing"

	"github.com/fangems/fangems/internal/db"
)

func TestURLsLeadToTheirPlaces(t *testing.T) {
	for url, want := range map[string]string{
		"":                                     "127.0.0.1:6379/0",
		"rediss://u:secret@a/3":                "a:6379/3",
		"redis-sentinel://a:1,b:2?master=main": "a:1,b:2/0?master=main",
		"redis-sentinel://u:sec,ret@a,[::1]:2,[::1]/4?master=main&read_timeout=1s": "a:26379,[::1]:2,[::1]:26379/4?master=main",
		"redis-sentinel://:secret@a:1/?master=main&password=secret2":               "a:1/0?master=main",
	} {
		if server, err := ParseURL(url); err != nil || server.Place != want {
			t.Errorf("%s leads to %q, not %q: %v", url, server.Place, want, err)
		}
	}
}

func TestBadSentinelURLsAreRefusedWithoutTheirPasswords(t *testing.T) {
	for _, rest := range []string{
		":secret@a:1", ":secret@a:1,?master=main", ":secret@?master=main", ":sec/secret@a:1?master=main", ":secret%zz@a:1?master=main",
		":secret@a:1?master=main&route_randomly=true", ":secret@a:1?master=main&replica_only=true", ":secret@a:1?master=main&typo=1",
	} {
		_, err := ParseURL(sentinelScheme + rest)
		if !errors.Is(err, db.ErrMalformed) || !strings.Contains(err.Error(), "?master=NAME") || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s gave %v", rest, err)
		}
	}
}
