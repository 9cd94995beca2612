- note: A Job
  create:
    apiVersion: batch/v1
    kind: Job
    metadata: {name: once}
    spec: &plain
      template: &template {spec: {restartPolicy: Never, containers: [{name: c, image: "a:1"}]}}
- {note: The same spec again without its selector, update: {spec: *plain}}
- {note: A new image, strategic: {spec: {template: {spec: {containers: [{name: c, image: "a:2"}]}}}}}
- {note: More completions, patch: {spec: {completions: 2}}}
- {note: More at a time, patch: {spec: {parallelism: 2}}}
- {note: A node selector, patch: &place {spec: {template: {spec: {nodeSelector: {disk: ssd}}}}}}
- note: A suspended Job with labels in its template
  create: {apiVersion: batch/v1, kind: Job, metadata: {name: later}, spec: {suspend: true, parallelism: 2, template: {<<: *template, metadata: {labels: {app: a}}}}}
- {note: A node selector, patch: *place}
- note: A Job with labels of its own
  create: {apiVersion: batch/v1, kind: Job, metadata: {name: labelled, labels: {a: b}}, spec: *plain}
- note: A Job whose Pods always restart
  create: {apiVersion: batch/v1, kind: Job, metadata: {name: bad}, spec: {template: {spec: {containers: [{name: c, image: "a:1"}]}}}}
- note: A Job whose name is too long for a label
  create: {apiVersion: batch/v1, kind: Job, metadata: {name: a-name-of-sixty-four-characters-which-is-one-more-than-would-fit}, spec: *plain}
- note: A CronJob
  create: {apiVersion: batch/v1, kind: CronJob, metadata: {name: nightly}, spec: {schedule: "0 0 * * *", jobTemplate: {spec: *plain}}}
- note: A CronJob with a long name and no schedule
  create: {apiVersion: batch/v1, kind: CronJob, metadata: {name: a-name-of-fifty-three-characters-which-is-too-long-by}, spec: {jobTemplate: {spec: *plain}}}
