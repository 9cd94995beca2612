FINALIZER = "example.com/balancer"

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

def on_cluster(ctx, event):
    id = event.new.status.cloud.balancer.steps[0].id
    if event.type == "deleted" and id:
        return ctx.ignore(ctx.cloud.delete(id), "NotFound")

controller(
    reads = "live",
    makesPods = False,
    cloud = ["balancer"],
    # This does not add a finalizer. If a scenario starts with a cluster that already
    # has a load balancer, that cluster starts with this finalizer too.
    finalizers = [FINALIZER],
    handlers = {"PostgresCluster": on_cluster},
)
