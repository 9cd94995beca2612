# Scale up immediately. Scale down only as far as the highest recent recommendation.
# Treat a difference within the tolerance as noise.

TARGET, LEAST, MOST = 0.5, 2, 40
TOLERANCE, WINDOW = 0.1, 5 * 60

# autoscales declares the target that the script is graded on. It does no scaling.
controller(poll = "15s", autoscales = {"target": "50%", "minReplicas": LEAST, "maxReplicas": MOST})

def reconcile(ctx, key):
    cluster, err = ctx.get("PostgresCluster", key)
    if err or cluster.terminating:
        return ctx.ignore(err, "NotFound")
    usage, err = ctx.sensors.cpu(cluster)
    if err or not usage.millicores:
        return err

    # Count only the Pods that were measured, because a new Pod has no load yet.
    needed = len(usage.millicores) * usage.utilization / TARGET
    replicas = max(LEAST, min(MOST, decide(ctx, cluster.spec.replicas, needed)))
    if replicas != cluster.spec.replicas:
        cluster.spec.replicas = replicas
        return ctx.patch(cluster)

def decide(ctx, current, needed):
    """Returns the replica count, given the Pods that the load needs, such as 7.8."""
    now = ctx.now()
    recommended = current if abs(needed - current) <= TOLERANCE * current else math.ceil(needed)

    # After a crash, the current count replaces the recommendations that were lost.
    recent = [(at, n) for at, n in ctx.memory.get("history", [(now, current)]) if at > now - WINDOW]
    ctx.memory["history"] = recent + [(now, recommended)]
    return max(recommended, min(current, max([n for _, n in recent] + [recommended])))
