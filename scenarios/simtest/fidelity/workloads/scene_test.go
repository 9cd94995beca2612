package workloads

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loopsim/loopsim/scenarios/simtest/internal/apiserver"
)

// shown are the kinds that are compared, and what of each besides its labels, annotations and owners.
var shown = []struct {
	kind  schema.GroupVersionKind
	paths *regexp.Regexp
}{
	{appsv1.SchemeGroupVersion.WithKind("Deployment"), regexp.MustCompile(`^(status|metadata.generation)`)},
	{appsv1.SchemeGroupVersion.WithKind("ReplicaSet"), regexp.MustCompile(`^(status.*eplicas|spec.replicas|spec.selector)`)},
	{appsv1.SchemeGroupVersion.WithKind("StatefulSet"), regexp.MustCompile(`^(status|metadata.generation)`)},
	{appsv1.SchemeGroupVersion.WithKind("ControllerRevision"), regexp.MustCompile(`^(revision|data.*(image|patch)$)`)},
	{batchv1.SchemeGroupVersion.WithKind("Job"), regexp.MustCompile(`^status`)},
	{corev1.SchemeGroupVersion.WithKind("Pod"), regexp.MustCompile(`^(status.phase|spec.(hostname|subdomain|volumes|containers.0..(image$|env)))`)},
	{corev1.SchemeGroupVersion.WithKind("PersistentVolumeClaim"), regexp.MustCompile(`^spec`)},
}

var (
	always = regexp.MustCompile(`^metadata.(labels|annotations|ownerReferences|deletionTimestamp)`)
	never  = regexp.MustCompile(`\.(uid|message|last\w+Time|apiVersion)$|loopsim/made-by`)
	// arbitrary is a UID or a time.
	arbitrary = regexp.MustCompile(`[0-9a-f-]{36}|\d{4}-\d\d-\d\dT[0-9:]+Z`)
)

// scene is what there is in a namespace, by kind and name. The hash of a template is replaced by
// its image, and Pods with generated names are numbered, those that have started first.
type scene map[string]apiserver.Leaves

// camera remembers the image that each hash stands for.
type camera struct{ hashes []string }

func (m *camera) look(ctx context.Context, c client.Client) (scene, error) {
	groups := map[string][]apiserver.Leaves{}
	for _, show := range shown {
		var list unstructured.UnstructuredList
		list.SetGroupVersionKind(show.kind.GroupVersion().WithKind(show.kind.Kind + "List"))
		if err := c.List(ctx, &list); err != nil {
			return nil, err
		}
		for _, obj := range list.Items {
			text, err := obj.MarshalJSON()
			if err != nil {
				return nil, err
			}
			leaves := apiserver.Leaves{}
			leaves.AddJSON("", arbitrary.ReplaceAll(text, []byte("some")))
			m.learn(&obj, leaves)
			maps.DeleteFunc(leaves, func(path, _ string) bool {
				return never.MatchString(path) || !always.MatchString(path) && !show.paths.MatchString(path)
			})
			name := obj.GetName()
			if prefix := obj.GetGenerateName(); prefix != "" && len(name) == len(prefix)+len("xxxxx") {
				name = prefix + "#"
			}
			groups[show.kind.Kind+" "+name] = append(groups[show.kind.Kind+" "+name], leaves)
		}
	}
	return m.develop(groups), nil
}

func (m *camera) learn(obj client.Object, leaves apiserver.Leaves) {
	hash := cmp.Or(obj.GetLabels()["controller.kubernetes.io/hash"], obj.GetLabels()[appsv1.DefaultDeploymentUniqueLabelKey])
	const path = "spec.template.spec.containers[0].image"
	if image, err := strconv.Unquote(cmp.Or(leaves[path], leaves["data."+path])); err == nil && hash != "" && !slices.Contains(m.hashes, hash) {
		m.hashes = append(m.hashes, hash, "<"+image+">")
	}
}

func (m *camera) develop(groups map[string][]apiserver.Leaves) scene {
	s, plain := scene{}, strings.NewReplacer(m.hashes...)
	pending := func(l apiserver.Leaves) int { return strings.Count(l["status.phase"], string(corev1.PodPending)) }
	for name, group := range groups {
		slices.SortFunc(group, func(a, b apiserver.Leaves) int { return pending(a) - pending(b) })
		for i, leaves := range group {
			for path, value := range leaves {
				leaves[path] = plain.Replace(value)
			}
			s[strings.Replace(plain.Replace(name), "#", "#"+strconv.Itoa(i+1), 1)] = leaves
		}
	}
	return s
}

// since says what has changed. Of an object that is new, it says how it differs from the one before it, if that is of its kind.
func (s scene) since(before scene) string {
	var out strings.Builder
	names := slices.AppendSeq(slices.Collect(maps.Keys(s)), maps.Keys(before))
	slices.Sort(names)
	like := ""
	for _, name := range slices.Compact(names) {
		is, was, heading := s[name], before[name], ""
		switch {
		case is == nil:
			fmt.Fprintf(&out, "    %s has gone\n", name)
			continue
		case was == nil && like != "" && strings.Fields(like)[0] == strings.Fields(name)[0]:
			was, heading = s[like], " is new, and like "+like
		case was == nil:
			heading = " is new"
		}
		differences := is.Differences(was)
		like = name
		if heading != "" || differences != nil {
			fmt.Fprintf(&out, "    %s%s\n", name, heading)
		}
		for _, d := range differences {
			fmt.Fprintf(&out, "        %s: %s\n", d.Path, d.Own)
		}
	}
	return out.String()
}
