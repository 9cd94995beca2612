//go:build fidelity

package defaults

import (
	"context"
	"flag"
	"os"
	"testing"

	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loopsim/loopsim/scenarios/simtest/fidelity/internal/cluster"
)

var update = flag.Bool("update", false, "write the transcripts anew, from the real cluster")

type server struct {
	client.Client
	cluster *cluster.Cluster
	ctx     context.Context
}

func (s server) create(obj *object) (*object, error) {
	if err := s.Create(s.ctx, obj); err != nil {
		return obj, err
	}
	return obj, s.cluster.AwaitAdmission(s.ctx, obj)
}

func (s server) update(obj *object) (*object, error) { return obj, s.Update(s.ctx, obj) }

func (s server) patch(obj *object, how types.PatchType, patch []byte, status bool) (*object, error) {
	if status {
		return obj, s.Status().Patch(s.ctx, obj, client.RawPatch(how, patch))
	}
	return obj, s.Patch(s.ctx, obj, client.RawPatch(how, patch))
}

func checkReal(t *testing.T, name, got string) {
	t.Helper()
	if *update {
		if err := os.WriteFile("testdata/"+name+".txt", []byte(got), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	checkTranscript(t, name, got)
}

func TestTheRealServerAnswersAsRecorded(t *testing.T) {
	c := cluster.Start(t, cluster.Options{CRDs: []string{definitions}})
	s := server{client.WithFieldOwner(c.Client, author.Manager), c, t.Context()}
	for _, name := range stories {
		t.Run(name, func(t *testing.T) { checkReal(t, name, tell(t, s, name)) })
	}
}
