package wire

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/cache"

	"github.com/loopsim/loopsim/scenarios/simtest/internal/access"
	"github.com/loopsim/loopsim/scenarios/simtest/internal/apiserver"
)

// Transport takes the place of a network.
type Transport struct {
	Client *access.Client
	// Informers feed the watches, so they must have every object.
	Informers cache.Informers
	// Authorize is asked about each watch. The client's own transport asks about every other request.
	Authorize func(apiserver.Request) error
}

// subresourceMethods are the supported methods of the main resource and of each subresource.
var subresourceMethods = map[string][]string{
	"":         {http.MethodGet, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete},
	"status":   {http.MethodGet, http.MethodPut, http.MethodPatch},
	"scale":    {http.MethodGet, http.MethodPut, http.MethodPatch},
	"eviction": {http.MethodPost},
}

var statusType = metav1.TypeMeta{APIVersion: "v1", Kind: "Status"}

// RoundTrip implements [http.RoundTripper].
func (t *Transport) RoundTrip(r *http.Request) (*http.Response, error) {
	if r.Body != nil {
		defer func() { _ = r.Body.Close() }() // it is only read
	}
	body, err := t.serve(r)
	code := http.StatusOK
	if refused, is := errors.AsType[*apierrors.StatusError](err); is {
		status := refused.Status()
		status.TypeMeta, code = statusType, int(status.Code)
		body, err = encode(status)
	}
	if err != nil {
		return nil, err
	}
	return &http.Response{StatusCode: code, Header: http.Header{"Content-Type": {runtime.ContentTypeJSON}}, Body: body, ContentLength: -1, Request: r}, nil
}

func (t *Transport) serve(r *http.Request) (io.ReadCloser, error) {
	p, ok := parsePath(r.URL.Path)
	switch {
	case !ok, !slices.Contains(subresourceMethods[p.subresource], r.Method), p.Resource == "" && r.Method != http.MethodGet:
		return nil, t.unsupported("the request %s %s", r.Method, r.URL.Path)
	case p.Resource == "":
		return discover(t.Client.Kinds, p)
	}
	// To the mapper an empty group is any group, so it finds two kinds of Event.
	kinds, _ := t.Client.RESTMapper().KindsFor(p.GroupVersionResource)
	i := slices.IndexFunc(kinds, func(gvk schema.GroupVersionKind) bool { return gvk.Group == p.Group })
	if i < 0 {
		return nil, t.unsupported("requests for a resource that is in neither Scheme nor CRDs, such as %s %s", r.Method, r.URL.Path)
	}
	q := &request{Transport: t, Request: r, path: p, gvk: kinds[i]}
	return q.serve()
}

func (t *Transport) unsupported(format string, args ...any) error {
	err := apiserver.Unsupported(format, args...)
	t.Client.Transport.Unsupported(err)
	return err
}

func encode[T any](answer T) (io.ReadCloser, error) {
	text, err := json.Marshal(answer)
	return io.NopCloser(bytes.NewReader(text)), err
}
