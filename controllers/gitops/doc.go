// Package gitops is Argo CD's application controller: a loop whose setpoint is in
// Git, and whose plant is the spec of a cluster.
//
//	syncer.go     one reconcile: fetch if due, compare, sync
//	heal.go       self-heal, which undoes drift
//	retry.go      retries of a sync that fails
//	alertonly.go  with automated sync off, every difference is only reported
//
// # GitOps
//
// Git starts with the cluster's spec, less the keys in git.omit. commit edits it, and set is then an edit by hand.
//
//   - Refresh: a fetch every 120 s plus up to 60 s, and at each start. failCalls and slowCalls reach it with kind:
//     Git.
//   - Drift: seen at once, by a watch, and reported in the status of the Application NAME-app.
//   - Automated sync: once for each commit, if the cluster differs from it. It applies the whole manifest, and creates
//     a cluster that is gone.
//   - automated: false: alerts only: it fetches, compares and reports OutOfSync, and never syncs. A set that matches
//     Git stands for a sync by hand.
//   - selfHeal: syncs the same commit again: at once, and then 2 s, 6 s, 18 s and so on after the last, up to 300 s.
//     The count is in the status, and a new commit resets it.
//   - ignoreDifferences: leaves keys out of the comparison; with respectIgnoreDifferences, out of the sync too.
//   - A failed sync: whatever the error, it is retried 5 times (retryLimit), after 10 s, 20 s, 40 s, 80 s and 160 s.
//     Retries keep their commit, and a newer one waits for them. Then nothing is synced until the next commit, even
//     with selfHeal. A sync that would shrink a disk or downgrade Postgres fails as Invalid.
//
// Simplified: a sync is one patch, with no hooks, waves, pruning or health. There is no webhook, and no manual sync to
// clear a failed one. One manifest serves a whole fleet, with an Application for each cluster.
//
// This package is not a stable API.
package gitops
