package cli

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/loopsim/loopsim/scenarios"
	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/record"
)

// addScenarioFlags adds the flags of every command that runs a scenario.
func addScenarioFlags(cmd *cobra.Command) *spec.Options {
	o := new(spec.Options)
	flags := cmd.Flags()
	flags.StringVar(&o.Seed, "seed", "", "use the seed `N` in place of the file's")
	flags.Var((*repeatedFlag)(&o.Only), "only", "keep only these lanes: `LANE,…`")
	flags.Var((*repeatedFlag)(&o.Set), "set", "change a setting: `PATH=VALUE`; may be repeated")
	flags.Var(&funcFlag{kind: "FILE", set: func(file string) error {
		o.With = append(o.With, spec.Script{File: file})
		return nil
	}}, "with", "add the script `FILE` as a lane; may be repeated")
	completeFlag(cmd, "with", cobra.FixedCompletions([]string{"star"}, cobra.ShellCompDirectiveFilterFileExt))
	cmd.ValidArgsFunction = completeScenario
	completeFlag(cmd, "only", completeLane)
	return o
}

// addViewFlags adds the flags of a command that shows one run.
func addViewFlags(cmd *cobra.Command) *spec.Options {
	o := addScenarioFlags(cmd)
	cmd.Flags().StringVar(&o.Cluster, "cluster", "", "show only the cluster `NAME` of a fleet, in the same run")
	return o
}

// source is a scenario's bytes, and the name that messages give it.
type source struct {
	name string
	data []byte
}

// read returns the file, the standard input or the lesson that an argument
// names. A file comes before a lesson of the same name.
func read(cmd *cobra.Command, arg string) (source, error) {
	if spec.IsScript(arg) {
		return source{}, fmt.Errorf("%s is a script, which needs a scenario to run in: try `loopsim run missed-event --with %s`", arg, quote(arg))
	}
	return readAny(cmd, arg)
}

// readAny is like read, and takes a script too.
func readAny(cmd *cobra.Command, arg string) (source, error) {
	if arg == "-" {
		return readAll("stdin", cmd.InOrStdin())
	}
	info, err := os.Stat(arg)
	if err != nil || info.IsDir() {
		if name, data, ok := scenarios.Lesson(arg); ok {
			return source{name + ".yaml", data}, nil
		}
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return source{}, fmt.Errorf("there is no file or lesson %q: %s", arg, lessonHint(arg))
	case err == nil && info.IsDir():
		return source{}, fmt.Errorf("%s is a folder: name the files in it, as in %s", arg, filepath.Join(arg, "*.yaml"))
	}
	return readFile(arg)
}

func readFile(path string) (source, error) {
	f, err := os.Open(path)
	if err != nil {
		return source{}, err
	}
	defer func() { _ = f.Close() }() // it was only read
	return readAll(path, f)
}

// readAll reads a recording in full. Of any other input it reads one byte more than the size limit of a scenario.
func readAll(name string, r io.Reader) (source, error) {
	data, err := io.ReadAll(io.LimitReader(r, spec.MaxBytes+1))
	if err == nil && record.Sniff(data) {
		data, err = readRecording(data, r)
	}
	if err != nil {
		return source{}, fmt.Errorf("cannot read %s: %w", name, err)
	}
	return source{name, data}, nil
}

// readRecording reads the rest of a recording. A file that is too large is refused without being read. The size of a
// pipe is known only after reading it, so a pipe has a lower limit.
func readRecording(beginning []byte, r io.Reader) ([]byte, error) {
	const inFile, inPipe = 1 << 30, 256 << 20
	if f, ok := r.(*os.File); ok {
		if info, err := f.Stat(); err == nil && info.Size() > inFile {
			return nil, errors.New("it is past the limit of 1 GiB")
		} else if err == nil && info.Mode().IsRegular() {
			data := bytes.NewBuffer(slices.Grow(beginning, int(info.Size())+bytes.MinRead))
			_, err = data.ReadFrom(io.LimitReader(r, inFile))
			return data.Bytes(), err
		}
	}
	data, err := io.ReadAll(io.LimitReader(io.MultiReader(bytes.NewReader(beginning), r), inPipe+1))
	if len(data) > inPipe {
		return nil, errors.New("it is past the limit of 256 MiB for a pipe: save it as a file")
	}
	return data, err
}

func lessonHint(arg string) string {
	base := filepath.Base(arg)
	if near := decl.Nearest(strings.TrimSuffix(base, filepath.Ext(base)), scenarios.Names()); near != "" {
		return "did you mean the lesson " + near + "?"
	}
	return "`loopsim list` shows the lessons"
}

// readScenario is like read, and refuses a recording.
func readScenario(cmd *cobra.Command, arg string) (source, error) {
	src, err := read(cmd, arg)
	if err == nil && record.Sniff(src.data) {
		return source{}, recordingError(cmd, src)
	}
	return src, err
}

func load(cmd *cobra.Command, arg string, o spec.Options) (*spec.Scenario, error) {
	src, err := readScenario(cmd, arg)
	if err != nil {
		return nil, err
	}
	return spec.Parse(src.name, src.data, o)
}

// loadLoops is loadAll, for a command that studies one control loop.
func loadLoops(cmd *cobra.Command, args []string, o spec.Options) ([]*spec.Scenario, error) {
	list, err := loadAll(cmd, args, o)
	if err == nil && slices.ContainsFunc(list[0].Lanes, func(l spec.Lane) bool { return l.Plant.Count > 1 }) {
		return nil, fmt.Errorf("%s measures one loop, but each cluster of a fleet has its own: add --set cluster.count=1", cmd.Name())
	}
	return list, err
}

// loadAll reads every scenario before any is run, so that all their mistakes
// are reported at once.
func loadAll(cmd *cobra.Command, args []string, o spec.Options) ([]*spec.Scenario, error) {
	if i := slices.Index(args, "-"); i >= 0 && slices.Contains(args[i+1:], "-") {
		return nil, usageError(cmd, "standard input can be read only once")
	}
	list, errs := make([]*spec.Scenario, len(args)), make([]error, len(args))
	for i, arg := range args {
		list[i], errs[i] = load(cmd, arg, o)
		if errs[i] == nil {
			warn(cmd, list[i].Warnings)
		}
	}
	return list, errors.Join(errs...)
}

// completeScenario offers the lessons and, when none matches, the shell's files.
func completeScenario(_ *cobra.Command, _ []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	var matches []cobra.Completion
	for _, name := range scenarios.Names() {
		if strings.HasPrefix(name, typed) {
			matches = append(matches, name)
		}
	}
	return matches, cobra.ShellCompDirectiveDefault
}

func completeLane(cmd *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	var matches []cobra.Completion
	done := typed[:strings.LastIndex(typed, ",")+1]
	for _, arg := range slices.DeleteFunc(args, func(arg string) bool { return arg == "-" }) {
		if s, err := load(cmd, arg, spec.Options{}); err == nil {
			for i := range s.Lanes {
				matches = append(matches, done+s.Lanes[i].Name)
			}
		}
	}
	return matches, cobra.ShellCompDirectiveNoFileComp
}
