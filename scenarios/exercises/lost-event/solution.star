# Events reduce latency; the resync guarantees correctness.

controller(reads = "live", resync = "1m")

def reconcile(ctx, key):
    cluster, err = ctx.get("PostgresCluster", key)
    if err or cluster.terminating:
        return ctx.ignore(err, "NotFound")
    pods, err = ctx.list("Pod", owner = cluster)
    if err:
        return err
    pods = [pod for pod in pods if not pod.terminating]

    for _ in range(cluster.spec.replicas - len(pods)):
        err = ctx.create(ctx.new("Pod", cluster))
        if err:
            return err
    for pod in pods[cluster.spec.replicas:]:
        err = ctx.ignore(ctx.delete(pod), "NotFound")
        if err:
            return err
