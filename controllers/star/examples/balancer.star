# Keeps a load balancer in the cloud for each cluster, and leaks none.

FINALIZER = "example.com/balancer"

controller(makesPods = False, owns = [], reads = "live", resync = "1m", backoff = {"max": "30s"}, cloud = ["balancer"], finalizers = [FINALIZER])

def reconcile(ctx, key):
    cluster, err = ctx.get("PostgresCluster", key)
    if err:
        return ctx.ignore(err, "NotFound")
    if FINALIZER not in cluster.metadata.finalizers:
        if cluster.terminating:
            return None
        cluster.metadata.finalizers.append(FINALIZER)
        err = ctx.update(cluster)
        if err:
            return err

    # Even a cluster that is going repeats the create. The token makes that the one
    # sure way to learn the id of what an earlier pass may have made.
    step = cluster.status.cloud.balancer.steps[0]
    if not step.id:
        id, err = ctx.cloud.create("balancer", cluster, size = cluster.spec.replicas, token = "uid%d" % cluster.metadata.uid)
        if err:
            return err
        step.id, step.state = id, "Made"
        err = ctx.updateStatus(cluster)
        if err:
            return err

    if cluster.terminating:
        err = ctx.ignore(ctx.cloud.delete(step.id), "NotFound")
        if err:
            return err
        cluster.metadata.finalizers.remove(FINALIZER)
        return ctx.ignore(ctx.update(cluster), "NotFound")

    balancer, err = ctx.cloud.get(step.id)
    if ctx.ignore(err, "NotFound"):
        return err
    if err or not balancer.ready:
        return ctx.requeue("5s")
    if balancer.size != cluster.spec.replicas:
        return ctx.cloud.resize(step.id, cluster.spec.replicas)
