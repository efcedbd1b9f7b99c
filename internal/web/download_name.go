package web

import (
	"cmp"
	"path"
	"regexp"
	"strings"

	"github.com/fangems/fangems/internal/batch"
	"github.com/fangems/fangems/internal/wire"
)

// maxStemBytes leaves room for the rest of a download's name within a file system's 255.
const maxStemBytes = 220

var (
	// Only endings that name a format go, so levels.v1 and levels.v2 stay apart.
	formatEndings = regexp.MustCompile(`(?i)(\.(in|txt|csv|json|jsonl|ndjson))?(\.(gz|xz|zst|bz2))*$`)
	unsafeRuns    = regexp.MustCompile(`[^\pL\pM\pN_.]+`)
)

// downloadName is the batch's name without its folder and its format, and without
// any character that a file system or a shell might act on. It says whether
// some of the answers will read "pending", or are missing.
func downloadName(b batch.Batch, noWait bool) string {
	stem := path.Base(strings.ReplaceAll(b.Name, `\`, "/"))
	stem = formatEndings.ReplaceAllString(stem, "")
	stem = unsafeRuns.ReplaceAllString(stem, "-")
	stem = strings.ToValidUTF8(stem[:min(len(stem), maxStemBytes)], "")
	name := cmp.Or(strings.Trim(stem, ".-"), b.ID)
	if b.Kind != wire.Generate {
		name += "-answers"
	}

	unfinished := b.Finished < b.Total || b.Files == nil || b.Kind == wire.Generate && b.GaveUp > 0
	if unfinished && (noWait || b.State == batch.Cancelled) || countMissing(b.Files) > 0 {
		return name + "-partial"
	}
	return name
}
