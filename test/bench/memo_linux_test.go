package main

import (
	"testing"

	"github.com/fangems/fangems/test/kit/testserver"
)

func TestTheMemoRowsRun(t *testing.T) {
	out, err := benchmark(t, "--rows", "memo,recall,costly,large", "--release", testserver.Binary(t))
	if err != nil {
		t.Fatal(err)
	}
	wantAll(t, out, "The default memo, cold", "The default memo, warm", "Cold memo against the release", "all from the memo", "--remember costly against --no-cache", "into a memo of 6,000")
}
