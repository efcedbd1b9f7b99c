package corpus

import (
	"regexp"
	"strconv"
	"strings"
)

// printedList finds the items of a list as a program prints it:
//
//	['###', '# #']   ('###', '# #')                     Python
//	['###' '# #']    array(['###', '# #'], dtype='<U3') NumPy
//	[###, # #]                                          DuckDB
//	{###,"# #"}                                         Postgres
var printedList = regexp.MustCompile(`(?s)^(?:array\(\[(.*)\](?:,\s*dtype=[^()]*)?\)|\[(.*)\]|\((.*)\)|\{(.*)\})$`)

func startsList(text string) bool {
	return text != "" && strings.IndexByte("[({", text[0]) >= 0 || strings.HasPrefix(text, "array(")
}

// splitList returns the rows in a printed list, and reports whether it is one.
func splitList(text string) (rows []string, ok bool) {
	match := printedList.FindStringSubmatch(text)
	if match == nil {
		return nil, false
	}
	items := strings.Join(match[1:], "")
	for strings.TrimSpace(items) != "" {
		var row string
		row, items, ok = cutItem(items)
		if !ok {
			return nil, false
		}
		rows = append(rows, row)
	}
	return rows, true
}

// cutItem takes the first item and its separator. An item with no quotes keeps
// its indentation, which places it in an outline.
func cutItem(items string) (row, rest string, ok bool) {
	quoted := strings.TrimPrefix(strings.TrimSpace(items), "np.str_(")
	if quoted == "" || quoted[0] != '\'' && quoted[0] != '"' {
		row, rest, _ = strings.Cut(items, ",")
		return row, strings.TrimPrefix(rest, " "), strings.Contains(row, "#") && !strings.ContainsAny(row, `'"[]`)
	}
	row, rest, ok = strings.Cut(quoted[1:], quoted[:1])
	if strings.Contains(row, `\`) {
		if unescaped, err := strconv.Unquote(`"` + row + `"`); err == nil {
			row = unescaped
		}
	}
	rest = strings.TrimPrefix(strings.TrimPrefix(rest, ")"), ",")
	return row, strings.TrimPrefix(rest, " "), ok
}
