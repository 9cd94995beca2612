package apiserver

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel/model"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/listtype"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/objectmeta"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	"k8s.io/apiserver/pkg/cel/common"

	"github.com/loopsim/loopsim/sim/kube"
)

// customValidator is the compiled schema of a custom resource. It is safe for concurrent use.
type customValidator struct {
	schema        *structural.Structural
	whole, status validation.SchemaValidator
	// rules is nil if the schema has no CEL.
	rules *cel.Validator
	// readsName means that the name or the generateName can affect the outcome. No other metadata can.
	readsName bool
	accepted  memo[transition, struct{}]
}

// transition is all that decides whether a write is valid. The old digests are zero for a create.
type transition struct {
	spec, status, oldSpec, oldStatus digest
	name, generateName               string
	part                             kube.Part
}

type validatorKey struct {
	kind       schema.GroupVersionKind
	definition digest
}

// validators lets all the tests of a binary compile a definition's CEL once.
var validators memo[validatorKey, *customValidator]

func (k *Kind) findValidator() (*customValidator, error) {
	text, err := json.Marshal([]any{k.schema, k.scale})
	if err != nil {
		return nil, err
	}
	v, err := validators.get(validatorKey{k.GVK, digestOf(text)}, 0, func() (*customValidator, error) { return compile(k.schema) })
	if err != nil {
		return nil, fmt.Errorf("the schema in the definition of %s is invalid: %w", k.Name, err)
	}
	return v, nil
}

func compile(given *apiextensionsv1.JSONSchemaProps) (v *customValidator, err error) {
	var props apiextensions.JSONSchemaProps
	if err := apiextensionsv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(given, &props, nil); err != nil {
		return nil, err
	}
	metadata, status := props.Properties["metadata"], props.Properties["status"]
	v = &customValidator{readsName: len(props.XValidations)+len(props.AllOf)+len(metadata.Properties)+len(metadata.XValidations) > 0}
	if v.schema, err = structural.NewStructural(&props); err != nil {
		return nil, err
	}
	if v.whole, _, err = validation.NewSchemaValidator(&props); err != nil {
		return nil, err
	}
	v.status, _, err = validation.NewSchemaValidator(&status)
	v.rules = cel.NewValidator(v.schema, true, celconfig.PerCallLimit)
	return v, err
}

// checkCustom validates a write by the kind's definition. o has only the section that is written.
func (k *Kind) checkCustom(o, current *kube.Object, part kube.Part) error {
	v, err := k.validator()
	if err != nil {
		return err
	}
	next, key := *o.Body.(*body), transition{part: part}
	if current == nil {
		next.status = section{} // even a default status is not validated
	} else {
		old := current.Body.(*body)
		key.oldSpec, key.oldStatus = old.spec.digest, old.status.digest
		if part == kube.Status {
			next.spec = old.spec
		} else {
			next.status = old.status
		}
	}
	key.spec, key.status = next.spec.digest, next.status.digest
	if v.readsName {
		key.name, key.generateName = o.Name, o.GenerateName
	}
	_, err = v.accepted.get(key, 0, func() (struct{}, error) {
		var old map[string]any
		if current != nil {
			old = k.validatedFields(current.Body.(*body), current)
		}
		fields := k.validatedFields(&next, o)
		return struct{}{}, Invalid(append(v.check(fields, old, part), k.checkReplicas(fields, part)...)...)
	})
	return err
}

// validatedFields returns what a schema can see of an object.
func (k *Kind) validatedFields(b *body, named *kube.Object) map[string]any {
	fields, metadata := b.fields(), map[string]any{"name": named.Name}
	if named.GenerateName != "" {
		metadata["generateName"] = named.GenerateName
	}
	fields["apiVersion"], fields["kind"] = k.GVK.ToAPIVersionAndKind()
	fields["metadata"] = metadata
	return fields
}

// check validates an object. old is nil on a create. An update is ratcheted: a value that it leaves alone may be invalid.
func (v *customValidator) check(obj, old map[string]any, part kube.Part) (errs field.ErrorList) {
	var oldSelf any
	var options []cel.Option
	if old == nil {
		errs = validation.ValidateCustomResource(nil, obj, v.whole)
	} else {
		pair := common.NewCorrelatedObject(obj, old, &model.Structural{Structural: v.schema})
		oldSelf, options = old, []cel.Option{cel.WithRatcheting(pair)}
		if part != kube.Status {
			errs = validation.ValidateCustomResourceUpdate(nil, obj, old, v.whole, validation.WithRatcheting(pair))
		} else if status, has := obj["status"]; has {
			errs = validation.ValidateCustomResourceUpdate(field.NewPath("status"), status, old["status"], v.status, validation.WithRatcheting(pair.Key("status")))
		}
	}
	if part != kube.Status {
		errs = append(errs, validateEmbedded(obj, v.schema)...)
	}
	if duplicates := listtype.ValidateListSetsAndMaps(nil, v.schema, obj); len(duplicates) > 0 && len(listtype.ValidateListSetsAndMaps(nil, v.schema, old)) == 0 {
		errs = append(errs, duplicates...)
	}
	if v.rules == nil {
		return errs
	}
	if slices.ContainsFunc(errs, preventsRules) {
		return append(errs, field.Invalid(nil, nil, "the CEL rules were not checked, because of the other errors"))
	}
	broken, _ := v.rules.Validate(context.Background(), nil, v.schema, obj, oldSelf, celconfig.RuntimeCELCostBudget, options...)
	return append(errs, broken...)
}

// preventsRules reports whether an error breaks what CEL rules assume of their input: its types, sizes and required fields.
func preventsRules(err *field.Error) bool {
	return slices.Contains([]field.ErrorType{field.ErrorTypeTypeInvalid, field.ErrorTypeTooLong, field.ErrorTypeTooMany, field.ErrorTypeRequired, field.ErrorTypeNotSupported}, err.Type)
}

// validateEmbedded checks the metadata of the objects within a custom resource. The library's function gained a context in
// k8s.io v0.37, and simtest must build with the versions on both sides of that.
func validateEmbedded(obj map[string]any, s *structural.Structural) field.ErrorList {
	switch validate := any(objectmeta.Validate).(type) {
	case func(context.Context, *field.Path, any, *structural.Structural, bool) field.ErrorList:
		return validate(context.Background(), nil, obj, s, false)
	case func(*field.Path, any, *structural.Structural, bool) field.ErrorList:
		return validate(nil, obj, s, false)
	default:
		panic(fmt.Sprintf("simtest does not support this version of k8s.io/apiextensions-apiserver, whose objectmeta.Validate is a %T", validate))
	}
}
