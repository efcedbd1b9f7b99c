package main

import (
	"github.com/spf13/cobra"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/internal/files"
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

const outputUsage = "write to this `FILE`, which appears whole or not at all"

// registerOutput adds -o.
func registerOutput(cmd *cobra.Command, path *string, usage string) {
	cmd.Flags().StringVarP(path, "output", "o", "", usage)
	commandLineOnly(cmd.Flags(), "output")
}

// outputFlags go wherever answers come out.
type outputFlags struct{ path, dir, format, fields string }

func (f *outputFlags) register(cmd *cobra.Command) {
	registerOutput(cmd, &f.path, outputUsage)
	flags := cmd.Flags()
	flags.StringVar(&f.dir, "out-dir", "", "write a .out file into this `DIR` for each input whose cases all have answers")
	flags.StringVar(&f.format, "format", "", "`NAME` of the output format: judge (the default), jsonl or csv")
	flags.StringVar(&f.fields, "fields", "", "`LIST` of columns for jsonl and csv: file,case,id,status,moves,length,key,source,error,board")
	completeWith(cmd, "format", "judge", "jsonl", "csv")
}

func (f *outputFlags) options() (options files.OutputOptions, err error) {
	if f.path != "" && f.dir != "" {
		return options, usagef("-o and --out-dir do not go together")
	}
	options = files.OutputOptions{Path: f.path, Folder: f.dir}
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
