package textfile

import (
	"bufio"
	"bytes"
	"compress/bzip2"
	"errors"
	"io"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/ulikunitz/xz"
)

const (
	readSize   = 16 << 10
	maxNesting = 3         // layers of compression
	maxWindow  = 128 << 20 // the history that a compressed stream may ask for
	magicSize  = 6         // shorter than any board, so waiting for it delays none
)

// A watchedReader remembers its failure, which a decompressor may pass on as its own.
type watchedReader struct {
	io.Reader
	failure error
	tail    [2]byte // the last bytes that were not 0
}

func (w *watchedReader) Read(p []byte) (int, error) {
	n, err := w.Reader.Read(p)
	data := bytes.TrimRight(p[:n], "\x00")
	for _, c := range data[max(len(data)-2, 0):] {
		w.tail = [2]byte{w.tail[1], c}
	}
	if err != nil && err != io.EOF {
		w.failure = err
	}
	return n, err
}

// content is a file without its compression. It opens the file at the first Read.
type content struct {
	file, unpacked io.Reader
	size, maxSize  int64
	beforeWide     func() error
}

// Unpack returns a file without its compression, of which more than maxSize
// bytes are [ErrTooLarge]. It calls beforeWide from Read before each layer of
// xz, zstd or bzip2, whose windows take megabytes, and fails with its error.
func Unpack(file io.Reader, maxSize int64, beforeWide func() error) io.Reader {
	return &content{file: file, maxSize: maxSize, beforeWide: beforeWide}
}

func (c *content) Read(p []byte) (n int, err error) {
	if c.unpacked == nil {
		c.unpacked, err = unpack(c.file, c.beforeWide)
		if err != nil {
			return 0, err
		}
	}
	n, err = c.unpacked.Read(p)
	c.size += int64(n)
	if excess := c.size - c.maxSize; c.maxSize > 0 && excess > 0 {
		return n - int(excess), contentErrorf("%w: the limit is %d bytes of text", ErrTooLarge, c.maxSize)
	}
	return n, err
}

// unpack undoes each layer of compression, whose first bytes say what it is.
func unpack(r io.Reader, beforeWide func() error) (io.Reader, error) {
	for range maxNesting + 1 {
		layer := &unpacker{source: watchedReader{Reader: r}, beforeWide: beforeWide}
		layer.in = bufio.NewReaderSize(&layer.source, readSize)
		if err := layer.open(); err != nil || layer.method == "" {
			return layer, err
		}
		r = layer
	}
	return nil, contentErrorf("compressed more than %d times over", maxNesting)
}

// An unpacker undoes one layer of compression, or none.
type unpacker struct {
	source watchedReader
	in     *bufio.Reader
	method string
	out    io.Reader
	gzip   gzip.Reader

	beforeWide func() error // may be nil
}

func (u *unpacker) open() (err error) {
	_, _ = u.in.Peek(magicSize) // a short input is still an input, and a failure is remembered
	if u.source.failure != nil && u.in.Buffered() == 0 {
		return u.source.failure
	}
	head, _ := u.in.Peek(u.in.Buffered())
	if what := foreignFormat(head); what != "" {
		return contentErrorf("not plain text but %s", what)
	}
	u.method = Compression(head)
	if u.method != "" && u.method != "gzip" && u.beforeWide != nil {
		if err := u.beforeWide(); err != nil {
			return err
		}
	}
	switch u.method {
	case "gzip":
		// One member at a time, since anything may have been joined on after it.
		err = u.gzip.Reset(u.in)
		u.gzip.Multistream(false)
		u.out = &u.gzip
	case "zstd":
		// With a concurrency of 1 it starts no goroutine, and needs no closing.
		u.out, err = zstd.NewReader(u.in, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindow))
	case "bzip2":
		u.out = bzip2.NewReader(u.in)
	case "xz":
		u.out, err = xz.ReaderConfig{DictCap: maxWindow}.NewReader(u.in)
	default:
		u.out = u.in
	}
	return u.explain(err)
}

func (u *unpacker) Read(p []byte) (int, error) {
	for {
		if u.out == nil {
			if err := u.open(); err != nil {
				return 0, err
			}
		}
		if u.source.failure != nil && u.method == "" && u.in.Buffered() == 0 {
			return 0, u.source.failure
		}
		n, err := u.out.Read(p)
		if err == io.EOF && u.method == "xz" && string(u.source.tail[:]) != "YZ" {
			err = io.ErrUnexpectedEOF // the decoder takes a cut between blocks for the end
		}
		if err != io.EOF {
			return n, u.explain(err)
		}
		if u.method != "gzip" {
			return n, io.EOF
		}
		u.out = nil
		if n > 0 {
			return n, nil
		}
	}
}

func (u *unpacker) explain(err error) error {
	switch {
	case err == nil:
		return nil
	case u.source.failure != nil:
		return u.source.failure
	case errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, io.EOF):
		return contentErrorf("the %s data is cut short: the file is truncated", u.method)
	case errors.Is(err, zstd.ErrWindowSizeExceeded), errors.Is(err, zstd.ErrDecoderSizeExceeded):
		return contentErrorf("the %s data needs a window past the limit of %d MiB: decompress it first", u.method, maxWindow>>20)
	}
	return contentErrorf("the %s data is damaged: %w", u.method, err)
}

// Compression names the method that some data starts like, or is "".
func Compression(head []byte) string {
	switch magic := string(head[:min(len(head), magicSize)]); {
	case strings.HasPrefix(magic, "\x1f\x8b"):
		return "gzip"
	case strings.HasPrefix(magic, "\x28\xb5\x2f\xfd"), len(magic) > 3 && magic[0]>>4 == 5 && magic[1:4] == "\x2a\x4d\x18":
		return "zstd"
	case len(magic) == magicSize && magic[:3] == "BZh" && (magic[4:] == "1A" || magic[4:] == "\x17\x72"):
		return "bzip2"
	case strings.HasPrefix(magic, "\xfd7zXZ"):
		return "xz"
	}
	return ""
}

// foreignFormat names a kind of file that people give by mistake, and what to do with it.
func foreignFormat(head []byte) string {
	const tarMagicAt = 257
	if len(head) > tarMagicAt && head[tarMagicAt-1] == 0 && bytes.HasPrefix(head[tarMagicAt:], []byte("ustar")) {
		return "a tar archive: unpack it, and name the files in it"
	}
	for _, format := range [...]struct{ magic, what string }{
		{"PK\x03\x04", "a zip archive or an office document: unpack it, or save it as plain text"},
		{"PK\x05\x06", "an empty zip archive"},
		{"7z\xbc\xaf", "a 7z archive: unpack it, and name the files in it"},
		{"Rar!\x1a", "a RAR archive: unpack it, and name the files in it"},
		{"\x04\x22\x4d\x18", "lz4 data: decompress it first"},
		{"\x1f\x9d", "data from compress (.Z): decompress it first"},
		{"\xd0\xcf\x11\xe0", "an office document: save it as plain text"},
		{"{\\rtf", "an RTF document: save it as plain text"},
		{"PAR1\x15", "a Parquet file: save it as CSV or JSON Lines"},
		{"%PDF-", "a PDF document: copy the boards into a text file"},
		{"\x89PNG", "a PNG image"},
		{"\xff\xd8\xff", "a JPEG image"},
		{"\x7fELF", "a program (binary data)"},
	} {
		if bytes.HasPrefix(head, []byte(format.magic)) {
			return format.what
		}
	}
	return ""
}
