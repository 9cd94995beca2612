# Up at once, and down only when no recent sample disagrees. Within the tolerance,
# a difference is taken for noise.

TARGET, LEAST, MOST = 0.5, 2, 40
TOLERANCE, WINDOW = 0.1, 5 * 60

# autoscales says what the script is judged by, and does none of the work.
controller(poll = "15s", autoscales = {"target": "50%", "minReplicas": LEAST, "maxReplicas": MOST})

def reconcile(ctx, key):
    cluster, err = ctx.get("PostgresCluster", key)
    if err or cluster.terminating:
        return ctx.ignore(err, "NotFound")
    usage, err = ctx.sensors.cpu(cluster)
    if err or not usage.millicores:
        return err

    # Only the Pods that were measured count: a new one carries no load yet.
    needed = len(usage.millicores) * usage.utilization / TARGET
    replicas = max(LEAST, min(MOST, decide(ctx, cluster.spec.replicas, needed)))
    if replicas != cluster.spec.replicas:
        cluster.spec.replicas = replicas
        return ctx.patch(cluster)

def decide(ctx, current, needed):
    """How many Pods to have, given how many the last sample calls for, such as 7.8."""
    now = ctx.now()
    wish = current if abs(needed - current) <= TOLERANCE * current else math.ceil(needed)

    # After a crash, the present count stands for the wishes that were forgotten.
    recent = [(at, n) for at, n in ctx.memory.get("wishes", [(now, current)]) if at > now - WINDOW]
    ctx.memory["wishes"] = recent + [(now, wish)]
    return max(wish, min(current, max([n for _, n in recent] + [wish])))
