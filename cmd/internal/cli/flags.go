package cli

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/record"
)

// value is a flag that a function reads.
type value struct {
	text, kind string
	set        func(string) error
}

func (v *value) String() string { return v.text }

func (v *value) Type() string { return v.kind }

func (v *value) Set(text string) error {
	v.text = text
	return v.set(text)
}

func asStrings[T ~string](words []T) []string {
	texts := make([]string, len(words))
	for i, w := range words {
		texts[i] = string(w)
	}
	return texts
}

// addChoice adds a flag that is one of some words, by default the first.
func addChoice[T ~string](cmd *cobra.Command, p *T, name, short, usage string, words ...T) {
	texts := asStrings(words)
	*p = words[0]
	cmd.Flags().VarP(&value{kind: "WORD", set: func(text string) error {
		i := decl.Index(texts, text)
		if i < 0 {
			return errors.New("use " + decl.Or(texts))
		}
		*p = words[i]
		return nil
	}}, name, short, strings.TrimSpace(usage+" "+texts[0]+" (default), "+strings.Join(texts[1:], ", ")))
	completeFlag(cmd, name, cobra.FixedCompletions(texts, cobra.ShellCompDirectiveNoFileComp))
}

// addTime adds a flag that is a time in the run.
func addTime(cmd *cobra.Command, p *record.Time, name, usage string) {
	cmd.Flags().Var(&value{kind: "TIME", set: func(text string) error {
		d, problem := decl.ParseDuration(text)
		if problem != nil {
			return problem
		}
		*p = record.Time(d)
		return nil
	}}, name, usage)
}

func completeFlag(cmd *cobra.Command, name string, complete cobra.CompletionFunc) {
	if err := cmd.RegisterFlagCompletionFunc(name, complete); err != nil {
		panic(err) // the flag is not defined
	}
}
