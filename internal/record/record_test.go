package record_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/fangems/fangems/internal/record"
	"github.com/fangems/fangems/internal/textfile"
)

func readAll(input string) (records []record.Record) {
	reader := record.Start(textfile.NewScanner(strings.NewReader(input), 0), func(names []string) bool { return record.Index(names, "id") >= 0 })
	for reader != nil {
		r, ok := reader.Next(nil)
		if !ok {
			break
		}
		records = append(records, r)
	}
	return records
}

// describe gives each record's line, and then its fields, or "!" for a fault.
func describe(records []record.Record) string {
	var words []string
	for _, r := range records {
		words = append(words, fmt.Sprintf("%d:", r.Line))
		if r.Fault != "" {
			words = append(words, "!")
		}
		for _, f := range r.Fields {
			words = append(words, f.Name+"="+f.Value)
		}
	}
	return strings.Join(words, " ")
}

func examples() map[string]string {
	return map[string]string{
		`{"z": [1, {"a": 2}], "\u0069d" : "a,\"}"}`:     `1: z=[1, {"a": 2}] id="a,\"}"`,
		"[{},\n {\"a\":\n  1}]":                         "1: 2: a=1",
		`{"a":NaN,"b":[-Infinity],"c":"NaN"}`:           `1: a=null b=[-1e999] c="NaN"`,
		"{\"a\":1,\n{\"a\":2}\n{\"a\":x}\noops\n{}":     "1: ! 2: a=2 3: ! 4: ! 5:",
		"{\"id\":\"\xe9\"}\n{\"a\":\"\xe9\"}":           "1: ! 2: a=\"\xe9\"",
		"{}\n```\n{}":                                   "1:",
		"ID ;b;\n1;\"x\n\n```\n\"\"y\"\"\"\n;;\n2":      "2: ID=1 b=x\n\n```\n\"y\" 7: ID=2 b=",
		"id,b\n1,D,L,\nb,id\nx,2":                       "2: id=1 b=D,L 4: b=x id=2",
		"id,b\n5\" disk,a\n6\" disk,b":                  `2: id=5" disk b=a 3: id=6" disk b=b`,
		"id,b\n1,\"open\n2,\"shut\"\n3\",\"open\n4,end": "2: ! 3: id=2 b=shut 4: ! 5: id=4 b=end",
		"[round 2]\n{}":                                 "",
		"a,b\n1,2":                                      "",
	}
}

func TestRecords(t *testing.T) {
	for input, want := range examples() {
		if got := describe(readAll(input)); got != want {
			t.Errorf("%q:\ngot  %q\nwant %q", input, got, want)
		}
	}
}

func TestValuesAsText(t *testing.T) {
	r := readAll(`{"A": 1, "a": "\u00e9", "List": [1, 2], "none": null}`)[0]
	for name, want := range map[string]string{"A": "1", "a": "é", "list": "[1,2]", "none": ""} {
		if f, ok := r.Get(name); !ok || f.Text() != want || f.Null() != (name == "none") {
			t.Errorf("%s: got %+v, want %q", name, f, want)
		}
	}
	if f, ok := r.Get("absent"); ok {
		t.Errorf("got %+v", f)
	}
}

func FuzzRecords(f *testing.F) {
	for input := range examples() {
		f.Add(input)
	}
	f.Fuzz(func(t *testing.T, input string) {
		for _, r := range readAll(input) {
			for _, field := range r.Fields {
				if field.JSON && !json.Valid([]byte(field.Value)) {
					t.Errorf("%+v is not JSON", field)
				}
			}
		}
	})
}
