# With a slow actuator, act on where the disk will be, and not on where it is.

# A resize, and time to spare for an outage. In seconds.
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

        # While the disk is smaller than its claim, a resize is under way.
        if size > disk.size and disk.size >= claim.spec.size:
            claim.spec.size = size
            err = ctx.patch(claim)
            if err:
                return err

def wanted(ctx, disk, taken):
    """The size in bytes that a disk should have, as it was measured at the time taken."""
    then, used = ctx.memory.get(disk.instance, (taken, disk.used))
    ctx.memory[disk.instance] = (taken, disk.used)
    rate = (disk.used - used) / (taken - then) if taken > then else 0

    ahead = disk.used + rate * LEAD
    if ahead < 0.9 * disk.size:
        return disk.size
    return int(1.5 * ahead)
