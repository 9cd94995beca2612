controller(makesPods = False, needs = ["reports"])

def reconcile(ctx, key):
    cluster, err = ctx.get("PostgresCluster", key)
    if err or cluster.terminating:
        return ctx.ignore(err, "NotFound")
    pods, err = ctx.list("Pod", owner = cluster)
    if err:
        return err
    return report(ctx, cluster, pods)

def report(ctx, cluster, pods):
    ready = len([pod for pod in pods if pod.status.ready and not pod.terminating])
    cluster.status.readyReplicas = ready
    cluster.status.lastCheckTime = ctx.now()
    return ctx.patchStatus(cluster)
