FINALIZER = "example.com/balancer"

controller(reads = "live", makesPods = False, cloud = ["balancer"], finalizers = [FINALIZER])

def reconcile(ctx, key):
    cluster, err = ctx.get("PostgresCluster", key)
    if err or cluster.terminating:
        return ctx.ignore(err, "NotFound")
    return provide(ctx, cluster)

def provide(ctx, cluster):
    step = cluster.status.cloud.balancer.steps[0]
    if step.id:
        return None
    id, err = ctx.cloud.create("balancer", cluster, size = cluster.spec.replicas)
    if err:
        return err
    step.id = id
    return ctx.patchStatus(cluster)
