controller(reads = "cache")

def reconcile(ctx, key):
    cluster, err = ctx.get("PostgresCluster", key)
    if err or cluster.terminating:
        return ctx.ignore(err, "NotFound")
    pods, err = ctx.list("Pod", owner = cluster)
    if err:
        return err

    # Add one Pod. Its event triggers the next reconcile, which can add another.
    if len(pods) < cluster.spec.replicas:
        return ctx.create(ctx.new("Pod", cluster))
