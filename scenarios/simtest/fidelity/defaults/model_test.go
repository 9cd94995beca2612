package defaults

import (
	"testing"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loopsim/loopsim/scenarios/simtest/internal/apiserver"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
)

const definitions = "testdata/definitions"

var author = apiserver.Author{Name: "test", Manager: "test"}

type model struct{ *apiserver.Server }

func newModel(t *testing.T) model {
	t.Helper()
	custom, err := apiserver.ReadDefinitions([]string{definitions})
	if err != nil {
		t.Fatal(err)
	}
	return model{apiserver.New(kube.NewServer(sim.New(1), nil, kube.Config{}), apiserver.NewRegistry(runtime.NewScheme(), custom, nil))}
}

func (m model) write(obj *object, write func(*apiserver.Kind, client.Object) (*kube.Object, error)) (*object, error) {
	k, err := m.Kind(obj.GroupVersionKind())
	if err != nil {
		return nil, err
	}
	own, err := k.Decode(obj)
	if err != nil {
		return nil, err
	}
	stored, err := write(k, own)
	if err != nil {
		return nil, k.StatusError(err, obj.GetName())
	}
	return obj, k.Fill(obj, m.Object(stored), true)
}

func (m model) create(obj *object) (*object, error) {
	return m.write(obj, func(k *apiserver.Kind, own client.Object) (*kube.Object, error) { return m.Create(author, k, own) })
}

func (m model) update(obj *object) (*object, error) {
	return m.write(obj, func(k *apiserver.Kind, own client.Object) (*kube.Object, error) {
		return m.Update(author, k, own, kube.Main)
	})
}

func (m model) patch(obj *object, how types.PatchType, patch []byte, status bool) (*object, error) {
	part := kube.Main
	if status {
		part = kube.Status
	}
	return m.write(obj, func(k *apiserver.Kind, _ client.Object) (*kube.Object, error) {
		return m.Patch(author, k, k.Key(obj.GetNamespace(), obj.GetName()), apiserver.Patch{Type: how, Data: patch}, part)
	})
}

func TestTheModelAnswersAsTheRealServerDid(t *testing.T) {
	for _, name := range stories {
		t.Run(name, func(t *testing.T) { checkTranscript(t, name, tell(t, newModel(t), name)) })
	}
}
