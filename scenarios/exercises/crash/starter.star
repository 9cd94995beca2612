controller(reads = "live")

def reconcile(ctx, key):
    cluster, err = ctx.get("PostgresCluster", key)
    if err or cluster.terminating:
        return ctx.ignore(err, "NotFound")

    # These are the Pods that this script has created. Forget any that were deleted.
    created = ctx.memory.setdefault(key, [])
    for name in list(created):
        pod, err = ctx.get("Pod", name)
        if ctx.ignore(err, "NotFound"):
            return err
        if err or pod.terminating:
            created.remove(name)

    for _ in range(cluster.spec.replicas - len(created)):
        pod = ctx.new("Pod", cluster)
        err = ctx.create(pod)
        if err:
            return err
        created.append(pod.metadata.name)
    for name in created[cluster.spec.replicas:]:
        pod, err = ctx.get("Pod", name)
        err = err or ctx.delete(pod)
        if err:
            return err
