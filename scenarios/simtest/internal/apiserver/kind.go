package apiserver

import (
	"reflect"
	"sync"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/managedfields"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loopsim/loopsim/sim/kube"
)

// Kind is one version of a kind. It is safe for concurrent use, and trials share it.
type Kind struct {
	kube.Kind
	GVK        schema.GroupVersionKind
	Resource   schema.GroupVersionResource
	Namespaced bool
	// BuiltIn is false for a custom resource.
	BuiltIn bool
	// HasStatus means that it has the status subresource.
	HasStatus bool
	// CreatesOnUpdate means that an update of a missing object creates it.
	CreatesOnUpdate bool

	// goType is the struct, or nil if the kind is kept unstructured. statusField is the place of its Status.
	goType      reflect.Type
	statusField []int
	// schema is the custom resource's, if its definition was given.
	schema *apiextensionsv1.JSONSchemaProps
	// selectableFields are the definition's, without their leading dots.
	selectableFields []string
	// scale is nil if the kind has no scale subresource.
	scale *apiextensionsv1.CustomResourceSubresourceScale
	rules
	fieldManagers func() (map[string]*managedfields.FieldManager, error)
	validator     func() (*customValidator, error)

	specs, statuses memo[digest, section]
	validSpecs      memo[[2]digest, struct{}]
	fieldChanges    memo[fieldsKey, *fieldChange]
	configurations  memo[configurationKey, reflect.Value]
	spares          sync.Pool
}

// rules are what the real server does to one kind alone. Any may be nil.
type rules struct {
	// prepare sets an object's defaults. Old is nil on a create.
	prepare func(s *Server, obj, old client.Object)
	// validate may refuse a change of spec, or a new object if old is nil.
	validate func(s *Server, obj, old client.Object) error
	// specDecides means that validate reads nothing but the new and the old spec.
	specDecides bool
	// needsVersion refuses an update that has no resourceVersion. plainFinalizers allows a finalizer with no domain.
	needsVersion, plainFinalizers bool
	// initialStatus returns an object with the status that a new one has.
	initialStatus func(obj client.Object, now metav1.Time) client.Object
	// validName is nil if a name may be any DNS subdomain.
	validName validation.ValidateNameFunc
	// blankStatus is the text of a status that nothing has been written to.
	blankStatus []byte
}

// New returns an empty object of the kind, in the form that it is kept in.
func (k *Kind) New() client.Object {
	if k.goType == nil {
		u := new(unstructured.Unstructured)
		u.SetGroupVersionKind(k.GVK)
		return u
	}
	return reflect.New(k.goType).Interface().(client.Object)
}

// KindOf returns the kind of a stored object.
func KindOf(o *kube.Object) *Kind { return o.Body.(*body).kind }

func (k *Kind) init() {
	k.Name, k.Aliases = k.GVK.Kind, []string{k.Resource.Resource}
	k.State, k.Describe = state, describe
	k.fieldManagers = sync.OnceValues(k.newFieldManagers)
	k.validator = sync.OnceValues(k.findValidator)
	k.needsVersion, k.plainFinalizers = !k.BuiltIn, !k.BuiltIn
	if k.BuiltIn {
		k.UnconditionalUpdates, k.Housekeeping = true, k.Name == "Event"
		k.addBuiltInRules()
	} else if k.HasStatus && k.schema != nil && k.schema.Properties["status"].Default != nil {
		k.initialStatus = noStatus
	}
}
