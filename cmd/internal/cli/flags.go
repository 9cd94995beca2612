package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/loopsim/loopsim/scenarios/lab"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/record"
)

// funcFlag is a flag whose text is parsed by a function.
type funcFlag struct {
	text, kind string
	set        func(string) error
}

func (v *funcFlag) String() string { return v.text }

func (v *funcFlag) Type() string { return v.kind }

func (v *funcFlag) Set(text string) error {
	v.text = text
	return v.set(text)
}

// repeatedFlag collects each use of a flag. pflag's own allocates a 4 KB buffer to print its default, in every command.
type repeatedFlag []string

func (v *repeatedFlag) String() string { return strings.Join(*v, ",") }

func (*repeatedFlag) Type() string { return "stringArray" } // so that completion offers it again

func (v *repeatedFlag) GetSlice() []string { return *v }

func (v *repeatedFlag) Set(text string) error {
	*v = append(*v, text)
	return nil
}

// typedFlag returns a flag that is parsed in the same way as a scenario key of type t.
func typedFlag(kind string, t decl.Type) *funcFlag {
	return &funcFlag{kind: kind, set: func(text string) error {
		_, problem := t.Scalar.Set(text)
		if problem != nil {
			return problem
		}
		return nil
	}}
}

// changedFlags returns the flags that the user gave, without those named in except, quoted so that they can be typed
// again.
func changedFlags(cmd *cobra.Command, except ...string) (given []string) {
	cmd.Flags().Visit(func(f *pflag.Flag) {
		values := []string{f.Value.String()}
		if list, ok := f.Value.(interface{ GetSlice() []string }); ok {
			values = list.GetSlice()
		}
		for _, v := range values {
			if !slices.Contains(except, f.Name) {
				given = append(given, "--"+f.Name+" "+quote(v))
			}
		}
	})
	return given
}

func asStrings[T ~string](words []T) []string {
	texts := make([]string, len(words))
	for i, w := range words {
		texts[i] = string(w)
	}
	return texts
}

// addChoice adds a flag whose value is one of the given words. The first word is the default.
func addChoice[T ~string](cmd *cobra.Command, p *T, name, short, usage string, words ...T) {
	texts := asStrings(words)
	*p = words[0]
	cmd.Flags().VarP(&funcFlag{kind: "WORD", set: func(text string) error {
		i := decl.Index(texts, text)
		if i < 0 {
			return errors.New("use " + decl.Or(texts))
		}
		*p = words[i]
		return nil
	}}, name, short, strings.TrimSpace(usage+" "+texts[0]+" (default), "+strings.Join(texts[1:], ", ")))
	completeFlag(cmd, name, cobra.FixedCompletions(texts, cobra.ShellCompDirectiveNoFileComp))
}

// addShard adds --shard. Without the flag, p covers all the work.
func addShard(cmd *cobra.Command, p *lab.Shard) {
	cmd.Flags().Var(&funcFlag{kind: "I/N", set: func(text string) (err error) {
		*p, err = lab.ParseShard(text)
		return err
	}}, "shard", "run shard I of N; count from 1 or from 0")
	completeFlag(cmd, "shard", cobra.NoFileCompletions)
}

// timeFlag is a flag that holds a time in the run. A duration is stored at once. A clock time is stored later, by
// resolve, because it depends on the scenario's start time.
type timeFlag struct {
	name, clockTime string
	at              *record.Time
}

func addTime(cmd *cobra.Command, p *record.Time, name, usage string) *timeFlag {
	flag := &timeFlag{name: name, at: p}
	cmd.Flags().Var(&funcFlag{kind: "TIME", set: func(text string) error {
		t, problem := record.Clock{Start: new(time.Time)}.Parse(text)
		flag.clockTime = ""
		switch {
		case problem != nil:
			return problem
		case record.IsClockTime(text):
			flag.clockTime = text
		default:
			*p = t
		}
		return nil
	}}, name, usage)
	return flag
}

// resolve stores a clock time as an offset from the start. The offset must be the same in all the runs.
func (f *timeFlag) resolve(runs []*record.Recording) error {
	if f.clockTime == "" {
		return nil
	}
	for i, r := range runs {
		t, problem := r.Parse(f.clockTime)
		if problem != nil {
			return fmt.Errorf("--%s: %w", f.name, problem)
		}
		if i > 0 && t != *f.at {
			return fmt.Errorf("--%s: %s and %s start at different times: give a duration, or draw them separately", f.name, runs[0].Name, r.Name)
		}
		*f.at = t
	}
	return nil
}

func completeFlag(cmd *cobra.Command, name string, complete cobra.CompletionFunc) {
	if err := cmd.RegisterFlagCompletionFunc(name, complete); err != nil {
		panic(err) // the flag is not defined
	}
}
