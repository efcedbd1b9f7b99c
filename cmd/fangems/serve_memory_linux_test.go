package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/klauspost/compress/gzip"
)

// peakMiB is the most memory that the process has had.
func (s *servedProcess) peakMiB() int {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", s.Process.Pid))
	s.check(err)
	kib, err := strconv.Atoi(regexp.MustCompile(`VmHWM:\s*(\d+)`).FindStringSubmatch(string(status))[1])
	s.check(err)
	return kib >> 10
}

func TestSmallBodiesCannotSwellTheServer(t *testing.T) {
	t.Parallel()
	// It is 33 records, each with an id of 4 MiB, under a dictionary of 128 MiB.
	xzipped, err := os.ReadFile("testdata/long-ids.jsonl.xz")
	if err != nil {
		t.Fatal(err)
	}
	var gzipped bytes.Buffer
	w := gzip.NewWriter(&gzipped)
	for range 33 {
		fmt.Fprintf(w, `{"id": "%s", "board": ["#####", "#1 1#", "#####"]}`+"\n", strings.Repeat("x", 4<<20-100))
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	for name, body := range map[string][]byte{"xz": xzipped, "gzip": gzipped.Bytes()} {
		t.Run(name, func(t *testing.T) {
			s := startServe(t, autoToken, "--cache", filepath.Join(t.TempDir(), "memo.db"), "--memory", "64MiB", "--max-searches", "1")
			for path, want := range map[string]string{"solve?fields=moves": `"moves":"L"`, "batches": `"total":`, "frames": "too large"} {
				replies := make([][]byte, 12)
				var clients sync.WaitGroup
				for i := range replies {
					clients.Go(func() { replies[i] = s.call("POST", path, bytes.NewReader(body)) })
				}
				clients.Wait()
				if all := bytes.Join(replies, nil); !bytes.Contains(all, []byte(want)) {
					t.Errorf("no request to %s got %s: %.300s", path, want, all)
				}
				t.Logf("the peak after %s is %d MiB", path, s.peakMiB())
			}
			if peak := s.peakMiB(); peak >= 400 {
				t.Errorf("the server took %d MiB", peak)
			}
		})
	}
}
