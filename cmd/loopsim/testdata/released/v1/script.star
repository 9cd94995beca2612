# Keeps a cluster's Pods by fixed names, from the cache.

controller(resync = "30s")

def reconcile(ctx, key):
    cluster, err = ctx.get("PostgresCluster", key)
    if err or cluster.terminating:
        return ctx.ignore(err, "NotFound")
    pods, err = ctx.list("Pod", owner = cluster)
    if err:
        return err
    ctx.memory[key] = ctx.memory.get(key, 0) + 1
    wanted = ["%s-%d" % (key.name, i) for i in range(cluster.spec.replicas)]
    for pod in pods:
        if pod.metadata.name not in wanted and not pod.terminating:
            err = ctx.ignore(ctx.delete(pod), "NotFound")
            if err:
                return err
    for name in wanted:
        if name not in [pod.metadata.name for pod in pods]:
            ctx.log("making " + name)
            err = ctx.ignore(ctx.create(ctx.new("Pod", cluster, name)), "AlreadyExists")
            if err:
                return err
    if cluster.status.observedGeneration != cluster.metadata.generation:
        cluster.status.observedGeneration = cluster.metadata.generation
        return ctx.patchStatus(cluster)
