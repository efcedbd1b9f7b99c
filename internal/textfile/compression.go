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
	"github.com/ulikunitz/xz/lzma"
)

const (
	readSize  = 16 << 10
	maxWindow = 128 << 20 // the history that a compressed stream may ask for
	magicSize = 6         // shorter than any board, so waiting for it delays none
)

// A watchedReader remembers its failure, which a decompressor may pass on as its own.
type watchedReader struct {
	io.Reader
	failure error
	tail    [2]byte // the last bytes that were not 0
}

func (w *watchedReader) Read(p []byte) (int, error) {
	if w.failure != nil {
		return 0, w.failure
	}
	n, err := w.Reader.Read(p)
	data := bytes.TrimRight(p[:n], "\x00")
	for _, c := range data[max(len(data)-2, 0):] {
		w.tail = [2]byte{w.tail[1], c}
	}
	if err != io.EOF {
		w.failure = err
	}
	return n, err
}

// An unpacker is a file without its compression. It opens the file at the first Read.
type unpacker struct {
	file          watchedReader
	method        string
	content       io.Reader
	size, maxSize int64
}

// Unpack returns a file without its compression, of which more than maxSize
// bytes are [ErrTooLarge], unless that is 0.
func Unpack(file io.Reader, maxSize int64) io.Reader {
	return &unpacker{file: watchedReader{Reader: file}, maxSize: maxSize}
}

func (u *unpacker) Read(p []byte) (int, error) {
	if u.content == nil {
		content, err := u.open()
		if err != nil {
			return 0, err
		}
		u.content = content
	}
	n, err := u.content.Read(p)
	u.size += int64(n)
	if excess := u.size - u.maxSize; u.maxSize > 0 && excess > 0 {
		return max(n-int(excess), 0), contentErrorf("%w: the limit is %d bytes of text", ErrTooLarge, u.maxSize)
	}
	if err != io.EOF {
		return n, u.explain(err)
	}
	if u.method == "xz" && string(u.file.tail[:]) != "YZ" {
		return n, u.explain(io.ErrUnexpectedEOF) // the decoder takes a cut between blocks for the end
	}
	return n, io.EOF
}

func (u *unpacker) open() (content io.Reader, err error) {
	file := bufio.NewReaderSize(&u.file, readSize)
	head, _ := file.Peek(magicSize) // a short input is still an input, and a failure is remembered
	u.method = Compression(head)
	switch u.method {
	case "gzip":
		content, err = gzip.NewReader(file)
	case "zstd":
		// With a concurrency of 1 it starts no goroutine, and needs no closing.
		content, err = zstd.NewReader(file, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindow))
	case "bzip2":
		content = bzip2.NewReader(file)
	case "xz":
		content, err = xz.ReaderConfig{DictCap: maxWindow}.NewReader(file)
	default:
		content = file
	}
	return content, u.explain(err)
}

func (u *unpacker) explain(err error) error {
	switch {
	case err == nil:
		return nil
	case u.file.failure != nil:
		return u.file.failure
	case errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, io.EOF):
		return contentErrorf("the %s data is cut short: the file is truncated", u.method)
	case errors.Is(err, zstd.ErrWindowSizeExceeded), errors.Is(err, zstd.ErrDecoderSizeExceeded), errors.As(err, new(*lzma.ErrDictSize)):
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
	switch {
	case Compression(head) != "":
		return Compression(head) + " data that was compressed again: decompress it first"
	case len(head) > tarMagicAt && bytes.HasPrefix(head[tarMagicAt-1:], []byte("\x00ustar")):
		return "a tar archive: unpack it, and name the files in it"
	case bytes.HasPrefix(head, []byte("PK\x03\x04")):
		return "a zip archive or an office document: unpack it, or save it as plain text"
	case bytes.HasPrefix(head, []byte(`{\rtf`)), bytes.HasPrefix(head, []byte("%PDF-")):
		return "an RTF or PDF document: save it as plain text"
	case bytes.HasPrefix(head, []byte("PAR1\x15")):
		return "a Parquet file: save it as CSV or JSON Lines"
	}
	return ""
}
