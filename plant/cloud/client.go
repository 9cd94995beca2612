package cloud

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
)

// Client returns a controller's client for the provider.
func (s *Service) Client(options api.CloudOptions) api.Cloud { return &cloudClient{s, options} }

type cloudClient struct {
	service *Service
	api.CloudOptions
}

// lazyText is a description that is formatted only if the run is recorded.
type lazyText func() string

func (w lazyText) String() string { return w() }

// reading is the answer to a read.
type reading struct {
	lazyText
	stale bool
}

func (r reading) Stale() bool { return r.stale }

func (r reading) String() string {
	if r.stale {
		return r.lazyText() + ", which is STALE"
	}
	return r.lazyText()
}

func (c *cloudClient) call(ctx *client.Context, call client.Call, request lazyText, serve func() (fmt.Stringer, error)) error {
	s := c.service
	send := func() error {
		s.Stats.Calls++
		call.Kind, call.Latency = api.CloudCalls, new(s.config.Latency.Draw(s.latency))
		err := ctx.CallOutside(client.Outside{Call: call, Timeout: cmp.Or(c.Timeout, 2*sim.MaxDuration), What: request, Serve: func() (fmt.Stringer, error) {
			if !s.allowsCall() {
				return nil, kube.ErrTooManyRequests
			}
			return serve()
		}})
		if err == nil {
			return nil
		}
		s.Stats.Errors++
		if errors.Is(err, kube.ErrTooManyRequests) {
			s.Stats.Throttled++
		}
		return api.CloudError{Err: err}
	}
	if c.Guard != nil {
		return c.Guard(ctx, send)
	}
	return send()
}

// answerIfOK returns the answer only if the call succeeded. A caller whose reply was lost must not see the answer.
func answerIfOK[T any](answer T, err error) (T, error) {
	if err != nil {
		var none T
		return none, err
	}
	return answer, nil
}

func withToken(token string) string {
	if token == "" {
		return ""
	}
	return ", with the token " + token
}

func (c *cloudClient) Create(ctx *client.Context, order api.Order) (api.CloudID, error) {
	var id api.CloudID
	request := func() string {
		return fmt.Sprintf("create the %s of %s%s", order.Type, order.Tags.Cluster, withToken(order.Token))
	}
	err := c.call(ctx, client.Call{Verb: kube.VerbCreate, Name: string(order.Type)}, request, func() (_ fmt.Stringer, err error) {
		id, err = c.service.idempotently(order.Tags, order.Token, func() (api.CloudID, error) { return c.service.create(order) })
		if r := c.service.existing(id); r != nil {
			r.beingRecorded = ctx.StillRunning()
		}
		return nil, err
	})
	return answerIfOK(id, err)
}

func (c *cloudClient) Get(ctx *client.Context, id api.CloudID) (api.CloudResource, error) {
	var seen api.CloudResource
	var found, stale bool
	err := c.call(ctx, client.Call{Verb: kube.VerbGet, Name: string(id)}, func() string { return "describe " + string(id) }, func() (fmt.Stringer, error) {
		if r := c.service.resources[id]; r != nil {
			seen, found, stale = r.read(ctx.Now())
		}
		if !found { // this is a valid answer, and not a failed call
			return reading{func() string { return "there is no " + string(id) }, stale}, nil
		}
		return reading{seen.String, stale}, nil
	})
	if err == nil && !found {
		err = api.CloudError{Err: kube.ErrNotFound}
	}
	return answerIfOK(seen, err)
}

func (c *cloudClient) Find(ctx *client.Context, owner api.Tags) ([]api.CloudResource, error) {
	var list []api.CloudResource
	answer := reading{lazyText: func() string {
		ids := make([]string, len(list))
		for i, r := range list {
			ids[i] = string(r.ID)
		}
		return fmt.Sprintf("the tag of %s is on %s", owner.Cluster, cmp.Or(strings.Join(ids, ", "), "nothing"))
	}}
	err := c.call(ctx, client.Call{Verb: kube.VerbList, Name: "tags"}, func() string { return "list the resources tagged with " + owner.Cluster }, func() (fmt.Stringer, error) {
		for _, r := range c.service.Audit.account(owner.UID).resources {
			seen, found, _ := r.read(ctx.Now())
			answer.stale = answer.stale || found == r.deleted
			if found {
				list = append(list, seen)
			}
		}
		return answer, nil
	})
	return answerIfOK(list, err)
}

func (c *cloudClient) Resize(ctx *client.Context, id api.CloudID, size int) error {
	return c.call(ctx, client.Call{Verb: kube.VerbUpdate, Name: string(id)}, func() string { return fmt.Sprintf("resize %s to %d", id, size) }, func() (fmt.Stringer, error) {
		r := c.service.existing(id)
		if r == nil {
			return nil, kube.ErrNotFound
		}
		c.service.resize(r, size, "")
		return nil, nil
	})
}

func (c *cloudClient) Delete(ctx *client.Context, id api.CloudID) error {
	return c.call(ctx, client.Call{Verb: kube.VerbDelete, Name: string(id)}, func() string { return "delete " + string(id) }, func() (fmt.Stringer, error) {
		switch r := c.service.existing(id); {
		case r == nil:
			return nil, kube.ErrNotFound
		case len(r.children()) > 0:
			return nil, kube.ErrConflict
		default:
			c.service.remove(r, "")
			return nil, nil
		}
	})
}

func (c *cloudClient) Notify(ctx *client.Context, n api.Notification) (api.CloudID, error) {
	var id api.CloudID
	request := func() string {
		return fmt.Sprintf("announce generation %d of %s%s", n.Generation, n.Tags.Cluster, withToken(n.Token))
	}
	err := c.call(ctx, client.Call{Verb: kube.VerbExec, Command: "notify", Name: "message"}, request, func() (_ fmt.Stringer, err error) {
		id, err = c.service.idempotently(n.Tags, n.Token, func() (api.CloudID, error) { return c.service.notify(n), nil })
		return nil, err
	})
	return answerIfOK(id, err)
}

func (c *cloudClient) FindSent(ctx *client.Context, n api.Notification) (api.CloudID, error) {
	var id api.CloudID
	about := func() string { return fmt.Sprintf("generation %d of %s", n.Generation, n.Tags.Cluster) }
	err := c.call(ctx, client.Call{Verb: kube.VerbList, Name: "messages"}, func() string { return "search its log for " + about() }, func() (fmt.Stringer, error) {
		m := c.service.Audit.account(n.Tags.UID).message(n.Generation)
		if m != nil && m.logged <= ctx.Now() {
			id = m.id
		}
		return reading{func() string { return fmt.Sprintf("%s announced %s", cmp.Or(id, "no message"), about()) }, m != nil && id == ""}, nil
	})
	return answerIfOK(id, err)
}
