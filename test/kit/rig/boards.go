//go:build linux

package rig

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/fangems/fangems/engine"
)

// Reference writes boards to a file, and returns what one process answers with no memo.
func (p Program) Reference(ctx context.Context, path string, boards []engine.Board, flags ...string) (string, error) {
	if err := os.WriteFile(path, JudgeText(boards), 0o600); err != nil {
		return "", err
	}
	return p.Output(ctx, append([]string{"solve", "--no-cache", path}, flags...)...)
}

// JudgeText returns boards as a file in the judge's format.
func JudgeText(boards []engine.Board) []byte {
	text := fmt.Appendln(nil, len(boards))
	for _, b := range boards {
		text = fmt.Appendf(text, "%d %d\n%v\n\n", b.Height(), b.Width(), b)
	}
	return text
}

// Compare names the first line at which two outputs differ, if any byte does.
func Compare(got, want string) error {
	if got == want {
		return nil
	}
	gotLines, wantLines := strings.SplitAfter(got, "\n"), strings.SplitAfter(want, "\n")
	i := 0
	for gotLines[i] == wantLines[i] {
		i++
	}
	return fmt.Errorf("line %d is %q, not %q (%d lines, and %d wanted)", i+1, gotLines[i], wantLines[i], len(gotLines)-1, len(wantLines)-1)
}
