controller(reads = "live", resync = "1m")

def reconcile(ctx, key):
    cluster, err = ctx.get("PostgresCluster", key)
    if err or cluster.terminating:
        return ctx.ignore(err, "NotFound")
    pods, err = ctx.list("Pod", owner = cluster)
    if err:
        return err
    made = ctx.memory.setdefault(key, set())
    pods = [pod for pod in pods if pod.metadata.name in made and not pod.terminating]

    for _ in range(cluster.spec.replicas - len(pods)):
        pod = ctx.new("Pod", cluster)
        err = ctx.create(pod)
        if err:
            return err
        made.add(pod.metadata.name)
    for pod in pods[cluster.spec.replicas:]:
        err = ctx.ignore(ctx.delete(pod), "NotFound")
        if err:
            return err
