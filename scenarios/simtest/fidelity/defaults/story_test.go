package defaults

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/loopsim/loopsim/scenarios/simtest/internal/apiserver"
)

type object = unstructured.Unstructured

// writer is the model, or the real thing. A write returns the object as it was stored.
type writer interface {
	create(obj *object) (*object, error)
	update(obj *object) (*object, error)
	patch(obj *object, how types.PatchType, patch []byte, status bool) (*object, error)
}

// step is one write. All but a create are to the object that was last created.
type step struct {
	Note   string         `json:"note"`
	Create map[string]any `json:"create"`
	// Update holds top-level fields, each of which replaces the stored one whole.
	Update    map[string]any `json:"update"`
	Patch     map[string]any `json:"patch"`
	Strategic map[string]any `json:"strategic"`
	Apply     map[string]any `json:"apply"`
	Status    map[string]any `json:"status"`
}

func readStory(t *testing.T, name string) []step {
	t.Helper()
	text, err := os.ReadFile("testdata/" + name + ".yaml")
	if err != nil {
		t.Fatal(err)
	}
	var steps []step
	if err := yaml.UnmarshalStrict(text, &steps); err != nil {
		t.Fatal(err)
	}
	return steps
}

// take makes a step's write. It returns what to compare the answer with, and the answer.
func (s step) take(c writer, current *object) (before, after *object, err error) {
	send := func(how types.PatchType, patch map[string]any) (*object, *object, error) {
		text, err := json.Marshal(patch)
		if err == nil {
			after, err = c.patch(current.DeepCopy(), how, text, s.Status != nil)
		}
		return current, after, err
	}
	switch {
	case s.Create != nil:
		before = &object{Object: s.Create}
		before.SetNamespace("default")
		after, err = c.create(before.DeepCopy())
		return before, after, err
	case s.Update != nil:
		changed := current.DeepCopy()
		maps.Copy(changed.Object, s.Update)
		after, err = c.update(changed)
		return current, after, err
	case s.Apply != nil:
		intent := &object{Object: s.Apply}
		intent.SetGroupVersionKind(current.GroupVersionKind())
		intent.SetName(current.GetName())
		return send(types.ApplyPatchType, intent.Object)
	case s.Strategic != nil:
		return send(types.StrategicMergePatchType, s.Strategic)
	case s.Status != nil:
		return send(types.MergePatchType, map[string]any{"status": s.Status})
	default:
		return send(types.MergePatchType, s.Patch)
	}
}

// tell returns the transcript of a story: for each step the refusal, or the fields that changed.
func tell(t *testing.T, c writer, name string) string {
	t.Helper()
	var out strings.Builder
	var current *object
	for _, s := range readStory(t, name) {
		fmt.Fprintln(&out, s.Note)
		before, after, err := s.take(c, current)
		var lines []string
		if status, refused := errors.AsType[*apierrors.StatusError](err); refused {
			lines = refusal(status)
		} else if err != nil {
			t.Fatalf("%s: %v", s.Note, err)
		} else {
			current, lines = after, changes(leaves(t, before), leaves(t, after))
			if lines == nil && s.Create == nil && !rewritten(before, after) {
				lines = []string{"nothing is written"}
			}
		}
		for _, line := range lines {
			fmt.Fprintln(&out, "   ", line)
		}
	}
	return out.String()
}

// rewritten reports whether an object has a new version. One that the real server makes for
// its managed fields alone does not count: the model makes none.
func rewritten(before, after *object) bool {
	return before.GetResourceVersion() != after.GetResourceVersion() && reflect.DeepEqual(before.GetManagedFields(), after.GetManagedFields())
}

func refusal(err *apierrors.StatusError) (lines []string) {
	if details := err.ErrStatus.Details; details != nil {
		for _, cause := range details.Causes {
			lines = append(lines, fmt.Sprintf("%s at %s", err.ErrStatus.Reason, cause.Field))
		}
	}
	slices.Sort(lines)
	if lines == nil {
		return []string{string(err.ErrStatus.Reason)}
	}
	return slices.Compact(lines)
}

var unshown = regexp.MustCompile(`^metadata\.(uid|resourceVersion|creationTimestamp|managedFields|namespace)|\.message$`)

func leaves(t *testing.T, obj *object) apiserver.Leaves {
	t.Helper()
	text, err := json.Marshal(obj.Object)
	if err != nil {
		t.Fatal(err)
	}
	all := apiserver.Leaves{}
	all.AddJSON("", []byte(strings.ReplaceAll(string(text), ":{}", `:"{}"`)))
	maps.DeleteFunc(all, func(path, _ string) bool { return unshown.MatchString(path) })
	return all
}

// arbitrary are the values that a server may choose as it likes.
var arbitrary = regexp.MustCompile(`"[0-9a-f-]{36}"|"(10|127)\.[0-9.]+"|"\d{4}-\d\d-\d\dT[0-9:]+Z"|^3[012]\d\d\d$`)

func changes(before, after apiserver.Leaves) (lines []string) {
	for _, d := range after.Differences(before) {
		lines = append(lines, d.Path+": "+arbitrary.ReplaceAllString(d.Own, "some"))
	}
	return lines
}

func checkTranscript(t *testing.T, name, got string) {
	t.Helper()
	want, err := os.ReadFile("testdata/" + name + ".txt")
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(strings.Split(string(want), "\n"), strings.Split(got, "\n")); diff != "" {
		t.Errorf("%s.txt (-recorded +got):\n%s", name, diff)
	}
}

// stories need an API server and no controllers.
var stories = []string{"pods", "workloads", "jobs", "services", "claims", "others", "custom", "mistakes", "schema"}
