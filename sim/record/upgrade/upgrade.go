// Package upgrade opens a saved recording of any released version. It alone knows the old shapes.
//
// This package is not a stable API.
package upgrade

import (
	"bytes"
	"encoding/json"

	"github.com/loopsim/loopsim/sim/record"
)

// Decode reads a recording, and converts one of an earlier version.
func Decode(data []byte) (*record.Recording, error) {
	return record.Decode(data, func(version int, r *record.Recording) error {
		if version > 1 {
			return nil
		}
		return fromVersion1(bytes.TrimPrefix(data, []byte("\ufeff")), r)
	})
}

// version1 has what that version kept in fields that the present one lacks.
type version1 struct {
	Lanes []struct {
		Summary struct{ Failed bool }
	}
}

func fromVersion1(data []byte, r *record.Recording) error {
	var old version1
	if err := json.Unmarshal(data, &old); err != nil {
		return err
	}
	for i := range r.Lanes {
		l := &r.Lanes[i]
		l.Summary.Verdict = record.OK
		if old.Lanes[i].Summary.Failed {
			l.Summary.Verdict = record.Failed
		}
		l.AddViolations(r.Clock)
	}
	return nil
}
