// Package roles is RBAC: a gate at the front of the API server's admission chain, which refuses the calls that a
// controller's role does not allow.
//
// # Permissions and webhooks
//
// If the role lacks:
//   - A verb of a call: the call is Forbidden. KIND/status is a resource of its own.
//   - list on a cached kind: the cache cannot fill, so no worker starts. A cache that is already full keeps working.
//   - watch: the informer lists again every 30s to 60s. An open watch goes on for 5m after revoke.
//
// grant and revoke change the role of the lane's controller. A lane is ! at best if it ends without a permission that
// it has needed. The lesson is missing-rbac.
//
// The webhook allows every write when it answers. webhookOutage and slowWebhook disturb it, and with servedBy:
// controller it is also down while all of the controller's processes are. If it does not answer within timeout, the
// write fails with InternalError under Fail, and goes ahead under Ignore. A refused edit of the timeline is not
// retried.
//
// restartController stops the controller as an upgrade does. Its reconciles are cancelled, and a script's onShutdown
// handler has gracePeriod to finish. A script can also use ctx.canI, ctx.sensors.webhook and ctx.setFailurePolicy.
//
// Not modelled:
//
//   - A role applies in every namespace, and not to leader election or to calls to Postgres. Reading a cache needs no
//     permission. An eviction needs delete on Pod, where Kubernetes asks for create on pods/eviction.
//   - A controller whose caches do not fill keeps trying. controller-runtime exits after two minutes.
//   - The webhook does not see the writes of Kubernetes' own components, and it never delays the timeline's edits.
//   - A leader that shuts down does not release its Lease.
//
// This package is not a stable API.
package roles
