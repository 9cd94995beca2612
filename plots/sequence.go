package plots

import (
	"slices"
	"strconv"

	"github.com/loopsim/loopsim/plots/internal/scene"
	"github.com/loopsim/loopsim/sim/record"
)

// The parties that are not actors of the Recording.
const (
	apiServer = "API server"
	cache     = "cache"
)

// textGap is the room between the last lifeline and the words.
const textGap = 44

// chart is a sequence diagram being drawn. Time runs down, a row to a step. The
// steps are told in a column at the right, so no arrow is ever written over.
type chart struct {
	*figure
	*scriptwriter
	script []*step
	x      map[string]float64
	top    float64
	row    float64
	// departed is where each version left the API server.
	departed map[int64]float64
}

func (f *figure) sequence() {
	const header, leastRow, mostRow = 72, 42, 130
	l := f.lanes[0]
	f.verdict(l)
	c := &chart{figure: f, scriptwriter: f.newScriptwriter(l), top: f.room.Top + header, departed: map[int64]float64{}}
	rest := c.write(int((f.room.Bottom - c.top) / leastRow))
	database := l.Database != nil && !c.isAutoscalers() && leftToTell(l) == ""
	more, parties, act := rest != "" || database, c.podParties, c.act
	switch {
	case c.isAutoscalers() && leftToTell(l) == "":
		parties, act = c.scalingParties, c.rescale
	case c.isClouds():
		parties, act = c.cloudParties, c.callCloud
	case database:
		parties, act = c.databaseParties, c.exchange
	}
	n := float64(max(len(c.script), 1))
	if more {
		n++
	}
	c.row = min((f.room.Bottom-c.top)/n, mostRow)
	bottom := f.room.Bottom
	if more {
		bottom -= c.row
	}
	st, left := f.plain(min(c.row*0.74, 34), f.ink.Ink), c.lifelines(parties(), bottom)+textGap
	if c.isAutoscalers() || c.isClouds() || c.IsReal() { // its rows are sentences, and should not each shrink to a size of their own
		st.Size = min(st.Size, storySize)
	} else if database {
		st.Size = min(st.Size, storySize)
		c.reigns(bottom + c.row/2)
	}
	f.steps = []record.Time{f.From}
	for i, s := range c.script {
		c.tell(i, st, left)
		act(s, c.y(i))
		f.steps = append(f.steps, s.first().At)
	}
	c.stillInFlight()
	switch st.Color = f.ink.Muted; {
	case rest != "":
		f.Pen().From(record.Never).Text(st, scene.Pt(left, c.y(len(c.script))), scene.Left, st.Fit(rest, f.room.Right-left))
	case len(c.script) == 0:
		f.Pen().Text(st, scene.Pt(left, c.y(0)), scene.Left, "nothing happens")
	}
}

// write picks the steps for so many rows. If some do not fit, it keeps the last
// row for saying so, and returns the words for it.
func (c *chart) write(rows int) (rest string) {
	if c.IsReal() {
		return c.writeTrial(rows)
	}
	if rest = leftToTell(c.Lane); rest != "" {
		c.script, _ = c.figure.script(c.scriptwriter, rows-1)
		return rest
	}
	if c.isAutoscalers() {
		return c.writeRescales(rows)
	}
	if c.isClouds() {
		return c.writeCloud(rows)
	}
	if c.Database != nil {
		return c.writeStory(rows)
	}
	var more bool
	if c.script, more = c.figure.script(c.scriptwriter, rows); more {
		c.script = c.script[:rows-1]
		return "… and so on"
	}
	return ""
}

func (c *chart) y(row int) float64 { return c.top + c.row*(float64(row)+0.5) }

// podParties returns the four that always take part, and to their left any other that does.
func (c *chart) podParties() []string {
	var parties, copies []string
	for _, s := range c.script {
		switch e := s.first(); {
		case e.Actor == record.Provider || e.Actor == record.Prometheus:
		case e.Actor == c.Name || e.Actor == record.World || e.Actor == record.User || slices.Contains(parties, e.Actor) || slices.Contains(copies, e.Actor):
		case c.isOwn(e):
			copies = append(copies, e.Actor)
		default:
			parties = append(parties, e.Actor)
		}
	}
	parties = append(parties, record.User, apiServer)
	if len(c.Loop.Watches) > 0 || c.IsReal() {
		parties = append(parties, cache)
	} else if c.inTurn() {
		parties = append(parties, "")
	}
	parties = append(append(parties, c.Name), copies...)
	if slices.ContainsFunc(c.script, func(s *step) bool { return s.first().Kind == record.Cloud || s.first().Actor == record.Provider }) {
		parties = append(parties, record.Provider)
	}
	// Empty places keep the four from jumping between the frames of a build.
	for c.inTurn() && len(parties) < 6 {
		parties = slices.Insert(parties, 0, "")
	}
	return parties
}

// lastLifeline returns the x of the last of so many.
func (c *chart) lastLifeline(parties int) float64 {
	if c.Database != nil || c.isAutoscalers() || c.isClouds() || c.IsReal() { // its steps take more words
		return c.room.Left + c.room.Width()*min(0.13+0.055*float64(parties), 0.56)
	}
	return c.room.Left + c.room.Width()*(0.43+0.02*float64(parties))
}

// lifelines draws the parties, and returns the x of the last.
func (c *chart) lifelines(parties []string, bottom float64) float64 {
	left, right := c.room.Left+150, c.lastLifeline(len(parties))
	pitch := (right - left) / (float64(len(parties)) - 0.5)
	c.x = map[string]float64{}
	own := "controller"
	if c.isAutoscalers() {
		own = "autoscaler"
	} else if c.IsReal() {
		own = c.Name
	}
	heading, _ := c.bold(bodySize, c.ink.Ink).Shrink(own, pitch-10, 1, 14) // the longest word among them
	for i, party := range parties {
		if party == "" {
			continue
		}
		x, color := left+pitch*(float64(i)+0.5), c.ink.Ink
		if c.x[party] = x; len(c.Loop.Copies) > 0 && c.Owns(party) {
			party, color = "copy "+strconv.Itoa(slices.Index(c.Loop.Copies, party)+2), c.look(c.Lane).Color
		} else if party == c.Name && (c.Database != nil || c.isClouds() || i == len(parties)-1 || parties[i+1] == record.Provider) {
			party, color = own, c.look(c.Lane).Color
		}
		st, lines := c.bold(heading.Size, color).Shrink(party, pitch-10, 2, 14)
		c.Pen().Named("party").Lines(st, scene.Pt(x, c.top-8-float64(len(lines))*st.Leading()), scene.Centre, lines)
		c.Pen().As(scene.Guide).Line(scene.Stroke(c.ink.Tint(color, 0.4), 3), scene.Pt(x, c.top), scene.Pt(x, bottom))
	}
	return c.x[parties[len(parties)-1]]
}

// tell writes a row's time and its words.
func (c *chart) tell(i int, st scene.Style, left float64) {
	s, y := c.script[i], c.y(i)
	e := s.first()
	pen := c.Pen().From(e.At)
	band := scene.Box{Left: c.room.Left - 12, Top: y - c.row/2 + 1, Right: c.room.Right + 12, Bottom: y + c.row/2 - 1}
	if s.runsOn {
		band.Top -= 2
	}
	switch {
	case s.skipped > 0:
		st.Color = c.ink.Muted
	case s.amiss:
		st.Color, st.Bold = c.ink.Alarm, true
		pen.As(scene.Backdrop).Named("amiss").Rect(scene.Fill(c.ink.Tint(c.ink.Alarm, 0.08)), band)
	case e.Actor == record.World:
		st.Bold = true
		pen.As(scene.Backdrop).Rect(scene.Fill(c.faint(0.07)), band)
	}
	if stamp := c.run.Stamp(e.At); s.skipped == 0 && (i == 0 || stamp != c.run.Stamp(c.script[i-1].first().At)) {
		clock, lines := c.plain(min(st.Size, smallSize), c.ink.Muted).Shrink(stamp, 150, 1, 14)
		pen.Named("time").Text(clock, scene.Pt(c.room.Left+140, y), scene.Right, lines[0])
	}
	st, lines := st.Shrink(s.text, c.room.Right-left, 1, leastSize)
	for _, line := range lines {
		pen.Named("step").Text(st, scene.Pt(left, y), scene.Left, line)
	}
}
