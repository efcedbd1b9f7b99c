package main

import (
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

func TestATypedFlagBeatsAVariable(t *testing.T) {
	for _, row := range []struct{ variables, line, wantFilled string }{
		{"POSTGRES=a", "memo purge --postgres=b", ""},
		{"CLUSTER=1 CACHE=a", "memo purge --cache=b", ""},
		{"CLUSTER=1 CACHE=a", "memo purge", "cache cluster"},
		{"CLUSTER=1 POSTGRES=a", "memo verify --postgres=b", "cluster"},
		{"CLUSTER=1", "memo import --cache=b", ""},
		{"CLUSTER=1 NO_CACHE=1", "solve --cache=b", ""},
		{"CLUSTER=1", "solve --no-cache", ""},
		{"CLUSTER=1", "solve --no-cache=false", "cluster"},
		{"CLUSTER=1 PACK=4", "solve --pack=8", "cluster"},
		{"CLUSTER=1", "serve --batches=b", ""},
		{"CACHE=a", "solve --no-cache", ""},
		{"NO_CACHE=1", "solve --cluster", ""},
		{"STRICT=0", "check --exact", ""},
		{"NO_CACHE=1", "check --cache=b", ""},
		{"NO_CACHE=1", "show --cache=b", ""},
		{"OUT_DIR=a", "solve -o b", ""},
		{"OUT_DIR=a", "collect -o b", ""},
		{"FIELDS=case", "solve --format=judge", ""},
		{"FIELDS=case", "solve --format=csv", "fields"},
		{"FORMAT=judge", "generate --fields=board", ""},
		{"FORMAT=csv", "collect --fields=case", "format"},
		{"MOVES=4 PER_LENGTH=1 UNIQUE=1 HARDEST=1", "generate --unsolvable", ""},
		{"UNSOLVABLE=1", "generate --moves=4", ""},
		{"UNSOLVABLE=1", "generate --unique", ""},
		{"UNSOLVABLE=1", "generate --hardest", ""},
		{"TEMPLATE=a", "generate --size=8x8", ""},
		{"QUIET=1", "worker --log-level=debug", ""},
		{"QUIET=1", "worker", "quiet"},
		{"COUNT=5", "generate --per-length=2", ""},
		{"PER_LENGTH=2", "generate --count=10", ""},
		{"COUNT=5 PER_LENGTH=2", "generate", "count per-length"},
		{"MAX_MOVES=6", "generate --moves=4..6", "max-moves"},
		{"MAX_MOVES=0", "generate --moves=4..6", "max-moves"},
		{"MAX_MOVES=1", "show --moves=DLUR", "max-moves"},
		{"EXACT=1", "check --strict=false", ""},
		{"EXACT=1", "check --strict", "exact"},
	} {
		t.Run(row.variables+" "+row.line, func(t *testing.T) {
			setVariables(t, row.variables)
			cmd, args, err := newRootCommand(newApp(nil, io.Discard, io.Discard)).Find(strings.Fields(row.line))
			if err == nil {
				err = cmd.ParseFlags(args)
			}
			if err != nil {
				t.Fatal(err)
			}
			var typed, filled []string
			cmd.Flags().Visit(func(flag *pflag.Flag) { typed = append(typed, flag.Name) })
			if err := flagsFromEnvironment(cmd.Flags()); err != nil {
				t.Fatal(err)
			}
			cmd.Flags().Visit(func(flag *pflag.Flag) {
				if !slices.Contains(typed, flag.Name) {
					filled = append(filled, flag.Name)
				}
				if onCommandLine(cmd, flag.Name) != slices.Contains(typed, flag.Name) {
					t.Errorf("--%s is not known for what it is: %v were typed", flag.Name, typed)
				}
			})
			if got := strings.Join(filled, " "); got != row.wantFilled {
				t.Errorf("variables set %q, want %q", got, row.wantFilled)
			}
		})
	}
}

func TestConflictsAndLimitsNameRealFlags(t *testing.T) {
	t.Parallel()
	names := slices.Collect(maps.Keys(flagLimits))
	for _, pair := range conflicts {
		names = append(names, pair[:]...)
	}
	commands := leaves(newRootCommand(&app{}))
	for _, setting := range names {
		name, _, _ := strings.Cut(setting, "=")
		if !slices.ContainsFunc(commands, func(cmd *cobra.Command) bool { return cmd.Flag(name) != nil }) {
			t.Errorf("no command has --%s", name)
		}
	}
}

func setVariables(t *testing.T, variables string) {
	for _, inherited := range os.Environ() {
		if name, _, _ := strings.Cut(inherited, "="); strings.HasPrefix(name, "FANGEMS_") {
			t.Setenv(name, "")
		}
	}
	for variable := range strings.FieldsSeq(variables) {
		name, value, _ := strings.Cut(variable, "=")
		t.Setenv("FANGEMS_"+name, value)
	}
}

func TestAnIdleFlagIsReportedThoughItsVariableIsSet(t *testing.T) {
	setVariables(t, "POSTGRES=a REDIS=a PACK=4")
	var stderr strings.Builder
	args := []string{"solve", "-q", "--cache", filepath.Join(t.TempDir(), "memo.db"), "--postgres=b"}
	code := run(t.Context(), args, strings.NewReader(easyBoard), io.Discard, &stderr)
	if want := "fangems: warning: --postgres has no effect without --cluster\n"; code != exitOK || stderr.String() != want {
		t.Errorf("exit code %d, and %q", code, &stderr)
	}
}

func TestADatabaseIsNamedWithoutItsPassword(t *testing.T) {
	for url, want := range map[string]string{
		"": "127.0.0.1:5432/fangems",
		"postgres://u:hunter2@a:1,b:2/db?search_path=gems": "a:1,b:2/db (schema gems)",
		"postgres://u@[::1]:1/db?password=hunter2":         "[::1]:1/db",
		"host=a port=1 user=u password=hunter2":            "a:1/u",
	} {
		flags := clusterFlags{postgres: url}
		if got := flags.database(); got != "Postgres at "+want {
			t.Errorf("%q is called %q, want %q", url, got, want)
		}
	}
}
