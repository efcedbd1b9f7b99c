package main

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

var updateReference = flag.Bool("update-reference", false, "rewrite the tables of docs/commands.md")

func TestTheReferenceMatchesTheCommandTree(t *testing.T) {
	const path, begin, end = "../../docs/commands.md", "## Commands\n", "## Variables\n"
	page, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	head, rest, _ := strings.Cut(string(page), begin)
	got, tail, _ := strings.Cut(rest, end)
	want := referenceTables(newRootCommand(&app{}))
	if *updateReference {
		if err := os.WriteFile(path, []byte(head+begin+want+end+tail), 0o600); err != nil {
			t.Fatal(err)
		}
	} else if got != want {
		t.Error("docs/commands.md is out of date: run go test ./cmd/fangems -run Reference -update-reference")
	}
	for _, code := range []int{exitOK, exitFailed, exitUsage, exitIncomplete} {
		if !strings.Contains(tail, fmt.Sprintf("\n| %d | ", code)) {
			t.Errorf("docs/commands.md lacks the exit code %d", code)
		}
	}
}

// referenceTables lists the commands, then the flags that several share, then each one's own.
func referenceTables(root *cobra.Command) string {
	type flagRow struct {
		name, meaning, variable string
		commands                []string
	}
	var (
		text strings.Builder
		rows []*flagRow
		walk func(*cobra.Command)
	)
	cell := strings.NewReplacer("|", `\|`, "<", "&lt;", "*", `\*`).Replace
	placeholder := strings.NewReplacer("string", "NAME", "uint", "N").Replace
	short := strings.NewReplacer("memo export, memo import, memo purge, memo stats, memo verify", "memo").Replace
	text.WriteString("\n| Command | Job |\n|---|---|\n")
	walk = func(cmd *cobra.Command) {
		name := strings.TrimPrefix(cmd.CommandPath(), "fangems ")
		if cmd == root {
			name = "all"
		} else if !cmd.HasSubCommands() {
			fmt.Fprintf(&text, "| `%s` | %s |\n", cell(name+strings.TrimPrefix(cmd.Use, cmd.Name())), cell(cmd.Short))
		}
		cmd.LocalFlags().VisitAll(func(f *pflag.Flag) {
			value, meaning := pflag.UnquoteUsage(f)
			row := flagRow{name: strings.TrimSpace("--" + f.Name + " " + placeholder(value)), meaning: cell(meaning), variable: "no"}
			if f.Shorthand != "" {
				row.name += "`, `-" + f.Shorthand
			}
			if !slices.Contains([]string{"", "0", "false", "[]"}, f.DefValue) {
				row.meaning += " (default: " + f.DefValue + ")"
			}
			if variableFor(f) != "" {
				row.variable = "yes"
			}
			i := slices.IndexFunc(rows, func(r *flagRow) bool {
				return r.name == row.name && r.meaning == row.meaning && r.variable == row.variable
			})
			if i < 0 {
				i, rows = len(rows), append(rows, &row)
			}
			rows[i].commands = append(rows[i].commands, name)
		})
		for _, sub := range cmd.Commands() {
			walk(sub)
		}
	}
	walk(root)
	text.WriteString("| `completion SHELL` | Print a completion script for bash, zsh, fish or powershell |\n")

	owner := func(r *flagRow) string {
		if len(r.commands) > 1 || r.commands[0] == "all" {
			return ""
		}
		return r.commands[0]
	}
	slices.SortStableFunc(rows, func(a, b *flagRow) int { return cmp.Or(cmp.Compare(owner(a), owner(b)), cmp.Compare(a.name, b.name)) })
	for i, r := range rows {
		if i == 0 {
			text.WriteString("\n## Shared flags\n\n| Flag | Commands | Meaning | Variable |\n|---|---|---|---|\n")
		} else if owner(r) != "" && owner(rows[i-1]) == "" {
			text.WriteString("\n## Flags of one command\n\n| Flag | Command | Meaning | Variable |\n|---|---|---|---|\n")
		}
		fmt.Fprintf(&text, "| `%s` | %s | %s | %s |\n", r.name, short(strings.Join(r.commands, ", ")), r.meaning, r.variable)
	}
	return text.String() + "\n"
}
