package wire

import (
	"context"
	"encoding/json"
	"io"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/watch"
	toolscache "k8s.io/client-go/tools/cache"
	"k8s.io/utils/ptr"

	"github.com/loopsim/loopsim/scenarios/simtest/internal/access"
	"github.com/loopsim/loopsim/scenarios/simtest/internal/apiserver"
)

// stream is the body of a watch. It begins with all the objects that there are, and never times out,
// so an informer has no cause to resume from a resourceVersion.
type stream struct {
	request *request
	kind    *apiserver.Kind
	picked  apiserver.Selection
	// sent has the objects that the client believes to exist.
	sent map[types.UID]bool

	ctx    context.Context
	cancel func()
	frames chan frame
	unread []byte
}

type frame struct {
	Type   watch.EventType            `json:"type"`
	Object *unstructured.Unstructured `json:"object"`
}

func (q *request) watch(o *metav1.ListOptions) (io.ReadCloser, error) {
	if !ptr.Deref(o.SendInitialEvents, o.ResourceVersion == "" || o.ResourceVersion == "0") {
		return nil, q.unsupported("watches that resume from a resourceVersion, such as this one of %s: use an informer", q.Resource)
	}
	k, err := q.Client.Kinds.Kind(q.gvk)
	if err != nil {
		return nil, err
	}
	s := &stream{request: q, kind: k, sent: map[types.UID]bool{}, frames: make(chan frame)}
	if s.picked, err = access.Selection(k, q.namespace, o); err != nil {
		return nil, err
	}
	if err := q.Authorize(k.Request("watch", q.namespace, "")); err != nil {
		return nil, k.StatusError(err, "")
	}
	if ptr.Deref(o.SendInitialEvents, false) { // an informer falls back to a list, so it needs that verb too
		_ = q.Authorize(k.Request("list", q.namespace, "")) // a refusal is noted for the report, and does not stop the watch
	}
	informer, err := q.Informers.GetInformer(q.Context(), q.object())
	if err != nil {
		return nil, err
	}
	s.ctx, s.cancel = context.WithCancel(q.Context())
	handler, err := informer.AddEventHandler(s)
	if err != nil {
		s.cancel()
		return nil, err
	}
	context.AfterFunc(s.ctx, func() { _ = informer.RemoveEventHandler(handler) }) // it never fails
	if o.SendInitialEvents != nil {
		go s.mark(handler.HasSyncedChecker().Done())
	}
	return s, nil
}

// mark sends the bookmark by which an informer knows that it has all the objects.
func (s *stream) mark(caughtUp <-chan struct{}) {
	select {
	case <-caughtUp:
		bookmark := s.request.object()
		bookmark.SetResourceVersion("1") // older than any object, which is safe to resume from
		bookmark.SetAnnotations(map[string]string{metav1.InitialEventsAnnotationKey: "true"})
		s.send(watch.Bookmark, bookmark)
	case <-s.ctx.Done():
	}
}

func (s *stream) OnAdd(obj any, _ bool) { s.changed(obj.(*unstructured.Unstructured), true) }

func (s *stream) OnUpdate(old, now any) {
	before, after := old.(*unstructured.Unstructured), now.(*unstructured.Unstructured)
	if before.GetUID() != after.GetUID() { // the watch behind this one broke, and missed the deletion
		s.changed(before, false)
	} else if !s.picks(after) { // the deletion has the last version that matched, with the resourceVersion of the write
		last := before.DeepCopy()
		last.SetResourceVersion(after.GetResourceVersion())
		s.changed(last, false)
	}
	s.changed(after, true)
}

func (s *stream) OnDelete(obj any) {
	if tombstone, is := obj.(toolscache.DeletedFinalStateUnknown); is {
		obj = tombstone.Obj
	}
	s.changed(obj.(*unstructured.Unstructured), false)
}

// changed sends an object that enters the selection as added, and one that leaves it as deleted.
func (s *stream) changed(obj *unstructured.Unstructured, exists bool) {
	switch was, is := s.sent[obj.GetUID()], exists && s.picks(obj); {
	case was && is:
		s.send(watch.Modified, obj)
	case is:
		s.sent[obj.GetUID()] = true
		s.send(watch.Added, obj)
	case was:
		delete(s.sent, obj.GetUID())
		s.send(watch.Deleted, obj)
	}
}

func (s *stream) picks(obj *unstructured.Unstructured) bool {
	return (s.picked.Namespace == "" || s.picked.Namespace == obj.GetNamespace()) && s.picked.Labels.Matches(labels.Set(obj.GetLabels())) &&
		s.kind.MatchesFields(s.picked.Fields, obj)
}

func (s *stream) send(as watch.EventType, obj *unstructured.Unstructured) {
	select {
	case s.frames <- frame{as, s.request.shown(obj)}:
	case <-s.ctx.Done():
	}
}

func (s *stream) Read(into []byte) (n int, err error) {
	if len(s.unread) == 0 {
		select {
		case f := <-s.frames:
			s.unread, err = json.Marshal(f)
		case <-s.ctx.Done():
			err = io.EOF
		}
	}
	n = copy(into, s.unread)
	s.unread = s.unread[n:]
	return n, err
}

func (s *stream) Close() error {
	s.cancel()
	return nil
}
