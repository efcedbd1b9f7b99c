package web

import (
	"context"
	"errors"
	"io"
	"time"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/internal/files"
)

// headStart is how long a chunked upload runs before its first answer may go
// out. Until then, its failure still gets a status of its own.
const headStart = 500 * time.Millisecond

// A boardsRequest is a request whose body is boards, and whose reply is a line for each.
type boardsRequest struct {
	*Server
	upload *body
	read   corpus.ReadOptions
	out    *answerReply
}

// withCases takes a search slot, and has work answer the cases in content,
// which is the upload or a copy of it.
//
// The upload is spooled. Many clients send their whole request before they read
// any of the reply, and if unread answers could stop the upload, such a client
// and the server would wait for each other for ever.
func (r *boardsRequest) withCases(content io.Reader, work func(context.Context, corpus.Cases) error) error {
	if err := r.searches.take(); err != nil {
		return err
	}
	defer r.searches.give()
	x := r.upload.x
	// HTTP/1 would otherwise drop the rest of the body at the first answer.
	if err := x.control.EnableFullDuplex(); err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(x.request.Context())
	defer cancel()
	text := r.unpack(ctx, content, r.config.MaxBody)
	defer text.close()
	spooled := newSpool()
	defer spooled.close()

	arrived := make(chan struct{})
	go func() {
		defer close(arrived)
		// A fault in the content is left to the reader, which names its line.
		if spooled.fill(text) != nil && x.bodyFault.Load() != nil {
			cancel()
		}
	}()
	defer func() {
		cancel()
		if !x.bodyRead.Load() {
			r.upload.abandon()
		}
		<-arrived
	}()

	if x.request.ContentLength >= 0 {
		if err := r.readThrough(cancellable{ctx, spooled.reader()}); err != nil {
			return err
		}
	} else {
		select {
		case <-arrived:
		case <-ctx.Done():
		case <-time.After(headStart):
		}
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	cases := newLoggedReader(spooled.reader(), r.read)
	if err := work(ctx, cases); err != nil {
		return err
	}
	r.out.noteInput(cases)
	return nil
}

// readThrough reads a body to its end before its first answer, so that what is
// said of it goes out in headers. Proxies drop trailers.
func (r *boardsRequest) readThrough(text io.Reader) error {
	cases := newLoggedReader(text, r.read)
	for {
		_, err := cases.Next()
		if errors.Is(err, io.EOF) {
			r.out.noteInput(cases)
			return nil
		}
		if err != nil {
			return err
		}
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
	options := corpus.ReadOptions{Name: q.name(), Strict: q.flag("strict", s.config.Strict)}
	if options.Name == "" {
		options.Name = "upload"
	}
	return options
}
