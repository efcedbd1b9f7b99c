package record

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/fangems/fangems/internal/textfile"
)

// margin is what may stand around records, in pasted text too.
const margin = " \t>\x1e\u00a0\u200b\ufeff"

// A jsonReader reads objects that have a line each, share lines, span lines, or
// are the items of an array. It only finds where they and their members end,
// which a json.Decoder cannot do past a damaged one. encoding/json says what is valid.
type jsonReader struct {
	lines   *textfile.Scanner
	rest    string // of the last line that was taken
	indent  int    // of that line
	inArray bool

	object     []byte // as far as it has been copied
	depth      int    // of brackets at its end
	delimiters []int  // where it has its own braces, colons and commas
}

// startsJSON tells an object, or an array of them, from prose such as "[round 2]".
func startsJSON(lines *textfile.Scanner) bool {
	line, _ := lines.Peek(0)
	text := bytes.TrimLeft(bytes.TrimPrefix(bytes.TrimLeft(line, margin), []byte("[")), margin)
	if len(text) == 0 && bytes.Contains(line, []byte("[")) {
		text, _ = lines.Peek(1)
	}
	inside, ok := bytes.CutPrefix(bytes.TrimLeft(text, margin), []byte("{"))
	inside = bytes.TrimLeft(inside, margin)
	return ok && (len(inside) == 0 || bytes.ContainsAny(inside[:1], `"'}`))
}

func (r *jsonReader) next(stop func() bool) (Record, bool) {
	for {
		r.rest = strings.TrimLeft(r.rest, margin+",")
		switch {
		case r.rest == "" || strings.HasPrefix(r.rest, "//") || strings.HasPrefix(r.rest, "# "):
			if _, ok := peek(r.lines, stop); !ok {
				return r.end()
			}
			r.takeLine()
		case r.rest[0] == '{':
			return r.readObject(), true
		case r.rest[0] == ']' && r.inArray, !r.inArray && opensArray(r.rest):
			r.inArray = !r.inArray
			r.rest = r.rest[1:]
		default:
			return r.damaged(r.lines.Number(), r.rest, "it does not start with '{'"), true
		}
	}
}

func opensArray(text string) bool {
	inside := strings.TrimLeft(text[1:], margin)
	return text[0] == '[' && (inside == "" || inside[0] == '{' || inside[0] == ']')
}

func (r *jsonReader) takeLine() {
	line, _ := r.lines.Scan()
	r.rest = string(line)
	r.indent = len(line) - len(bytes.TrimLeft(line, margin))
}

// end returns a last, damaged record if an array was left open.
func (r *jsonReader) end() (Record, bool) {
	if !r.inArray {
		return Record{}, false
	}
	r.inArray = false
	return Record{Line: r.lines.Number(), Fault: "the array of records has no closing ']': the file may have been cut short"}, true
}

// damaged gives up the rest of the line.
func (r *jsonReader) damaged(line int, text, cause string) Record {
	r.rest = ""
	return Record{Line: line, Fault: fmt.Sprintf("%.40q is not a JSON record: %s", text, cause)}
}

func (r *jsonReader) readObject() Record {
	line, indent, start := r.lines.Number(), r.indent, r.rest
	r.object, r.delimiters, r.depth = r.object[:0], r.delimiters[:0], 0
	for !r.copyObject() {
		// A record that was cut short must not swallow the next.
		next, ok := peek(r.lines, nil)
		text := bytes.TrimLeft(next, margin)
		if !ok || bytes.HasPrefix(text, []byte("{")) && len(next)-len(text) <= indent {
			return r.damaged(line, start, "it has no end")
		}
		if len(r.object)+len(next) > textfile.MaxLineLength {
			return r.damaged(line, start, fmt.Sprintf("it is longer than the limit of %d MiB", textfile.MaxLineLength>>20))
		}
		r.takeLine()
		r.rest = "\n" + r.rest[r.indent:]
	}
	if !json.Valid(r.object) {
		cause := json.Unmarshal(r.object, new(json.RawMessage))
		return Record{Line: line, Fault: fmt.Sprintf("%.40q is not a JSON record: %v", start, cause)}
	}
	if after := strings.TrimLeft(r.rest, margin); after != "" && !strings.ContainsAny(after[:1], ",{]/") {
		return r.damaged(line, start, fmt.Sprintf("%.20q follows it", after))
	}
	object, at := string(r.object), r.delimiters
	fields := make([]Field, 0, len(at)/2)
	for ; len(at) > 2; at = at[2:] {
		name := strings.TrimSpace(object[at[0]+1 : at[1]])
		value := strings.TrimSpace(object[at[1]+1 : at[2]])
		fields = append(fields, Field{Name: unquote(name), Value: value, JSON: true})
	}
	return Record{Line: line, Fields: fields}
}

// copyObject moves the line to the object, and reports whether that ended in it.
func (r *jsonReader) copyObject() bool {
	for r.rest != "" {
		token, length := nextToken(r.rest)
		r.rest = r.rest[length:]
		if token == "{" || token == "[" {
			r.depth++
		}
		if r.depth == 1 && (token == "{" || token == ":" || token == "," || token == "}") {
			r.delimiters = append(r.delimiters, len(r.object))
		}
		if token == "}" || token == "]" {
			r.depth--
		}
		r.object = append(r.object, token...)
		if r.depth == 0 {
			return true
		}
	}
	return false
}

// nextToken returns a string or a byte, and how much of the text it takes. What
// Python writes for floats that JSON lacks, and a pasted no-break space, become JSON.
func nextToken(text string) (token string, length int) {
	switch {
	case text[0] == '"':
		for length = 1; length < len(text) && text[length] != '"'; length++ {
			if text[length] == '\\' {
				length++
			}
		}
		length = min(length+1, len(text))
		return text[:length], length
	case strings.HasPrefix(text, "NaN"):
		return "null", len("NaN")
	case strings.HasPrefix(text, "Infinity"):
		return "1e999", len("Infinity")
	case strings.HasPrefix(text, "\u00a0"):
		return " ", len("\u00a0")
	}
	return text[:1], 1
}
