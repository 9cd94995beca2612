// Package gitops is Argo CD's application controller: a loop whose setpoint is in
// Git, and whose plant is the spec of a cluster.
//
//	syncer.go     one reconcile: fetch if due, compare, sync
//	heal.go       self-heal, which undoes drift
//	retry.go      retries of a sync that fails
//	alertonly.go  with automated sync off, every difference is only reported
//
// # Behaviour
//
// Git starts with the cluster's spec, without the keys in git.omit. The action commit edits Git, and the action set is
// then an edit by hand.
//
//   - The controller fetches from Git at each start, and every 120 s plus up to 60 s. The actions failCalls and
//     slowCalls affect fetches with "kind: Git".
//   - A watch sees drift at once, and the status of the Application NAME-app reports it.
//   - Automated sync runs once for each commit, if the cluster differs from it. It applies the whole manifest, and
//     creates the cluster if that is gone.
//   - With "automated: false", the controller fetches, compares and reports OutOfSync, but never syncs. A set that
//     matches Git stands for a manual sync.
//   - With selfHeal, it syncs the same commit again: at once, and then after 2 s, 6 s, 18 s and so on, up to 300 s. The
//     count is in the status, and a new commit resets it.
//   - The keys in ignoreDifferences are not compared. With respectIgnoreDifferences, they are not synced either.
//   - A sync that would shrink a disk or downgrade Postgres fails as Invalid.
//   - A failed sync is retried 5 times (retryLimit) whatever the error, after 10 s, 20 s, 40 s, 80 s and 160 s. Retries
//     keep their commit, and a newer commit waits for them. After that, nothing is synced until the next commit, even
//     with selfHeal.
//
// # Simplifications
//
// A sync is one patch, with no hooks, waves, pruning or health. There is no webhook, and no manual sync to clear a
// failed one. One manifest serves a whole fleet, with an Application for each cluster.
//
// This package is not a stable API.
package gitops
