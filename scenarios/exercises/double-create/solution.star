# Create each Pod with a fixed name, such as db-1. A reconcile with a stale cache
# requests the same names again, and the API server rejects them. Delete before
# creating, so that replacing a Pod during a scale-down does not exceed the spec.

controller(resync = "1m")

def reconcile(ctx, key):
    cluster, err = ctx.get("PostgresCluster", key)
    if err or cluster.terminating:
        return ctx.ignore(err, "NotFound")
    pods, err = ctx.list("Pod", owner = cluster)
    if err:
        return err
    names = ["%s-%d" % (key.name, i) for i in range(cluster.spec.replicas)]

    for pod in pods:
        if pod.metadata.name not in names and not pod.terminating:
            err = ctx.ignore(ctx.delete(pod), "NotFound")
            if err:
                return err
    existing = [pod.metadata.name for pod in pods]
    for name in names:
        if name not in existing:
            err = ctx.ignore(ctx.create(ctx.new("Pod", cluster, name)), "AlreadyExists")
            if err:
                return err
