package tui

import (
	"fmt"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
)

// BenchmarkKey sets a key and its redraw in a run of 100,000 events or more beside
// the same in one of a thousand.
func BenchmarkKey(b *testing.B) {
	busy := func(minutes int) user {
		return newUser(b, Options{Run: runOf(b, fmt.Sprintf(`{duration: %dm, controllers: [level], api: {watchDelay: 1s},
timeline: [{at: 0s, every: 1m, set: {replicas: 5}}, {at: 30s, every: 1m, set: {replicas: 2}}]}`, minutes))}, 160, 50)
	}
	users := []user{busy(4), busy(1500)}
	if short, long := len(users[0].selected().Events), len(users[1].selected().Events); short > 1200 || long < 100_000 {
		b.Fatalf("%d and %d events", short, long)
	}
	compareKeys(b, users)
}

// BenchmarkKeyInADatabase does the same for a database that fails over twice an hour.
func BenchmarkKeyInADatabase(b *testing.B) {
	busy := func(minutes int) user {
		return newUser(b, Options{Run: runOf(b, fmt.Sprintf(`{duration: %dm, cluster: {replicas: 3}, controllers: [operator],
timeline: [{at: 1m, every: 30m, failNode: {target: primary, for: 2m}}]}`, minutes))}, 160, 50)
	}
	users := []user{busy(5), busy(12_000)}
	if short, long := len(users[0].selected().Events), len(users[1].selected().Events); short > 1200 || long < 100_000 {
		b.Fatalf("%d and %d events", short, long)
	}
	compareKeys(b, users)
}

// BenchmarkKeyInALinearLoop does the same for a noisy loop that acts every 50ms.
func BenchmarkKeyInALinearLoop(b *testing.B) {
	busy := func(seconds int) user {
		return newUser(b, Options{Run: runOf(b, fmt.Sprintf(`{duration: %ds, plant: {linear: {num: [1], den: [1, 1]}}, sensors: {output: {noise: 0.1}},
controllers: [{type: pid, kp: 3, ki: 1, period: 50ms}], timeline: [{at: 1s, set: {target: 1}}]}`, seconds))}, 160, 50)
	}
	users := []user{busy(10), busy(10_500)}
	if short, long := len(users[0].selected().Events), len(users[1].selected().Events); short > 1200 || long < 100_000 {
		b.Fatalf("%d and %d events", short, long)
	}
	compareKeys(b, users)
}

func compareKeys(b *testing.B, users []user) {
	for name, press := range map[string]func(u user, i int){
		"step": func(u user, i int) { u.keys(pick(i/50%2 == 0, "right", "left")) },
		"jump": func(u user, i int) {
			u.send(tea.MouseClickMsg{X: chartLeft + i*37%u.chart.Columns, Y: u.layout().chartTop, Button: tea.MouseLeft})
		},
	} {
		b.Run(name, func(b *testing.B) {
			var took [2]time.Duration
			for i := 0; b.Loop(); i++ {
				for j, u := range users {
					start := time.Now()
					press(u, i)
					u.View()
					took[j] += time.Since(start)
				}
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(took[1].Seconds()*1000/float64(b.N), "ms")
			b.ReportMetric(took[1].Seconds()/took[0].Seconds(), "x-thousand")
		})
	}
}
