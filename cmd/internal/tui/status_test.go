package tui

import (
	"fmt"
	"strings"
	"testing"

	"github.com/loopsim/loopsim/sim/record"
	"github.com/loopsim/loopsim/sim/record/replay"
)

const (
	copies = `{title: Two copies, duration: 4m, cluster: {replicas: 2},
controllers: [{name: elected, type: cached, copies: 2, leaderElection: true}, {name: both, type: cached, copies: 2, qps: 1, burst: 1}],
timeline: [{at: 10s, crashController: {for: 30s}}, {at: 12s, set: {replicas: 4}}, {at: 80s, pauseController: {for: 40s}}, {at: 82s, deletePod: random}, {at: 200s, deleteCluster: {}}]}`
	fleet = `{title: A fleet, duration: 2m, cluster: {replicas: 3, count: 300}, controllers: [{type: cached, guard: expectations}, level],
timeline: [{at: 70s, set: {replicas: 4}}]}`
)

func TestTheRowsFollowTheProcessThatActs(t *testing.T) {
	u := newUser(t, Options{Run: runOf(t, copies, "elected")}, 100, 30)
	for _, c := range []struct {
		seconds float64
		want    []string
	}{ // a takeover is 15 to 24 seconds after the last renewal
		{5, []string{"▸elected/1", "acting    elected "}},
		{13, []string{"▸elected/1", "acting    none", "waiting for the Lease"}},
		{36, []string{"▸elected/2", "acting    elected/2", "believes  4"}},
		{85, []string{"▸elected/2", "frozen for 35s more"}},
		{110, []string{"▸elected/1", "acting    elected, elected/2 paused"}},
	} {
		u.goTo(replay.After(record.FromSeconds(c.seconds)))
		for _, want := range c.want {
			if screen := u.screenText() + " "; !strings.Contains(strings.ReplaceAll(screen, "\n", " \n"), want) {
				t.Errorf("at %vs the screen lacks %q:\n%s", c.seconds, want, screen)
			}
		}
	}
}

func TestAnObjectShowsItsFinalizersAndLabels(t *testing.T) {
	screen := newUser(t, Options{Run: runOf(t, "stale-patch", "update")}, 120, 40).keys("end o").choose("PostgresCluster db").screenText()
	for _, want := range []string{"metadata.finalizers[0]", "metadata.labels.app"} {
		if !strings.Contains(screen, want) {
			t.Errorf("the pane lacks %s:\n%s", want, screen)
		}
	}
}

func TestTopicsShareARowWhenRoomIsShort(t *testing.T) {
	r := toyRun()
	for i := range 12 {
		r.Lanes[0].StatusRows = append(r.Lanes[0].StatusRows, record.StatusRow{Topic: fmt.Sprint("t", i), Text: "x", Bad: i == 11})
	}
	newUser(t, Options{Run: r}, 80, leastHeight).sees(`^t0 +x$`, `^also +t11: x; t\d: x`)
}
