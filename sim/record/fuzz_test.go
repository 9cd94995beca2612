package record_test

import (
	"bytes"
	"testing"

	"github.com/loopsim/loopsim/sim/diagnosis"
	"github.com/loopsim/loopsim/sim/record"
	"github.com/loopsim/loopsim/sim/record/upgrade"
)

// A recording that decodes can be explained, and saved to be read again.
func FuzzDecode(f *testing.F) {
	const seed = `{"format":"loopsim recording","version":1,"duration":9,"start":"2026-12-18T14:00:00Z","output":"replicas",
"signals":[{"name":"replicas","setpoint":"desired"},{"name":"desired"}],"timeline":[{"action":"set"}],
"lanes":[{"name":"a","end":9,"firings":[{"count":1,"first":1}],"series":[[{"at":0,"value":1}],[{"at":0,"value":1},{"at":1,"value":3}]],
"violations":[{"invariant":"converges","at":9,"event":2}],"versions":[{"resourceVersion":1,"kind":"Pod","name":"p","at":0}],
"events":[{"id":1,"at":1,"type":"action","entry":1},{"id":2,"at":1.5,"type":"read","cause":1,"read":{"versions":[1],"value":1,"truth":3}}]}]}`
	if _, err := upgrade.Decode([]byte(seed)); err != nil {
		f.Fatal(err)
	}
	f.Add([]byte(seed))
	f.Fuzz(func(t *testing.T, data []byte) {
		r, err := upgrade.Decode(data)
		if err != nil {
			return
		}
		for i := range r.Lanes {
			diagnosis.Of(r, &r.Lanes[i]).Explain()
		}
		var b bytes.Buffer
		err = record.Write(&b, r)
		if err == nil {
			_, err = upgrade.Decode(b.Bytes())
		}
		if err != nil {
			t.Errorf("it does not survive being saved: %v", err)
		}
	})
}
