# Every write sends an event, which triggers a reconcile. So write only when the status
# has changed, and leave out values such as the current time.

controller(resync = "1m", makesPods = False, needs = ["reports"])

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
    if cluster.status.readyReplicas != ready:
        cluster.status.readyReplicas = ready
        return ctx.patchStatus(cluster)
