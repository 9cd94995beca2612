package tui

import (
	"cmp"
	"slices"
	"sort"
	"strings"

	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/record"
)

// moment is an instant worth stopping at in a loop that answers "how much". Such
// a loop acts all the time, and no one event says why a step stopped: the text does.
type moment struct {
	at   record.Time
	text string
}

func (k *track) mark(at record.Time, text string) { k.moments = append(k.moments, moment{at, text}) }

// findMoments is findSteps for such a loop.
func (k *track) findMoments(r *record.Recording) {
	for i := range k.Events {
		switch e := &k.Events[i]; {
		case e.Type == record.Action || e.Type == record.Note:
			k.disturbances = append(k.disturbances, e.At)
		case e.Type == record.Breach:
			k.violations = append(k.violations, e.At)
		case e.Type == record.Start && e.At > 0:
			k.mark(e.At, "the controller starts again")
		}
	}
	if k.tidy(); r.IsLinear() {
		k.markResponse(r)
		k.markControl(r)
	} else {
		k.markLoad(r)
		k.markDecisions(r)
	}
	if k.Database != nil {
		k.stepOnDatabase()
	}
	slices.SortStableFunc(k.moments, func(a, b moment) int { return cmp.Compare(a.at, b.at) })
	for _, m := range k.moments {
		k.steps = append(k.steps, m.at)
	}
	k.steps = slices.Concat(k.steps, k.disturbances, k.violations, []record.Time{r.Duration})
	k.tidy()
}

// momentAt says what a lane does at an instant, or returns "".
func (k *track) momentAt(t record.Time) string {
	var texts []string
	i := sort.Search(len(k.moments), func(i int) bool { return k.moments[i].at >= t-t%shownGrain })
	for ; i < len(k.moments) && k.moments[i].at <= t; i++ {
		texts = append(texts, k.moments[i].text)
	}
	return strings.Join(texts, ", and ")
}

// momentsNow says what the lanes do at the cursor: the selected one first, and
// those that do the same together.
func (m *model) momentsNow() string {
	var texts []string
	lanes := map[string][]string{}
	for _, k := range append([]*track{m.selected()}, m.shown()...) {
		text := k.momentAt(m.cursor.At)
		if text == "" || slices.Contains(lanes[text], k.Name) {
			continue
		}
		if lanes[text] = append(lanes[text], k.Name); len(lanes[text]) == 1 {
			texts = append(texts, text)
		}
	}
	for i, text := range texts {
		who := pick(len(lanes[text]) == len(m.lanes) && len(m.lanes) > 1, "every lane", decl.And(lanes[text]))
		texts[i] = "In " + who + " " + text + "."
	}
	return strings.Join(texts, " ")
}
