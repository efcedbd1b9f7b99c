package main

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/fangems/fangems"
	"github.com/fangems/fangems/internal/solve"
)

// limitFlags bound the search of each board.
type limitFlags struct{ solve.Limits }

func (f *limitFlags) register(cmd *cobra.Command) {
	f.MaxMoves = fangems.JudgeMaxMoves
	cmd.Flags().Var((*count)(&f.MaxMoves), "max-moves", "the longest solution to look for; 0 means no limit")
	cmd.Flags().Var((*duration)(&f.Timeout), "timeout", "give up on a board after this long, such as 30s (default: never)")
}

// searchFlags go wherever searches run.
type searchFlags struct{ solve.PoolConfig }

func (f *searchFlags) register(cmd *cobra.Command) {
	cmd.Flags().VarP((*count)(&f.Jobs), "jobs", "j", "searches to run at once (default: one for each core)")
	cmd.Flags().Var((*size)(&f.Memory), "memory", "memory for all searches together (default: half of what the machine, its container or ulimit allows)")
	cmd.Flags().StringVar(&f.Kernel, "kernel", "auto", "the slide `KERNEL`: auto, avx512, avx2 or portable")
	completeWith(cmd, "kernel", "auto", "avx512", "avx2", "portable")
}

func (f *searchFlags) newPool() (*solve.Pool, error) {
	p, err := solve.NewPool(f.PoolConfig)
	if err != nil {
		return nil, usagef("%w", err)
	}
	return p, nil
}

// completeWith gives the shell a flag's values.
func completeWith(cmd *cobra.Command, flag string, values ...string) {
	// It fails only for a flag that does not exist or already has values.
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp)))
}

// A count is a flag that takes a whole number from 0 up.
type count int

func (c *count) Type() string   { return "N" }
func (c *count) String() string { return strconv.Itoa(int(*c)) }

func (c *count) Set(s string) error {
	n, err := strconv.ParseUint(s, 10, 31)
	if err != nil {
		return fmt.Errorf("want a whole number from 0 to %d", math.MaxInt32)
	}
	*c = count(n)
	return nil
}

// A duration is a flag that takes a length of time, in Go's units or in days.
type duration time.Duration

func (d *duration) Type() string { return "DURATION" }

func (d *duration) String() string {
	if *d == 0 {
		return "0"
	}
	return time.Duration(*d).String()
}

func (d *duration) Set(s string) error {
	scale := int64(1)
	if days, ok := strings.CutSuffix(s, "d"); ok {
		s = days + "h"
		scale = 24
	}
	value, err := time.ParseDuration(s)
	if err != nil || value < 0 || int64(value) > math.MaxInt64/scale {
		return errors.New("want a length of time, such as 500ms, 30s, 2h or 7d")
	}
	*d = duration(int64(value) * scale)
	return nil
}

// A size is a flag that takes a number of bytes.
type size int64

func (z *size) Type() string { return "SIZE" }

func (z *size) String() string {
	if *z == 0 {
		return "0"
	}
	return humanize.IBytes(uint64(*z))
}

func (z *size) Set(s string) error {
	n, err := humanize.ParseBytes(s)
	if err != nil || n > math.MaxInt64 {
		return errors.New("want a size, such as 512MiB or 4GiB")
	}
	*z = size(n)
	return nil
}

// A remember is a flag that takes a [solve.Remember].
type remember solve.Remember

func (r *remember) Type() string   { return "WHICH" }
func (r *remember) String() string { return solve.Remember(*r).String() }

func (r *remember) Set(s string) error {
	value, err := solve.ParseRemember(s)
	*r = remember(value)
	return err
}
