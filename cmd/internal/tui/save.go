package tui

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/loopsim/loopsim/cmd/internal/safefile"
	"github.com/loopsim/loopsim/cmd/internal/term"
	"github.com/loopsim/loopsim/plots"
	"github.com/loopsim/loopsim/scenarios/experiment"
	"github.com/loopsim/loopsim/sim/record"
	"github.com/loopsim/loopsim/sim/record/replay"
)

// writtenMsg reports the result of writing a file.
type writtenMsg struct {
	path string
	data []byte
	err  error
}

// write makes a file's bytes and writes them, off the main loop.
func write(path string, put func(string, func(io.Writer) error) error, content func(io.Writer) error) tea.Cmd {
	return func() tea.Msg {
		var b bytes.Buffer
		err := content(&b)
		if err == nil {
			err = put(path, bytesWriter(b.Bytes()))
		}
		return writtenMsg{path, b.Bytes(), err}
	}
}

// overwrite replaces a file once the user has agreed to that.
func overwrite(path string, content func(io.Writer) error) error {
	return safefile.Replace(path, safefile.Any, content)
}

func bytesWriter(data []byte) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	}
}

func (m *model) written(msg writtenMsg) {
	switch {
	case msg.err == nil:
		m.notice = "Wrote " + msg.path + "."
	case !errors.Is(msg.err, safefile.ErrExists):
		m.notice = msg.err.Error()
	default:
		m.playing = false
		m.askYesNo(msg.path+" exists. Overwrite it?", "y overwrite|n keep", msg.path+" was not changed.", func() tea.Cmd {
			return write(msg.path, overwrite, bytesWriter(msg.data))
		})
	}
}

// fileName derives the name of a file in the current folder from the scenario's name.
func (m *model) fileName(suffix string) string {
	return experiment.FileName(term.Clean(m.Name), suffix)
}

func (m *model) askSave() {
	if m.refuseTestRecording("save it as a scenario") || m.busy() {
		return
	}
	m.ask("Save the experiment as", m.fileName(experiment.FileSuffix), "`loopsim run` on that file repeats this run.", func(path string) (tea.Cmd, error) {
		if path == "" {
			return nil, errors.New("enter a file name, or press Esc")
		}
		trial, err := m.currentTrial()
		if err != nil {
			return nil, err
		}
		text, err := trial.File()
		if err != nil {
			return nil, err
		}
		return write(path, safefile.Create, bytesWriter([]byte(text))), nil
	})
}

func (m *model) askExport() {
	m.ask("Export the figure up to "+m.Stamp(m.cursor.At)+" as", m.fileName(".png"), "png, svg, pdf or gif", func(path string) (tea.Cmd, error) {
		o, run := plots.Defaults(), *m.Recording
		o.Format = plots.Format(strings.ToLower(strings.TrimPrefix(filepath.Ext(path), ".")))
		if o.Format == plots.HTML || o.Check() != nil {
			return nil, fmt.Errorf("%q does not end in .png, .svg, .pdf or .gif", path)
		}
		if m.cursor != replay.After(m.Duration) {
			o.Until = m.cursor.At
		}
		if m.focus {
			run.Lanes = run.Lanes[m.lane : m.lane+1]
		}
		return write(path, safefile.Create, func(w io.Writer) error {
			files, err := plots.Draw([]*record.Recording{&run}, o)
			if err != nil {
				return err
			}
			return files[0](w)
		}), nil
	})
}
