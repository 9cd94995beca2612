package workloads

import (
	"context"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/loopsim/loopsim/scenarios/simtest"
)

// rest waits until a cluster has answered a beat. Its argument returns the transcript so far, were the beat to end now.
type rest func(sofar func() (string, error)) (string, error)

// tell returns a story's transcript, in which an empty line ends each beat.
func (s story) tell(ctx context.Context, c client.Client, await rest) (told string, err error) {
	var m camera
	var before, after scene
	for _, b := range s.beats {
		err = b.do(ctx, c)
		if err == nil {
			told, err = await(func() (_ string, err error) {
				after, err = m.look(ctx, c)
				return told + b.note + "\n" + after.since(before) + "\n", err
			})
		}
		before = after
		if err != nil {
			return "", fmt.Errorf("%s: %w", b.note, err)
		}
	}
	return told, nil
}

func (s story) file() string { return "testdata/" + s.name + ".txt" }

func (s story) recorded(t *testing.T) string {
	t.Helper()
	text, err := os.ReadFile(s.file())
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func (s story) check(t *testing.T, got string) {
	t.Helper()
	if diff := cmp.Diff(strings.Split(s.recorded(t), "\n"), strings.Split(got, "\n")); diff != "" {
		t.Errorf("%s (-recorded +got):\n%s", s.file(), diff)
	}
}

func TestTheModelDoesAsTheRealControllersDid(t *testing.T) {
	for _, s := range stories {
		t.Run(s.name, func(t *testing.T) {
			var told string
			tell := func(ctx context.Context, c client.Client) (err error) {
				told, err = s.tell(ctx, client.NewNamespacedClient(c, "default"), func(sofar func() (string, error)) (string, error) {
					time.Sleep(5 * time.Second)
					return sofar()
				})
				return err
			}
			simtest.Run(t, simtest.Scenario{Setup: func(manager.Manager) error { return nil }, Steps: []simtest.Step{{Name: s.name, Do: tell}}})
			s.check(t, told)
		})
	}
}
