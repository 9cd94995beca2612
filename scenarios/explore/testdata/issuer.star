# issuer.star
controller(reconciles = "Certificate", owns = ["Order"])

def reconcile(ctx, key):
    cert, err = ctx.get("Certificate", key)
    if err:
        return ctx.ignore(err, "NotFound")
    orders, err = ctx.list("Order", owner = cert)
    if err:
        return err
    if not [o for o in orders if o.spec.revision == cert.spec.revision]:
        order = ctx.new("Order", cert)
        order.spec = {"revision": cert.spec.revision, "dnsNames": cert.spec.dnsNames}
        err = ctx.create(order)
        if err:
            return err
    cert.status.observedGeneration = cert.metadata.generation
    return ctx.patchStatus(cert)
