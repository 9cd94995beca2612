# A controller, in Starlark, which is a small Python. To try it beside the built-in ones:
#
#   loopsim run missed-event --with THIS_FILE
#   loopsim step double-create --with THIS_FILE
#
# `loopsim explain ctx` lists all that it can call, and `loopsim explain controller`
# all that the next line can say. Whatever that says, reconcile is called for each
# cluster at the start, and whenever the cluster or one of its Pods changes.
controller(resync = "off")

def reconcile(ctx, key):
    # Observe. A read returns its answer and an error, of which one is None. These
    # come from the cache, which may be behind; live = True asks the API server.
    cluster, err = ctx.get("PostgresCluster", key)
    if err or cluster.terminating:
        return ctx.ignore(err, "NotFound")
    pods, err = ctx.list("Pod", owner = cluster)
    if err:
        return err  # The pass is tried again, with backoff.
    pods = [pod for pod in pods if not pod.terminating]

    # Compare. What is logged shows in the stepper, and in `loopsim run --trace`.
    want = cluster.spec.replicas
    if len(pods) != want:
        ctx.log("has", len(pods), "and wants", want)

    # Act. A write takes time, in which the world moves on, and a crash can come
    # between any two.
    for _ in range(want - len(pods)):
        err = ctx.create(ctx.new("Pod", cluster))
        if err:
            return err
    for pod in pods[want:]:
        err = ctx.ignore(ctx.delete(pod), "NotFound")
        if err:
            return err

    # Returning nothing waits for the next event. But what if that is lost? To look
    # again anyway, return ctx.requeue("30s"), or turn resync on.
    return None
