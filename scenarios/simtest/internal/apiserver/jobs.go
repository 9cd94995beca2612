package apiserver

import (
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/robfig/cron/v3"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	forms "k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"
)

func prepareJob(s *Server, job, old *batchv1.Job) {
	spec := &job.Spec
	if spec.Parallelism == nil {
		orNew(&spec.Completions, 1)
	}
	if spec.BackoffLimitPerIndex != nil {
		orNew(&spec.BackoffLimit, math.MaxInt32)
	}
	if spec.PodFailurePolicy != nil {
		orNew(&spec.PodReplacementPolicy, batchv1.Failed)
	}
	orNew(&spec.Parallelism, 1)
	orNew(&spec.BackoffLimit, 6)
	orNew(&spec.PodReplacementPolicy, batchv1.TerminatingOrFailed)
	orNew(&spec.CompletionMode, batchv1.NonIndexedCompletion)
	orNew(&spec.Suspend, false)
	defaultPodSpec(&spec.Template.Spec)
	if manual := orNew(&spec.ManualSelector, false); old == nil && !*manual {
		s.generateSelector(job)
	}
	if len(job.Labels) == 0 && len(job.Name) <= forms.LabelValueMaxLength { // a longer name is a fault of the template's alone
		job.Labels = maps.Clone(spec.Template.Labels)
	}
}

// generateSelector makes a new Job select its Pods by its UID, so that no two Jobs share any.
func (s *Server) generateSelector(job *batchv1.Job) {
	s.generateName(s.BuiltIn(job), job)
	uid := string(uidText(s.NextUID()))
	for key, value := range map[string]string{batchv1.ControllerUidLabel: uid, "controller-uid": uid, batchv1.JobNameLabel: job.Name, "job-name": job.Name} {
		if template := &job.Spec.Template.ObjectMeta; !metav1.HasLabel(*template, key) {
			metav1.SetMetaDataLabel(template, key, value)
		}
	}
	metav1.AddLabelToSelector(orNew(&job.Spec.Selector, metav1.LabelSelector{}), batchv1.ControllerUidLabel, uid)
}

func checkJob(job, old *batchv1.Job) field.ErrorList {
	spec := &job.Spec
	errs := append(checkSelector(spec.Selector, &spec.Template), checkJobTemplate(&spec.Template, templatePath)...)
	for name, count := range map[string]*int32{"parallelism": spec.Parallelism, "completions": spec.Completions, "backoffLimit": spec.BackoffLimit} {
		errs = append(errs, validation.ValidateNonnegativeField(int64(ptr.Deref(count, 0)), specPath.Child(name))...)
	}
	if old == nil {
		return errs
	}
	allowed := old.Spec.Template
	if *old.Spec.Suspend && old.Status.StartTime == nil { // where its Pods will go is still open
		is := &spec.Template.Spec
		allowed.ObjectMeta = spec.Template.ObjectMeta
		allowed.Spec.NodeSelector, allowed.Spec.Affinity, allowed.Spec.Tolerations, allowed.Spec.SchedulingGates = is.NodeSelector, is.Affinity, is.Tolerations, is.SchedulingGates
	}
	if *spec.CompletionMode != batchv1.IndexedCompletion {
		errs = append(errs, validation.ValidateImmutableField(spec.Completions, old.Spec.Completions, specPath.Child("completions"))...)
	}
	return slices.Concat(errs,
		validation.ValidateImmutableField(spec.Selector, old.Spec.Selector, selectorPath),
		validation.ValidateImmutableField(spec.Template, allowed, templatePath),
		validation.ValidateImmutableField(spec.CompletionMode, old.Spec.CompletionMode, specPath.Child("completionMode")),
	)
}

func checkJobTemplate(t *corev1.PodTemplateSpec, path *field.Path) field.ErrorList {
	return checkTemplate(t, nil, path, corev1.RestartPolicyOnFailure, corev1.RestartPolicyNever)
}

func defaultCronJob(job *batchv1.CronJob) {
	orElse(&job.Spec.ConcurrencyPolicy, batchv1.AllowConcurrent)
	orNew(&job.Spec.Suspend, false)
	orNew(&job.Spec.SuccessfulJobsHistoryLimit, 3)
	orNew(&job.Spec.FailedJobsHistoryLimit, 1)
	defaultPodSpec(&job.Spec.JobTemplate.Spec.Template.Spec)
}

func checkCronJob(job, _ *batchv1.CronJob) field.ErrorList {
	const longestName = 52 // each Job adds 11 characters, and its name must fit in a label
	errs := checkJobTemplate(&job.Spec.JobTemplate.Spec.Template, specPath.Child("jobTemplate", "spec", "template"))
	errs = slices.Concat(errs, checkSchedule(job.Spec.Schedule),
		oneOf(specPath.Child("concurrencyPolicy"), job.Spec.ConcurrencyPolicy, batchv1.AllowConcurrent, batchv1.ForbidConcurrent, batchv1.ReplaceConcurrent))
	if len(job.Name) > longestName {
		errs = append(errs, field.TooLong(field.NewPath("metadata", "name"), job.Name, longestName))
	}
	return errs
}

func checkSchedule(schedule string) field.ErrorList {
	path := specPath.Child("schedule")
	if schedule == "" {
		return field.ErrorList{field.Required(path, "")}
	}
	if strings.Contains(schedule, "TZ") {
		return field.ErrorList{field.Invalid(path, schedule, "cannot have a time zone: use the field timeZone")}
	}
	if _, err := cron.ParseStandard(schedule); err != nil {
		return field.ErrorList{field.Invalid(path, schedule, err.Error())}
	}
	return nil
}
