package apiserver

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	forms "k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

func checkContainer(c *corev1.Container, volumes []string, path *field.Path) (errs field.ErrorList) {
	if c.Image == "" {
		errs = append(errs, field.Required(path.Child("image"), ""))
	}
	for i, port := range c.Ports {
		at := path.Child("ports").Index(i)
		errs = append(errs, malformed(at.Child("containerPort"), port.ContainerPort, forms.IsValidPortNum(int(port.ContainerPort)))...)
		if port.Name != "" {
			errs = append(errs, malformed(at.Child("name"), port.Name, forms.IsValidPortName(port.Name))...)
			if slices.ContainsFunc(c.Ports[:i], func(other corev1.ContainerPort) bool { return other.Name == port.Name }) {
				errs = append(errs, field.Duplicate(at.Child("name"), port.Name))
			}
		}
		errs = append(errs, checkProtocol(at, port.Protocol)...)
	}
	for i := range c.Env {
		errs = append(errs, checkVariable(&c.Env[i], path.Child("env").Index(i))...)
	}
	errs = slices.Concat(errs, oneOf(path.Child("imagePullPolicy"), c.ImagePullPolicy, corev1.PullAlways, corev1.PullIfNotPresent, corev1.PullNever),
		checkProbe(c.LivenessProbe, path.Child("livenessProbe"), true), checkProbe(c.StartupProbe, path.Child("startupProbe"), true), checkProbe(c.ReadinessProbe, path.Child("readinessProbe"), false))
	for i, mount := range c.VolumeMounts {
		at := path.Child("volumeMounts").Index(i)
		errs = append(errs, required(at.Child("mountPath"), len(mount.MountPath))...)
		if !slices.Contains(volumes, mount.Name) {
			errs = append(errs, field.NotFound(at.Child("name"), mount.Name))
		}
		if slices.ContainsFunc(c.VolumeMounts[:i], func(other corev1.VolumeMount) bool { return other.MountPath == mount.MountPath }) {
			errs = append(errs, field.Invalid(at.Child("mountPath"), mount.MountPath, "must be unique"))
		}
	}
	for name, request := range c.Resources.Requests {
		if limit, has := c.Resources.Limits[name]; has && request.Cmp(limit) > 0 {
			errs = append(errs, field.Invalid(path.Child("resources", "requests"), request.String(), fmt.Sprintf("is above the %s limit of %s", name, &limit)))
		}
	}
	return errs
}

func checkVariable(v *corev1.EnvVar, path *field.Path) field.ErrorList {
	errs := required(path.Child("name"), len(v.Name))
	if v.Name != "" {
		errs = malformed(path.Child("name"), v.Name, forms.IsRelaxedEnvVarName(v.Name))
	}
	from := v.ValueFrom
	if from == nil {
		return errs
	}
	path = path.Child("valueFrom")
	if v.Value != "" || len(chosen(from)) != 1 {
		errs = append(errs, field.Invalid(path, "", "a variable has a value or one source, not both"))
	}
	checkKey := func(path *field.Path, name, key string) {
		errs = slices.Concat(errs, malformed(path.Child("name"), name, forms.IsDNS1123Subdomain(name)), required(path.Child("key"), len(key)))
	}
	if ref := from.ConfigMapKeyRef; ref != nil {
		checkKey(path.Child("configMapKeyRef"), ref.Name, ref.Key)
	}
	if ref := from.SecretKeyRef; ref != nil {
		checkKey(path.Child("secretKeyRef"), ref.Name, ref.Key)
	}
	return errs
}

// checkProbe checks a probe, which may be nil. One that can restart its container must pass at its first success.
func checkProbe(p *corev1.Probe, path *field.Path, restarts bool) field.ErrorList {
	if p == nil {
		return nil
	}
	errs := exactlyOne(path, &p.ProbeHandler, "handler")
	switch {
	case p.Exec != nil:
		errs = append(errs, required(path.Child("exec", "command"), len(p.Exec.Command))...)
	case p.HTTPGet != nil:
		errs = append(errs, checkPortOrName(path.Child("httpGet", "port"), p.HTTPGet.Port)...)
	case p.TCPSocket != nil:
		errs = append(errs, checkPortOrName(path.Child("tcpSocket", "port"), p.TCPSocket.Port)...)
	}
	if restarts && p.SuccessThreshold != 1 {
		errs = append(errs, field.Invalid(path.Child("successThreshold"), p.SuccessThreshold, "must be 1"))
	}
	return errs
}

func checkPortOrName(path *field.Path, port intstr.IntOrString) field.ErrorList {
	if port.Type == intstr.String {
		return malformed(path, port.StrVal, forms.IsValidPortName(port.StrVal))
	}
	return malformed(path, port.IntVal, forms.IsValidPortNum(int(port.IntVal)))
}

func checkProtocol(port *field.Path, protocol corev1.Protocol) field.ErrorList {
	return oneOf(port.Child("protocol"), protocol, corev1.ProtocolTCP, corev1.ProtocolUDP, corev1.ProtocolSCTP)
}
