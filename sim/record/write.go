package record

import (
	"bufio"
	"encoding/json"
	"io"
	"slices"
)

// Write saves a Recording as one line of JSON. It encodes the long lists a piece at a time,
// since a JSON encoder holds all of a value's text in memory.
func Write(w io.Writer, r *Recording) error {
	s := &stream{out: bufio.NewWriter(w)}
	s.open(struct {
		header
		*Recording
		Lanes omitted `json:"lanes,omitzero"`
	}{header: header{formatName, FormatVersion}, Recording: r})
	s.text(`,"lanes":[`)
	for i := range r.Lanes {
		s.comma(i)
		s.lane(r.Lanes[i])
	}
	s.text("]}\n")
	if s.err != nil {
		return s.err
	}
	return s.out.Flush()
}

// omitted hides an embedded struct's field of the same name.
type omitted struct{}

type stream struct {
	out *bufio.Writer
	err error
}

func (s *stream) lane(l Lane) {
	series, versions, events, entities := l.Series, l.Versions, l.Events, l.Entities
	l.Series, l.Versions, l.Events, l.Entities = nil, nil, nil, nil
	s.open(&l)
	s.text(`,"series":[`)
	for i, points := range series {
		s.comma(i)
		list(s, points)
	}
	s.text(`],"versions":`)
	list(s, versions)
	s.text(`,"entities":`)
	list(s, entities)
	s.text(`,"events":`)
	list(s, events)
	s.text("}")
}

func list[T any](s *stream, items []T) {
	s.text("[")
	n := 0
	for piece := range slices.Chunk(items, 256) {
		if text := s.encode(piece); text != nil {
			s.comma(n)
			s.bytes(text[1 : len(text)-1])
		}
		n++
	}
	s.text("]")
}

// open writes an object without its closing brace, so that more fields can follow.
func (s *stream) open(object any) {
	if text := s.encode(object); text != nil {
		s.bytes(text[:len(text)-1])
	}
}

// encode returns nil once anything has failed.
func (s *stream) encode(v any) (text []byte) {
	if s.err == nil {
		text, s.err = json.Marshal(v)
	}
	return text
}

func (s *stream) comma(place int) {
	if place > 0 {
		s.text(",")
	}
}

func (s *stream) text(text string) { s.bytes([]byte(text)) }

func (s *stream) bytes(text []byte) {
	if s.err == nil {
		_, s.err = s.out.Write(text)
	}
}
