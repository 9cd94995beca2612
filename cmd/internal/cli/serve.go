package cli

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/signal"
	"sync"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/loopsim/loopsim/cmd/internal/deck"
	"github.com/loopsim/loopsim/cmd/internal/engine"
	"github.com/loopsim/loopsim/cmd/internal/serve"
	"github.com/loopsim/loopsim/plots"
	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/scenarios/tracks"
	"github.com/loopsim/loopsim/sim/record"
)

func newServe() *cobra.Command {
	f := figureFile{Options: plots.Defaults()}
	cmd := &cobra.Command{
		Use:   "serve [SCENARIO]",
		Short: "Open a scenario in a browser, and rerun it as you edit it",
		Long: `Serve a live page for a scenario or, with no SCENARIO, for the whole course. You
can move sliders, click an object to inject a fault, ask why, and download the
experiment. The page reruns when the scenario or one of its files changes.

The first line of output is the address. The server listens on 127.0.0.1 only,
and writes no file. Ctrl-C stops it.`,
		Example: "  loopsim serve\n  loopsim serve split-brain\n  loopsim serve mine.yaml --port 0",
		Args:    argCount(0, 1, "one scenario: a file, or a lesson from `loopsim list`"),
	}
	options := addViewFlags(cmd)
	port := cmd.Flags().Int("port", 8470, "listen on port `N`; 0 picks a free one")
	f.addTheme(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if *port < 0 || *port > 65535 {
			return usageError(cmd, "--port takes a number from 0 to 65535")
		}
		if len(args) == 0 {
			if options.Seed+options.Cluster != "" || len(options.Only)+len(options.Set)+len(options.With) > 0 {
				return usageError(cmd, "--seed, --only, --set, --with and --cluster need a scenario")
			}
			return listenAndServe(cmd, *port, func(port int) http.Handler { return courseHandler(port, f.Options) })
		}
		s, err := watchScenario(cmd, args[0], *options, f.Options)
		if err != nil {
			return err
		}
		return listenAndServe(cmd, *port, s.Handler)
	}
	return cmd
}

func watchScenario(cmd *cobra.Command, arg string, o spec.Options, figure plots.Options) (*serve.Scenario, error) {
	src, err := readScenario(cmd, arg)
	if err != nil {
		return nil, err
	}
	first, err := spec.Parse(src.name, src.data, o)
	if err != nil {
		return nil, err
	}
	warn(cmd, first.Warnings)
	info, err := os.Stat(arg)
	isFile := arg != "-" && err == nil && info.Mode().IsRegular() // a pipe can be read only once
	return serve.NewScenario(arg, func() (*spec.Scenario, error) {
		if !isFile {
			return spec.Parse(src.name, src.data, o)
		}
		latest, err := readFile(arg)
		if err != nil {
			return nil, err
		}
		return spec.Parse(latest.name, latest.data, o)
	}, figure)
}

// courseHandler serves the course. It starts running the lessons at once, and a page waits until they are done.
func courseHandler(port int, o plots.Options) http.Handler {
	pages := sync.OnceValues(func() ([]plots.Page, error) {
		d := deck.Track(tracks.Course)
		if _, err := d.Load(); err != nil {
			return nil, err
		}
		entries, runs := d.Entries(func(*record.Recording) {})
		live, err := engine.Live(o, serve.Endpoints, runs...)
		if err != nil {
			return nil, err
		}
		return plots.DrawSite(d.Title, d.Subtitle, entries, live)
	})
	go pages() //nolint:errcheck // each request gets the error
	return serve.Site(port, pages)
}

func listenAndServe(cmd *cobra.Command, port int, handler func(port int) http.Handler) error {
	listener, err := serve.Listen(port)
	if err != nil {
		return fmt.Errorf("cannot listen on port %d: %w; choose another with --port, or a free one with --port 0", port, errors.Unwrap(err))
	}
	defer func() { _ = listener.Close() }() // Serve may have closed it
	ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	if _, err := fmt.Fprintf(cmd.OutOrStdout(), "http://%s/\n", listener.Addr()); err != nil {
		return err
	}
	_, _ = fmt.Fprintln(cmd.ErrOrStderr(), "Open that address in a browser. Ctrl-C stops the server.") // it is only a hint
	server := &http.Server{Handler: handler(listener.Addr().(*net.TCPAddr).Port), ReadHeaderTimeout: 10 * time.Second}
	context.AfterFunc(ctx, func() { _ = server.Close() }) // nothing is lost, because nothing is written
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}
