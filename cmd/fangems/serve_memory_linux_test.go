package main

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/ulikunitz/xz"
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
	record := fmt.Sprintf(`{"id": "%s", "board": ["#####", "#1 1#", "#####"]}`+"\n", strings.Repeat("x", 4<<20-100))
	for name, c := range map[string]struct {
		compress func(io.Writer) (io.WriteCloser, error)
		records  int
	}{
		"xz":   {func(w io.Writer) (io.WriteCloser, error) { return xz.WriterConfig{DictCap: 128 << 20}.NewWriter(w) }, 1},
		"zstd": {func(w io.Writer) (io.WriteCloser, error) { return zstd.NewWriter(w, zstd.WithWindowSize(128<<20)) }, 33},
		"gzip": {func(w io.Writer) (io.WriteCloser, error) { return gzip.NewWriter(w), nil }, 33},
	} {
		t.Run(name, func(t *testing.T) {
			s := startServe(t, autoToken, "--cache", filepath.Join(t.TempDir(), "memo.db"), "--memory", "64MiB", "--max-searches", "1")
			var body bytes.Buffer
			w, err := c.compress(&body)
			s.check(err)
			_, err = io.WriteString(w, strings.Repeat(record, c.records))
			s.check(err)
			s.check(w.Close())

			for path, want := range map[string]string{"solve?fields=moves": `"moves":"L"`, "batches": `"total":`, "frames": "too large"} {
				replies := make([][]byte, 12)
				var clients sync.WaitGroup
				for i := range replies {
					clients.Go(func() { replies[i] = s.call("POST", path, bytes.NewReader(body.Bytes())) })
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
