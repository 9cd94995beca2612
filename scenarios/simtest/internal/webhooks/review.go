package webhooks

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"

	admissionv1 "k8s.io/api/admission/v1"
	authenticationv1 "k8s.io/api/authentication/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"

	"github.com/loopsim/loopsim/scenarios/simtest/internal/apiserver"
)

const failedCall = "failed calling webhook"

// IsFailedCall reports whether a write was refused because a webhook could not be called, and not because one denied
// it. It takes the server's error or a client's.
func IsFailedCall(err error) bool {
	status, is := errors.AsType[*apierrors.StatusError](err)
	return is && apierrors.IsInternalError(status) && strings.HasPrefix(status.Error(), "Internal error occurred: "+failedCall)
}

// ask returns a webhook's answer if it allows a request. The answer is empty after a failure that is ignored.
func (c *Chain) ask(w *Webhook, r *apiserver.AdmissionRequest) (admissionv1.AdmissionResponse, error) {
	var none admissionv1.AdmissionResponse
	c.reviews++
	review := newReview(r, types.UID(fmt.Sprintf("00000000-0000-4000-9000-%012d", c.reviews)))
	text, err := json.Marshal(review)
	if err != nil {
		return none, err
	}
	if text, err = c.call(w.Path, text); err != nil {
		return none, w.failed(fmt.Errorf("failed to call webhook: %w", err))
	}
	response, err := readResponse(text, review.Request.UID)
	if err != nil {
		return none, w.failed(fmt.Errorf("received invalid webhook response: %w", err))
	}
	if !response.Allowed {
		return none, w.denied(response.Result)
	}
	return *response, nil
}

var optionKinds = map[admissionv1.Operation]string{admissionv1.Create: "CreateOptions", admissionv1.Update: "UpdateOptions", admissionv1.Delete: "DeleteOptions"}

func newReview(r *apiserver.AdmissionRequest, uid types.UID) admissionv1.AdmissionReview {
	kind := metav1.GroupVersionKind(cmp.Or(r.Object, r.Old).GetObjectKind().GroupVersionKind())
	resource := metav1.GroupVersionResource(r.Kind.Resource)
	options := &metav1.UpdateOptions{TypeMeta: metav1.TypeMeta{APIVersion: metav1.SchemeGroupVersion.String(), Kind: optionKinds[r.Operation]}, FieldManager: r.By.Manager}
	if r.By.DryRun {
		options.DryRun = []string{metav1.DryRunAll}
	}
	return admissionv1.AdmissionReview{
		TypeMeta: metav1.TypeMeta{APIVersion: admissionv1.SchemeGroupVersion.String(), Kind: "AdmissionReview"},
		Request: &admissionv1.AdmissionRequest{
			UID: uid, Kind: kind, RequestKind: &kind, Resource: resource, RequestResource: &resource, SubResource: r.Subresource, RequestSubResource: r.Subresource,
			Namespace: r.Kind.Request("", r.Key.Namespace, r.Key.Name).Namespace, Name: r.Key.Name, Operation: r.Operation, DryRun: new(r.By.DryRun),
			UserInfo: authenticationv1.UserInfo{Username: r.By.Name, Groups: []string{"system:authenticated"}},
			Object:   runtime.RawExtension{Object: r.Object}, OldObject: runtime.RawExtension{Object: r.Old}, Options: runtime.RawExtension{Object: options},
		},
	}
}

func readResponse(text []byte, uid types.UID) (*admissionv1.AdmissionResponse, error) {
	var review admissionv1.AdmissionReview
	switch err := json.Unmarshal(text, &review); {
	case err != nil:
		return nil, err
	case review.Response == nil:
		return nil, errors.New("webhook response was absent")
	case review.Response.UID != uid:
		return nil, fmt.Errorf("expected response.uid=%q, got %q", uid, review.Response.UID)
	default:
		return review.Response, nil
	}
}

// failed returns the error for a failed call, or nil if the webhook's policy is to ignore that.
func (w *Webhook) failed(cause error) error {
	if w.ignoresFailure {
		return nil
	}
	return internalError(fmt.Errorf("%s %q: %w", failedCall, w.Name, cause))
}

func internalError(cause error) error { return apiserver.RefuseWith(apierrors.NewInternalError(cause)) }

// denied returns the error for a denial, which keeps the code, the reason and the details that the webhook gave.
func (w *Webhook) denied(result *metav1.Status) error {
	status := *cmp.Or(result, new(metav1.Status))
	why := " without explanation"
	if given := cmp.Or(status.Message, string(status.Reason)); given != "" {
		why = ": " + given
	}
	status.Status, status.Code = metav1.StatusFailure, max(status.Code, http.StatusBadRequest)
	status.Message = fmt.Sprintf("admission webhook %q denied the request%s", w.Name, why)
	return apiserver.RefuseWith(&apierrors.StatusError{ErrStatus: status})
}
