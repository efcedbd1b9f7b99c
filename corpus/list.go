package corpus

import (
	"strconv"
	"strings"
)

func startsList(text string) bool {
	return text != "" && strings.IndexByte("[({", text[0]) >= 0 || strings.HasPrefix(text, "array(")
}

// splitList returns the rows in a list as a program prints it, and reports whether it is one.
//
//	["###","# #"]                                       JSON
//	['###', '# #']   ('###', '# #')                     Python
//	['###' '# #']    array(['###', '# #'], dtype='<U3') NumPy
//	[###, # #]                                          DuckDB
//	{###,"# #"}                                         Postgres
func splitList(list string) (rows []string, ok bool) {
	if inner, ok := strings.CutPrefix(list, "array("); ok {
		list = inner[:strings.LastIndexByte(inner, ']')+1]
	}
	if len(list) < 2 {
		return nil, false
	}
	if brackets := list[:1] + list[len(list)-1:]; brackets != "[]" && brackets != "()" && brackets != "{}" {
		return nil, false
	}
	rows = make([]string, 0, strings.Count(list, ",")+1)
	for items := list[1 : len(list)-1]; strings.TrimSpace(items) != ""; {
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
		// Python's \xa0 is a character, where Go's is a byte.
		if unescaped, err := strconv.Unquote(`"` + strings.ReplaceAll(row, `\x`, `\u00`) + `"`); err == nil {
			row = unescaped
		}
	}
	rest = strings.TrimPrefix(rest, ")")
	if after, ok := strings.CutPrefix(strings.TrimSpace(rest), ","); ok {
		rest = after
	}
	return row, strings.TrimPrefix(rest, " "), ok
}
