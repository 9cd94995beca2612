package star

import (
	"slices"

	"go.starlark.net/starlark"

	"github.com/loopsim/loopsim/plant/api"
)

// cloud returns a client, or nil after a mistake. It comes after the other arguments are read.
func (r *request) cloud() api.Cloud {
	r.needs(slices.Contains(r.process.settings.brings(), api.CloudPart), "a cloud", `say what the script keeps there, as in controller(cloud = ["balancer"])`)
	timeout := r.duration("timeout")
	if r.err != nil {
		return nil
	}
	return r.process.sensors.Cloud(api.CloudOptions{Timeout: timeout})
}

func tagsOf(cluster api.Cluster) api.Tags { return api.Tags{Cluster: cluster.Name, UID: cluster.UID} }

func (r *request) id() api.CloudID { return api.CloudID(r.text("id")) }

func answerID(id api.CloudID, err error) (starlark.Value, error) {
	return answer(starlark.String(id), err)
}

func createResource(r *request) (starlark.Value, error) {
	order := api.Order{Type: word(r, "type", api.CloudTypes...), Tags: tagsOf(r.cluster()), Size: r.count("size"), Parent: api.CloudID(r.text("parent")), Token: r.text("token")}
	order.Tags.Attempt = r.count("attempt")
	if cloud := r.cloud(); cloud != nil {
		return answerID(cloud.Create(r.worker, order))
	}
	return nil, r.err
}

func getResource(r *request) (starlark.Value, error) {
	if id, cloud := r.id(), r.cloud(); cloud != nil {
		resource, err := cloud.Get(r.worker, id)
		return answer(r.view("resource", resource), err)
	}
	return nil, r.err
}

func findResources(r *request) (starlark.Value, error) {
	cluster, cloud := r.cluster(), r.cloud()
	if cloud == nil {
		return nil, r.err
	}
	found, err := cloud.Find(r.worker, tagsOf(cluster))
	if overrun := r.meter.alloc(times(int64(len(found)), objectSize)); overrun != nil {
		return nil, overrun
	}
	values := make([]starlark.Value, len(found))
	for i, resource := range found {
		values[i] = r.view("resource", resource)
	}
	return answer(starlark.NewList(values), err)
}

func resizeResource(r *request) (starlark.Value, error) {
	if id, size, cloud := r.id(), r.count("size"), r.cloud(); cloud != nil {
		return errorValue(cloud.Resize(r.worker, id, size)), nil
	}
	return nil, r.err
}

func deleteResource(r *request) (starlark.Value, error) {
	if id, cloud := r.id(), r.cloud(); cloud != nil {
		return errorValue(cloud.Delete(r.worker, id)), nil
	}
	return nil, r.err
}

func notify(r *request) (starlark.Value, error) {
	if cluster, token, cloud := r.cluster(), r.text("token"), r.cloud(); cloud != nil {
		return answerID(cloud.Notify(r.worker, api.Notification{Tags: tagsOf(cluster), Generation: cluster.Generation, Token: token}))
	}
	return nil, r.err
}

func findSent(r *request) (starlark.Value, error) {
	if cluster, cloud := r.cluster(), r.cloud(); cloud != nil {
		return answerID(cloud.FindSent(r.worker, api.Notification{Tags: tagsOf(cluster), Generation: cluster.Generation}))
	}
	return nil, r.err
}
