# A resize is slow, so decide from the predicted usage instead of the current usage.

# How far ahead to predict, in seconds: one resize, plus time for an outage.
LEAD = 60 * 60

controller(database = True, resync = "1m", owns = ["PersistentVolumeClaim"], watches = ["DiskUsage"])

def reconcile(ctx, key):
    cluster, err = ctx.get("PostgresCluster", key)
    if err or cluster.terminating:
        return ctx.ignore(err, "NotFound")
    disks = ctx.sensors.disks(cluster)
    for name, disk in disks.instances.items():
        claim, err = ctx.get("PersistentVolumeClaim", "data-" + name)
        if err:
            return err
        size = wanted(ctx, disk, disks.taken)

        # If the disk is smaller than its claim, a resize is still in progress.
        if size > disk.size and disk.size >= claim.spec.size:
            claim.spec.size = size
            err = ctx.patch(claim)
            if err:
                return err

def wanted(ctx, disk, taken):
    """Returns the desired size in bytes of a disk that was measured at the time taken."""
    then, used = ctx.memory.get(disk.instance, (taken, disk.used))
    ctx.memory[disk.instance] = (taken, disk.used)
    rate = (disk.used - used) / (taken - then) if taken > then else 0

    ahead = disk.used + rate * LEAD
    if ahead < 0.9 * disk.size:
        return disk.size
    return int(1.5 * ahead)
