// Package roles is RBAC: a gate at the front of the API server's admission chain, which refuses the calls that a
// controller's role does not allow.
//
// # Missing permissions
//
//   - A call whose verb the role lacks is Forbidden. KIND/status is a resource of its own.
//   - Without list on a cached kind, the cache cannot fill, so no worker starts. A cache that is already full keeps
//     working.
//   - Without watch, the informer lists again every 30s to 60s. An open watch continues for 5m after the verb is
//     revoked.
//
// The actions grant and revoke change the role of the lane's controller, and a script can check it with ctx.canI. A
// lane is degraded at best if it ends without a permission that it has needed. The lesson is missing-rbac.
//
// # The webhook
//
// The other gate, in package webhook, allows every write when it answers. The actions webhookOutage and slowWebhook
// disturb it, and with "servedBy: controller" it is also down while all of the controller's processes are. If it does
// not answer within its timeout, the write fails with InternalError under the policy Fail, and proceeds under Ignore.
// An edit in the timeline that it refuses is not retried.
//
// A script can use ctx.sensors.webhook and ctx.setFailurePolicy. The action restartController stops the controller as
// an upgrade does: its reconciles are cancelled, and a script's onShutdown handler has gracePeriod to finish.
//
// # Simplifications
//
//   - A role applies in every namespace, and not to leader election or to calls to Postgres. Reading a cache needs no
//     permission. An eviction needs delete on Pod, whereas Kubernetes asks for create on pods/eviction.
//   - A controller whose caches do not fill keeps trying, whereas controller-runtime exits after two minutes.
//   - The webhook does not see the writes of Kubernetes' own components, and it never delays the timeline's edits.
//
// This package is not a stable API.
package roles
