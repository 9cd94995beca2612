# The built-in level controller, call for call: it reads live, and closes the gap.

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
    for pod in surplus(pods, len(pods) - cluster.spec.replicas):
        err = ctx.ignore(ctx.delete(pod), "NotFound")
        if err:
            return err

    status = cluster.status
    if status.observedGeneration != cluster.metadata.generation or status.replicas != len(pods):
        status.observedGeneration = cluster.metadata.generation
        status.replicas = len(pods)
        return ctx.patchStatus(cluster)

def surplus(pods, n):
    """The n Pods that will be missed least: the unready first, then the newest."""
    if n <= 0:
        return []
    return sorted(pods, key = lambda pod: (pod.status.ready, -pod.metadata.uid))[:n]
