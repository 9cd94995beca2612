package apiserver

import (
	"strings"

	networkingv1 "k8s.io/api/networking/v1"
	forms "k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

func checkIngress(ingress, _ *networkingv1.Ingress) (errs field.ErrorList) {
	spec := &ingress.Spec
	if spec.DefaultBackend != nil {
		errs = checkBackend(spec.DefaultBackend, specPath.Child("defaultBackend"))
	} else if len(spec.Rules) == 0 {
		errs = append(errs, field.Invalid(specPath, "", "needs a defaultBackend or rules"))
	}
	for i, rule := range spec.Rules {
		at := specPath.Child("rules").Index(i)
		if rule.Host != "" {
			errs = append(errs, malformed(at.Child("host"), rule.Host, forms.IsDNS1123Subdomain(strings.TrimPrefix(rule.Host, "*.")))...)
		}
		if rule.HTTP == nil {
			continue
		}
		at = at.Child("http", "paths")
		errs = append(errs, required(at, len(rule.HTTP.Paths))...)
		for j := range rule.HTTP.Paths {
			errs = append(errs, checkIngressPath(&rule.HTTP.Paths[j], at.Index(j))...)
		}
	}
	return errs
}

func checkIngressPath(p *networkingv1.HTTPIngressPath, at *field.Path) field.ErrorList {
	if p.PathType == nil {
		return field.ErrorList{field.Required(at.Child("pathType"), "")}
	}
	errs := oneOf(at.Child("pathType"), *p.PathType, networkingv1.PathTypeExact, networkingv1.PathTypePrefix, networkingv1.PathTypeImplementationSpecific)
	if !strings.HasPrefix(p.Path, "/") && (p.Path != "" || *p.PathType != networkingv1.PathTypeImplementationSpecific) {
		errs = append(errs, field.Invalid(at.Child("path"), p.Path, "must begin with a slash"))
	}
	return append(errs, checkBackend(&p.Backend, at.Child("backend"))...)
}

func checkBackend(b *networkingv1.IngressBackend, at *field.Path) field.ErrorList {
	switch {
	case (b.Service == nil) == (b.Resource == nil):
		return field.ErrorList{field.Invalid(at, "", "needs either a service or a resource")}
	case b.Service == nil:
		return nil
	case (b.Service.Port.Name == "") == (b.Service.Port.Number == 0):
		return field.ErrorList{field.Invalid(at, "", "needs either a port's name or its number")}
	default:
		return required(at.Child("service", "name"), len(b.Service.Name))
	}
}
