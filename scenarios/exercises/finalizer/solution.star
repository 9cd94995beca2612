# A finalizer keeps a deleted cluster in the terminating state until the controller has
# handled it. Add it before creating the load balancer, and remove it after deleting the
# load balancer.

FINALIZER = "example.com/balancer"

controller(reads = "live", resync = "1m", makesPods = False, cloud = ["balancer"], finalizers = [FINALIZER])

def reconcile(ctx, key):
    cluster, err = ctx.get("PostgresCluster", key)
    if err:
        return ctx.ignore(err, "NotFound")
    if cluster.terminating:
        return finalize(ctx, cluster)
    if FINALIZER not in cluster.metadata.finalizers:
        cluster.metadata.finalizers.append(FINALIZER)
        err = ctx.patch(cluster, lock = True)
        if err:
            return err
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

def finalize(ctx, cluster):
    if FINALIZER not in cluster.metadata.finalizers:
        return None
    id = cluster.status.cloud.balancer.steps[0].id
    if id:
        err = ctx.ignore(ctx.cloud.delete(id), "NotFound")
        if err:
            return err
    cluster.metadata.finalizers.remove(FINALIZER)
    return ctx.ignore(ctx.patch(cluster, lock = True), "NotFound")
