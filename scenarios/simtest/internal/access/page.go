package access

import (
	"encoding/base64"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/loopsim/loopsim/scenarios/simtest/internal/apiserver"
	"github.com/loopsim/loopsim/sim/kube"
)

const tokenPrefix = "after "

// page is one page of a list.
type page struct {
	metav1.ListMeta
	// after is the place of the previous page's last object, or empty.
	after string
	limit int64
	// counts means that the answer says how many objects remain, which a list with a selector does not.
	counts bool
}

func newPage(o *metav1.ListOptions, picked apiserver.Selection) (*page, error) {
	text, err := base64.RawURLEncoding.DecodeString(o.Continue)
	after, valid := strings.CutPrefix(string(text), tokenPrefix)
	if o.Continue != "" && (err != nil || !valid) {
		return nil, apiserver.Refuse(apiserver.ErrBadRequest, "invalid continue token")
	}
	return &page{after: after, limit: o.Limit, counts: picked.Labels.Empty() && picked.Fields.Empty()}, nil
}

func place(o *kube.Object) string { return o.Namespace + " " + o.Name }

// cut returns the page's part of some objects, which are in order of name.
func (p *page) cut(objects []*kube.Object) []*kube.Object {
	if p.after != "" {
		objects = slices.DeleteFunc(objects, func(o *kube.Object) bool { return place(o) <= p.after })
	}
	remaining := int64(len(objects)) - p.limit
	if p.limit <= 0 || remaining <= 0 {
		return objects
	}
	if p.counts {
		p.RemainingItemCount = &remaining
	}
	p.Continue = base64.RawURLEncoding.EncodeToString([]byte(tokenPrefix + place(objects[p.limit-1])))
	return objects[:p.limit]
}
