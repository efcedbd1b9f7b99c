package web

import (
	"cmp"
	"errors"
	"io"
	"net/http"
	"strconv"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/internal/files"
)

const (
	// missingHeader counts the boards that the input promised and lacked, which get no line.
	missingHeader = "Fangems-Missing"
	// Each warningHeader holds one of the reader's warnings. They stop at
	// warningsBytes, since nginx by default refuses a reply with 4 KiB of headers.
	warningHeader = "Fangems-Warning"
	warningsBytes = 2 << 10
)

// receiveCases reads a body to its end, and then returns its cases from a spool.
// So whatever is wrong with it is known before the first answer, and has a status
// of its own. And a client that sends everything before it reads is never stopped
// by answers that it has yet to read.
func (s *Server) receiveCases(x *exchange, options corpus.ReadOptions, partial bool) (corpus.Cases, error) {
	text, err := s.openText(x, s.config.MaxBody)
	if err != nil {
		return nil, err
	}
	spooled := x.newSpool()
	trial := newLoggedReader(io.TeeReader(text, spooled), options)
	for err == nil {
		_, err = trial.Next()
	}
	if !errors.Is(err, io.EOF) {
		return nil, err
	}
	x.noteWarnings(trial.log.Warnings())
	if err := x.checkWhole(trial.Files(), partial, http.StatusBadRequest); err != nil {
		return nil, err
	}
	return corpus.NewReader(spooled.reader(), options), nil
}

// checkWhole refuses an input that lacks boards, unless the client has asked for a part.
func (x *exchange) checkWhole(files []corpus.File, partial bool, status int) error {
	missing := countMissing(files)
	if missing == 0 {
		return nil
	}
	x.Header().Set(missingHeader, strconv.Itoa(missing))
	if partial {
		return nil
	}
	p := problemf(status, "the input lacks %d of the boards that its count promises: mend it, or add the parameter partial to get the answers of the rest", missing)
	p.Missing = missing
	return p
}

func countMissing(files []corpus.File) (missing int) {
	for _, file := range files {
		missing += file.Missing
	}
	return missing
}

func (x *exchange) noteWarnings(warnings []string) {
	room := warningsBytes
	for _, warning := range warnings {
		quoted := strconv.QuoteToASCII(warning)
		room -= len(warningHeader) + len(quoted)
		if room < 0 {
			x.Header().Add(warningHeader, `"and more, which a batch would list"`)
			return
		}
		x.Header().Add(warningHeader, quoted)
	}
}

// A loggedReader keeps the warnings that the command would print.
type loggedReader struct {
	*corpus.Reader
	log *files.MessageLog
}

func newLoggedReader(text io.Reader, options corpus.ReadOptions) loggedReader {
	log := new(files.MessageLog)
	options.Report = log.Report
	return loggedReader{Reader: corpus.NewReader(text, options), log: log}
}

func (s *Server) readOptions(q *query) corpus.ReadOptions {
	return corpus.ReadOptions{Name: cmp.Or(q.name(), "upload"), Strict: q.flag("strict", s.config.Strict)}
}
