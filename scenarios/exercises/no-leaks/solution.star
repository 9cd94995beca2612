# Only the provider can act and remember in one step. With a token, a create may be
# repeated at will: it makes one balancer, and always answers with that one's id.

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

def order(ctx, cluster):
    token = "balancer-of-%d" % cluster.metadata.uid
    return ctx.cloud.create("balancer", cluster, size = cluster.spec.replicas, token = token)

def provide(ctx, cluster):
    step = cluster.status.cloud.balancer.steps[0]
    if step.id:
        return None
    id, err = order(ctx, cluster)
    if err:
        return err
    step.id = id
    return ctx.patchStatus(cluster)

def finalize(ctx, cluster):
    if FINALIZER not in cluster.metadata.finalizers:
        return None
    id = cluster.status.cloud.balancer.steps[0].id
    if not id:
        # One may have been made and never recorded. Ordering it again tells which.
        id, err = order(ctx, cluster)
        if err:
            return err
    err = ctx.ignore(ctx.cloud.delete(id), "NotFound")
    if err:
        return err
    cluster.metadata.finalizers.remove(FINALIZER)
    return ctx.ignore(ctx.patch(cluster, lock = True), "NotFound")
