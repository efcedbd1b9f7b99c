package main

import (
	"cmp"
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
	f.Remember = solve.RememberAuto
	cmd.Flags().Var((*remember)(&f.Remember), "remember",
		"the boards that go through the memo: all, costly, or auto, which leaves cheap ones out of a long local run")
	completeWith(cmd, "remember", solve.RememberAuto.String(), solve.RememberAll.String(), solve.RememberCostly.String())
}

const outputUsage = "write to `FILE`, whole or not at all; .gz or .zst compresses it"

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
	flags.StringVar(&f.dir, "out-dir", "", "write a .out file into `DIR` for each fully answered input")
	flags.StringVar(&f.extension, "out-ext", "", "with --out-dir, the files' `ENDING` (default: .out)")
	flags.BoolVar(&f.keepFolders, "keep-folders", false, "with --out-dir, keep the inputs' folders")
	flags.StringVar(&f.format, "format", "", "the format's `NAME`: judge, jsonl or csv (default: by the output's ending, or judge)")
	flags.StringVar(&f.fields, "fields", "", "`LIST` of columns for jsonl and csv: file,case,id,status,moves,length,key,source,error,board")
	completeWith(cmd, "format", "judge", "jsonl", "csv")
}

// options is for plain answers.
func (f *outputFlags) options() (files.OutputOptions, error) {
	return f.optionsFor(corpus.AnswerRecords, corpus.Judge)
}

// optionsFor takes the format from --format, or else from the output's ending.
// With neither, --fields means jsonl, and otherwise it is the fallback.
func (f *outputFlags) optionsFor(records corpus.Records, fallback corpus.Format) (options files.OutputOptions, err error) {
	if f.path != "" && f.dir != "" {
		return options, usagef("-o and --out-dir do not go together")
	}
	options.Path = f.path
	if err := f.setFolder(&options); err != nil {
		return options, err
	}
	options.Fields, err = records.ParseFields(f.fields)
	if err != nil {
		return options, usagef("--fields: %w", err)
	}
	if options.Fields != nil {
		fallback = corpus.JSONL
	}
	format := cmp.Or(corpus.Format(f.format), files.FormatOf(f.path), files.FormatOf(options.Extension), fallback)
	options.Format, err = corpus.ParseFormat(string(format))
	if err != nil {
		return options, usagef("--format: %w", err)
	}
	// A command that may write the judge's format does so with no records.
	if options.Format != corpus.Judge || fallback != corpus.Judge {
		options.Records = records
	}
	if err := options.Validate(); err != nil {
		return options, usagef("--format: %w", err)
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
