package corpus_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/fangems/fangems/corpus"
)

func TestJSON(t *testing.T) {
	t.Parallel()
	a, b, c := jsonLine(gridA), jsonLine(gridB), jsonLine(gridC)
	array := "[" + replace(a+b, "\n", ",") + strings.TrimSpace(c) + "]"
	pretty := func(text string) string {
		indented, err := json.MarshalIndent(json.RawMessage(text), "", "  ")
		if err != nil {
			t.Fatal(err)
		}
		return string(indented) + "\n"
	}
	for _, e := range []example{
		{"lines", a + b + c, "ABC", ""},
		{"blank lines and comments", "// export\n" + a + "\n# the second\n" + b + "\n\n" + c, "ABC", ""},
		{"spaced", replace(a+b+c, ",", ", ", ":", ": "), "ABC", ""},
		{"unevenly spaced", strings.Replace(a, ",", ", ", 1) + replace(b, "@", `\u0040`), "AB", ""},
		{"one line", replace(a+b+c, "\n", ""), "ABC", ""},
		{"array", array, "ABC", ""},
		{"array of lines", "[\n" + replace(a+b, "\n", ",\n") + c + "]\n", "ABC", ""},
		{"pretty array", pretty(array), "ABC", ""},
		{"pretty records", pretty(a) + pretty(b) + pretty(c), "ABC", ""},
		{"lists of rows", replace(a+b+c, `{"board":`, "", "}", ""), "ABC", ""},
		{"one string", `{"board":"` + replace(gridA, "\n", `\n`) + "\"}\n" + `{"Board":"` + replace(sizedB, "\n", `\r\n`) + `"}`, "AB", ""},
		{"other keys", replace(a, "]}", `],"note":{"x":["}"]}}`), "A", ""},
		{"dots and no-break spaces", replace(a, "  ", "..") + replace(b, " ", "\u00a0", ":", ":\u00a0"), "AB", ""},
		{"title", "Round 2\n" + a, "A", ""},
		{"fenced", "```json\n" + a + b + "```\nDone.\n", "AB", ""},
		{"between judge files", clean + a + clean, "ABCAABC", ""},
		{"cut record", a + b[:30] + "\n" + c, "A!C", "case 2: line 2: "},
		{"record cut at a comma", a + b[:22] + "\n" + c, "A!C", "is not a JSON record"},
		{"cut at the end", a + b[:22], "A!", "is not a JSON record"},
		{"start lost", b[5:] + c, "!C", "case 1: line 1"},
		{"text", a + "not a record\n" + c, "A!C", `"not a record" is not a JSON record`},
		{"number", a + "42\n" + c, "A!C", `"42" is not a JSON record`},
		{"list", a + "[1, 2]\n" + c, "A!C", "is not a JSON record"},
		{"empty object", "{}\n" + c, "!C", `no "board"`},
		{"Python", replace(a, `"`, "'") + c, "!C", "is not a JSON record"},
		{"no board", `{"id":1}` + "\n" + c, "!C", `line 1: the record has no "board"`},
		{"no rows", `{"board":[]}` + "\n" + c, "!C", "no rows"},
		{"empty row", replace(a, `"#1  2#"`, `"#1  2#",""`), "!", "row 3: the row is empty"},
		{"bad square", a + replace(b, "@", "7"), "A!", "case 2: line 2: row 3, column 3: unknown character '7'"},
		{"text after", replace(a, "}", "} ok") + c, "!C", `"ok" follows it`},
		{"floats of Python", replace(a, "]}", `],"x":NaN,"y":[-Infinity]}`), "A", ""},
		{"two boards", replace(a, "]}", `],"board":[]}`), "!", `more than one "board"`},
		{"array cut short", "[\n" + a, "A!", "no closing ']'"},
	} {
		for _, saving := range savings() {
			t.Run(e.name+"/"+saving.name, func(t *testing.T) { read(saving.of(e.input)).expect(t, e.outline, e.message) })
		}
	}
}

func ids(r reading) (ids []string) {
	for _, c := range r.cases {
		ids = append(ids, c.ID)
	}
	return ids
}

func TestIDsPassThroughAsJSON(t *testing.T) {
	t.Parallel()
	var input strings.Builder
	for _, id := range []string{`"a\u0000\"b"`, "12345678901234567890123", `{"set": [1, 2]}`, "null", "NaN"} {
		input.WriteString(`{"id": ` + id + "," + jsonLine(gridC)[1:])
	}
	input.WriteString(`{"id":"no board"}`)
	want := []string{`"a\u0000\"b"`, "12345678901234567890123", `{"set":[1,2]}`, "", "", `"no board"`}
	if got := ids(read(input.String())); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestCSV(t *testing.T) {
	t.Parallel()
	lines := func(grid string) string { return `"` + strings.TrimSpace(grid) + `"` }
	slashes := func(grid string) string { return replace(strings.TrimSpace(grid), "\n", "/") }
	list := func(grid string) string { return `"` + replace(jsonLine(grid)[9:], `"`, `""`, "}\n", `"`) }
	for _, e := range []example{
		{"lists", "id,board\n1," + list(gridA) + "\n2," + list(gridB) + "\n", "AB", ""},
		{"lines in a cell", "board,moves\n" + lines(gridA) + ",D\n" + lines(gridB) + ",\n", "AB", ""},
		{"semicolons", "sep=;\nResults\n\nID;Board\na;" + slashes(gridA) + "\n;\nb;" + slashes(gridB) + "\n", "AB", ""},
		{"tabs", "\"id\"\t\"board\"\n\t" + slashes(gridA) + "\n", "A", ""},
		{"one column", "board\n" + list(gridA) + "\n\"\"\n" + lines(gridC), "A!C", "the board has no rows"},
		{"joined", "board,id\n" + list(gridA) + ",1\nid,board\n2," + list(gridB) + "\n" + clean, "ABABC", ""},
		{"short record", "id,board\n1," + list(gridA) + "\n2\n3," + list(gridC), "A!C", "line 3: the board has no rows"},
		{"lost quote", "id,board\n1," + list(gridA)[:22] + "\n3," + list(gridC), "!C", "not a list of rows"},
		{"open quote", "id,board\n1,\"#####\n3," + list(gridC), "!C", "line 2: not a CSV record: a quote is missing"},
		{"quotes in an unquoted cell", "id\tboard\n5\" disk\t" + replace(jsonLine(gridA)[9:], "}\n", "") + "\n3\t" + list(gridC), "AC", ""},
	} {
		for _, saving := range savings() {
			t.Run(e.name+"/"+saving.name, func(t *testing.T) { read(saving.of(e.input)).expect(t, e.outline, e.message) })
		}
	}
}

// printedLists are gridC as programs print a list of its rows.
func printedLists() []string {
	return []string{
		`["#####","#2 2#","#####"]`, `['#####', '#2 2#', '#####']`, `('#####', '#2\xa02#', '#####',)`,
		`['#####' '#2 2#' '#####']`, "['#####' '#2 2#'\n '#####']", "array(['#####', '#2 2#',\n       '#####'], dtype='<U5')",
		`[np.str_('#####'), np.str_('#2 2#'), np.str_('#####')]`, `[#####, #2 2#, #####]`, `[ #####,  #2 2#,  #####]`,
		`[' #####',  #2 2#, ' #####']`, `{#####,"#2 2#",#####}`, `"[\"#####\",\"#2 2#\",\"#####\"]"`,
	}
}

func TestPrintedLists(t *testing.T) {
	t.Parallel()
	inCSV := func(list string) string { return `"` + replace(list, `"`, `""`) + "\"\n" }
	for _, list := range printedLists() {
		inJSON, _ := json.Marshal(map[string]string{"board": list})
		read(string(inJSON)).expect(t, "C", "")
		read(",id,board\n0,a,"+inCSV(list)+"1,b,"+inCSV(list)).expect(t, "CC", "")
	}
	read("board\n['#####' '#2 2#' '#####']\n").expect(t, "C", "")
	for _, list := range []string{`['#####', '#2 2#', '###...`, `['#####' ... '#2 2#' '#####']`, `[#####, NULL, #2 2#, #####]`, `['#####', '#2 2#]`} {
		read("board\n"+inCSV(list)).expect(t, "!", "not a list of rows")
	}
	read(`{"board":{"0":["#####","#2 2#","#####"]}}`).expect(t, "!", `orient="records"`)
}

func TestRecordsAreKeptOnRequest(t *testing.T) {
	t.Parallel()
	const input = `{"z": [1, 2], "board": "#####/#2 2#/#####", "a": "x"}` + "\n"
	if got := read(input); got.cases[0].Record != nil {
		t.Errorf("got %+v unasked", got.cases[0].Record)
	}
	got := readFrom(strings.NewReader(input+sizedA), corpus.ReadOptions{KeepRecords: true})
	if names := got.cases[0].Record.Names(); !slices.Equal(names, []string{"z", "board", "a"}) || got.cases[1].Record != nil {
		t.Errorf("got %q and %+v", names, got.cases[1].Record)
	}
}

func TestCSVWithOnlyAHeader(t *testing.T) {
	t.Parallel()
	for _, header := range []string{"id,board\n", "board", "\ufeff\"ID\";\"Board\"\r\n\r\n"} {
		read(header).expect(t, "", "the CSV has only a header")
	}
	read("id,board\n1,#####/#2 2#/#####\nid,board\n").expect(t, "C", "")
}
