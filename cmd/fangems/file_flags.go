package main

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/internal/files"
	"github.com/fangems/fangems/internal/solve"
)

// inputFlags go wherever boards go in.
type inputFlags struct {
	limitFlags
	strict bool
}

func (f *inputFlags) register(cmd *cobra.Command) {
	f.limitFlags.register(cmd)
	cmd.Flags().BoolVar(&f.strict, "strict", false, "enforce the judge's promises: 50 boards a file, 12 × 20, some gem, none touching")
}

// registerRemember adds --remember, for a command whose boards go in to be solved.
func (f *limitFlags) registerRemember(cmd *cobra.Command) {
	cmd.Flags().Var((*remember)(&f.Remember), "remember", "the boards that go through the memo: all, or costly to leave out those that are cheaper to search")
	completeWith(cmd, "remember", solve.RememberAll.String(), solve.RememberCostly.String())
}

const outputUsage = "write to this `FILE`, which appears whole or not at all"

// registerOutput adds -o.
func registerOutput(cmd *cobra.Command, path *string, usage string) {
	cmd.Flags().StringVarP(path, "output", "o", "", usage)
	commandLineOnly(cmd.Flags(), "output")
}

// outputFlags go wherever answers come out.
type outputFlags struct {
	cmd *cobra.Command

	path, dir, extension, format, fields string
	keepFolders                          bool
}

func (f *outputFlags) register(cmd *cobra.Command) {
	f.cmd = cmd
	registerOutput(cmd, &f.path, outputUsage)
	flags := cmd.Flags()
	flags.StringVar(&f.dir, "out-dir", "", "write a .out file into this `DIR` for each input whose cases all have answers")
	flags.StringVar(&f.extension, "out-ext", "", "with --out-dir, the `ENDING` of the files, such as .ans (default: .out)")
	flags.BoolVar(&f.keepFolders, "keep-folders", false, "with --out-dir, the files keep their inputs' folders")
	flags.StringVar(&f.format, "format", "", "`NAME` of the output format: judge (the default), jsonl or csv")
	flags.StringVar(&f.fields, "fields", "", "`LIST` of columns for jsonl and csv: file,case,id,status,moves,length,key,source,error,board")
	completeWith(cmd, "format", "judge", "jsonl", "csv")
}

func (f *outputFlags) options() (options files.OutputOptions, err error) {
	if f.path != "" && f.dir != "" {
		return options, usagef("-o and --out-dir do not go together")
	}
	options.Path = f.path
	if err := f.setFolder(&options); err != nil {
		return options, err
	}
	options.Format, err = corpus.ParseFormat(f.format)
	if err != nil {
		return options, usagef("--format: %w", err)
	}
	options.Fields, err = corpus.ParseFields(f.fields)
	if err != nil {
		return options, usagef("--fields: %w", err)
	}
	if f.format == "" && options.Fields != nil {
		options.Format = corpus.JSONL
	}
	if err := options.Validate(); err != nil {
		return options, usagef("--fields: %w", err)
	}
	return options, nil
}

// setFolder fills in --out-dir and the flags that go with it.
func (f *outputFlags) setFolder(options *files.OutputOptions) error {
	switch {
	case f.dir == "" && f.extension != "" && onCommandLine(f.cmd, "out-ext"):
		return usagef("--out-ext goes with --out-dir")
	case f.dir == "" && f.keepFolders && onCommandLine(f.cmd, "keep-folders"):
		return usagef("--keep-folders goes with --out-dir")
	case f.dir == "":
		return nil
	case f.extension == "." || strings.ContainsAny(f.extension, `/\`):
		return usagef("--out-ext: want an ending such as .ans")
	case f.extension != "":
		options.Extension = "." + strings.TrimPrefix(f.extension, ".")
	}
	options.Folder = f.dir
	options.KeepFolders = f.keepFolders
	options.Arguments = f.cmd.Flags().Args()
	return nil
}
