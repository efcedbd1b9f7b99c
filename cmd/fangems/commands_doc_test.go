package main

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

var updateReference = flag.Bool("update-reference", false, "rewrite the generated part of docs/commands.md")

func TestTheReferenceMatchesTheCommandTree(t *testing.T) {
	t.Parallel()
	const path, begin = "../../docs/commands.md", "-update-reference -->\n"
	page, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	head, got, _ := strings.Cut(string(page), begin)
	want := reference(newRootCommand(&app{}))
	if *updateReference {
		if err := os.WriteFile(path, []byte(head+begin+want), 0o600); err != nil {
			t.Fatal(err)
		}
	} else if got != want {
		t.Error("docs/commands.md is out of date: run go test ./cmd/fangems -run Reference -update-reference")
	}
	for _, code := range []int{exitOK, exitFailed, exitUsage, exitIncomplete} {
		if !strings.Contains(head, fmt.Sprintf("\n| %d | ", code)) {
			t.Errorf("docs/commands.md lacks the exit code %d", code)
		}
	}
}

// reference lists the conflicts, the flags that several commands share, and then each command with its own.
func reference(root *cobra.Command) string {
	var text strings.Builder
	var pairs []string
	for _, pair := range conflicts {
		pairs = append(pairs, fmt.Sprintf("`--%s`/`--%s`", pair[0], pair[1]))
	}
	fmt.Fprintf(&text, "\nThe conflicts are %s.\n", strings.Join(pairs, ", "))

	commands := leaves(root)
	users := map[string][]string{} // of each flag, by its line
	for _, cmd := range commands {
		for _, line := range flagLines(cmd) {
			users[line] = append(users[line], commandName(cmd))
		}
	}
	shared := map[string][]string{"every command": flagLines(root)} // by who has them
	groups := []string{"every command"}
	for _, cmd := range commands {
		for _, line := range flagLines(cmd) {
			if len(users[line]) == 1 || users[line][0] != commandName(cmd) {
				continue
			}
			group := strings.Replace(strings.Join(users[line], ", "), "memo export, memo import, memo purge, memo stats, memo verify", "memo", 1)
			if shared[group] == nil {
				groups = append(groups, group)
			}
			shared[group] = append(shared[group], line)
		}
	}
	text.WriteString("\n## Shared flags\n")
	for _, group := range groups {
		fmt.Fprintf(&text, "\nFor %s:\n\n%s", group, strings.Join(shared[group], ""))
	}

	text.WriteString("\n## Commands\n")
	for _, cmd := range commands {
		fmt.Fprintf(&text, "\n### `%s%s`\n\n%s.\n", commandName(cmd), strings.TrimPrefix(cmd.Use, cmd.Name()), cmd.Short)
		if own := slices.DeleteFunc(flagLines(cmd), func(line string) bool { return len(users[line]) > 1 }); len(own) > 0 {
			text.WriteString("\n" + strings.Join(own, ""))
		}
	}
	return text.String()
}

func leaves(cmd *cobra.Command) (commands []*cobra.Command) {
	if !cmd.HasSubCommands() {
		return []*cobra.Command{cmd}
	}
	for _, sub := range cmd.Commands() {
		commands = append(commands, leaves(sub)...)
	}
	return commands
}

func commandName(cmd *cobra.Command) string { return strings.TrimPrefix(cmd.CommandPath(), "fangems ") }

func flagLines(cmd *cobra.Command) (lines []string) {
	escape := strings.NewReplacer("<", "&lt;", "*", `\*`).Replace
	cmd.LocalFlags().VisitAll(func(f *pflag.Flag) {
		value, meaning := pflag.UnquoteUsage(f)
		name := "`" + strings.TrimSpace("--"+f.Name+" "+value) + "`"
		if f.Shorthand != "" {
			name = "`-" + f.Shorthand + "`/" + name
		}
		if variableFor(f) == "" {
			name += "†"
		}
		if !slices.Contains([]string{"", "0", "false", "[]"}, f.DefValue) {
			meaning += " (default: " + f.DefValue + ")"
		}
		lines = append(lines, fmt.Sprintf("- %s: %s\n", name, escape(meaning)))
	})
	return lines
}
