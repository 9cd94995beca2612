package apiserver

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/loopsim/loopsim/sim/kube"
)

// CheckKnown is strict field validation. It refuses an object with a field that its
// definition lacks or, if it has none, its Go type.
func (k *Kind) CheckKnown(obj runtime.Object) error {
	var fields map[string]any
	if err := roundTrip(obj, &fields); err != nil {
		return err
	}
	return k.checkKnown(fields, ErrBadRequest)
}

func (k *Kind) checkKnown(fields map[string]any, reason kube.Error) error {
	switch {
	case k.schema != nil:
		delete(fields, "apiVersion")
		delete(fields, "kind")
		kept := runtime.DeepCopyJSON(fields)
		if err := conform(kept, k.schema); err != nil {
			return err
		}
		if path := pruned(fields, kept); path != "" {
			return Refuse(reason, fmt.Sprintf("strict decoding error: unknown field %q", strings.TrimPrefix(path, ".")))
		}
	case k.goType != nil:
		if err := runtime.DefaultUnstructuredConverter.FromUnstructuredWithValidation(fields, k.New(), true); runtime.IsStrictDecodingError(err) {
			return Refuse(reason, err.Error())
		}
	}
	return nil
}

// pruned returns the path of the first field that [conform] has taken from a value, or "".
func pruned(given, kept any) string {
	switch given := given.(type) {
	case []any:
		for i := range given {
			if path := pruned(given[i], kept.([]any)[i]); path != "" {
				return fmt.Sprintf("[%d]%s", i, path)
			}
		}
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(given)) {
			inner, has := kept.(map[string]any)[name]
			if !has && given[name] != nil {
				return "." + name
			}
			if path := pruned(given[name], inner); path != "" {
				return "." + name + path
			}
		}
	}
	return ""
}
