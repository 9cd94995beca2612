def on_cluster(ctx, event):
    if event.type != "modified":
        return None
    cluster = event.new
    change = cluster.spec.replicas - event.old.spec.replicas

    for _ in range(change):
        err = ctx.create(ctx.new("Pod", cluster))
        if err:
            return err
    if change < 0:
        pods, err = ctx.list("Pod", owner = cluster)
        if err:
            return err
        for pod in pods[change:]:
            err = ctx.ignore(ctx.delete(pod), "NotFound")
            if err:
                return err

# With reads = "live", get and list call the API server instead of reading a cache.
controller(reads = "live", handlers = {"PostgresCluster": on_cluster})
