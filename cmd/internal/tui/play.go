package tui

import (
	"sort"
	"strconv"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/loopsim/loopsim/sim/record"
	"github.com/loopsim/loopsim/sim/record/replay"
)

const (
	frame = 50 * time.Millisecond
	// idleFrames is the longest that the wait between two steps may take to play.
	idleFrames  = 30
	normalSpeed = 3
)

// speeds are in simulated seconds per real second.
var speeds = []float64{0.01, 0.1, 0.3, 1, 3, 10, 100}

type player struct {
	playing bool
	speed   int
	// generation counts the times that playback has started, so that a tick from an earlier playback is ignored.
	generation int
}

type tickMsg struct{ generation int }

func (p *player) nextFrame() tea.Cmd {
	msg := tickMsg{p.generation}
	return tea.Tick(frame, func(time.Time) tea.Msg { return msg })
}

func (p *player) speedLabel() string { return strconv.FormatFloat(speeds[p.speed], 'f', -1, 64) + "×" }

func (m *model) togglePlay(direction) tea.Cmd {
	m.playing = !m.playing
	if !m.playing {
		return nil
	}
	m.generation++
	if m.cursor.At == m.Duration {
		m.cursor = replay.Cursor{}
	}
	return m.nextFrame()
}

func (m *model) changeSpeed(way direction) tea.Cmd {
	m.speed = min(max(m.speed+int(way), 0), len(speeds)-1)
	m.notice = "The speed is " + m.speedLabel() + "."
	return nil
}

// tick plays one frame. Time runs at the chosen speed, but faster during a long wait. At normal speed or slower,
// playback stops for one frame at every step.
func (m *model) tick(msg tickMsg) tea.Cmd {
	if !m.playing || msg.generation != m.generation {
		return nil
	}
	steps, now, speed := m.scope().steps, m.cursor.At, speeds[m.speed]
	i := min(sort.Search(len(steps), func(i int) bool { return steps[i] > now }), len(steps)-1)
	wait := steps[i]
	if i > 0 {
		wait -= steps[i-1]
	}
	to := now + max(record.Time(float64(frame)*speed), record.Time(float64(wait)*max(speed, 1)/idleFrames))
	m.goTo(replay.After(min(to, steps[min(i+int(max(speed, 1))-1, len(steps)-1)])))
	m.playing = m.cursor.At < m.Duration && m.dialog == nil
	if !m.playing {
		return nil
	}
	return m.nextFrame()
}
