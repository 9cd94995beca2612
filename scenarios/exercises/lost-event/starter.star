# This script manages only one cluster.
CLUSTER = "db"

controller(reads = "live")

def reconcile(ctx, key):
    cluster, err = ctx.get("PostgresCluster", CLUSTER)
    if err or cluster.terminating:
        return ctx.ignore(err, "NotFound")
    pods, err = ctx.list("Pod", owner = cluster)
    if err:
        return err

    # Find how much the spec has changed by since the last reconcile.
    change = cluster.spec.replicas - ctx.memory.get("applied", cluster.spec.replicas)
    ctx.memory["applied"] = cluster.spec.replicas

    # Add one for each Pod that someone else has just deleted.
    handled = ctx.memory.setdefault("handled", set())
    for pod in pods:
        if pod.terminating and pod.metadata.name not in handled:
            handled.add(pod.metadata.name)
            change += 1

    for _ in range(change):
        err = ctx.create(ctx.new("Pod", cluster))
        if err:
            return err
    if change < 0:
        for pod in pods[change:]:
            handled.add(pod.metadata.name)
            err = ctx.ignore(ctx.delete(pod), "NotFound")
            if err:
                return err
