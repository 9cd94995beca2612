package record

import (
	"slices"
	"sort"
)

// StatusRow is the status of one part of a lane from a time until the next row
// with the same topic. Viewers show each topic as a row, without knowing what it
// means.
type StatusRow struct {
	At Time `json:"at"`
	// After is the last event before it.
	After ID `json:"after,omitempty"`
	// Topic is a word for the row, of up to 8 letters: "leader".
	Topic string `json:"topic"`
	// Text is a few words, with the most important first: "none".
	Text string `json:"text"`
	// Bad means that the status needs attention.
	Bad bool `json:"bad,omitempty"`
}

// SetStatus records the status of a topic, if it has changed. Callers check
// [Recorder.KeepsStatus] before formatting the text.
func (r *Recorder) SetStatus(topic, text string, bad bool) {
	if !r.KeepsStatus() {
		return
	}
	now := StatusRow{Topic: topic, Text: text, Bad: bad}
	if r.lastStatus == nil {
		r.lastStatus = map[string]StatusRow{}
	}
	if r.lastStatus[topic] != now {
		r.lastStatus[topic], now.At, now.After = now, Time(r.kernel.Now()), r.last
		r.lane.StatusRows = append(r.lane.StatusRows, now)
		r.Charge(eventSize + len(text))
	}
}

// KeepsStatus reports whether status rows are being kept.
func (r *Recorder) KeepsStatus() bool {
	return r != nil && (r.detail == Full || r.detail >= Brief && r.used < r.budget*7/8)
}

// Owns reports whether an actor is one of the processes of the lane's controller.
func (l *Lane) Owns(actor string) bool {
	return actor == l.Name || slices.Contains(l.Loop.Copies, actor)
}

// Topic is the status rows of one topic, in order.
type Topic []StatusRow

// Topics returns the lane's topics, in order of first appearance.
func (l *Lane) Topics() (topics []Topic) {
	for _, s := range l.StatusRows {
		i := slices.IndexFunc(topics, func(t Topic) bool { return t.Name() == s.Topic })
		if i < 0 {
			i, topics = len(topics), append(topics, nil)
		}
		topics[i] = append(topics[i], s)
	}
	return topics
}

// TopicNames returns the distinct topic names of all lanes.
func (r *Recording) TopicNames() (names []string) {
	for i := range r.Lanes {
		for _, s := range r.Lanes[i].StatusRows {
			if !slices.Contains(names, s.Topic) {
				names = append(names, s.Topic)
			}
		}
	}
	return names
}

// Name returns the topic's name.
func (t Topic) Name() string { return t[0].Topic }

// At returns the topic's status at a time, after the event done. It returns false
// before the first row.
func (t Topic) At(at Time, done ID) (StatusRow, bool) {
	n := sort.Search(len(t), func(i int) bool { return t[i].At > at || t[i].After > done })
	return t[max(n-1, 0)], n > 0
}
