# Only the provider can create a resource and record it in one step. With an idempotency
# token, a create is safe to repeat: it creates one load balancer, and always returns
# the ID of that one.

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
        # A load balancer may exist without a saved ID. Repeating the create returns it.
        id, err = order(ctx, cluster)
        if err:
            return err
    err = ctx.ignore(ctx.cloud.delete(id), "NotFound")
    if err:
        return err
    cluster.metadata.finalizers.remove(FINALIZER)
    return ctx.ignore(ctx.patch(cluster, lock = True), "NotFound")
