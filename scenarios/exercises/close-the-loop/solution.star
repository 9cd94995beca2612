# Count the Pods, compare the count with the spec, and correct the difference. The
# controller does not need to know what caused the difference.

controller(reads = "live")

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
