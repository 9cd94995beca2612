package apiserver

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/validation"
	forms "k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"
)

var dataPath = field.NewPath("data")

func checkConfigMap(c, old *corev1.ConfigMap) field.ErrorList {
	errs := append(checkKeys(c.Data, dataPath), checkKeys(c.BinaryData, field.NewPath("binaryData"))...)
	for key := range c.BinaryData {
		if _, has := c.Data[key]; has {
			errs = append(errs, field.Invalid(dataPath.Key(key), key, "is in binaryData too"))
		}
	}
	if dataSize(c.Data)+dataSize(c.BinaryData) > corev1.MaxSecretSize {
		errs = append(errs, field.TooLong(field.NewPath(""), "", corev1.MaxSecretSize))
	}
	if old == nil || !ptr.Deref(old.Immutable, false) {
		return errs
	}
	return slices.Concat(errs, checkImmutable("immutable", c.Immutable, old.Immutable), checkImmutable("data", c.Data, old.Data), checkImmutable("binaryData", c.BinaryData, old.BinaryData))
}

// defaultSecret moves stringData into data: it can be written, and is never read back.
func defaultSecret(secret *corev1.Secret) {
	orElse(&secret.Type, corev1.SecretTypeOpaque)
	if len(secret.StringData) > 0 {
		data := map[string][]byte{}
		maps.Copy(data, secret.Data)
		for key, text := range secret.StringData {
			data[key] = []byte(text)
		}
		secret.Data, secret.StringData = data, nil
	}
}

// secretKeys are the keys that Secrets of certain types must have.
var secretKeys = map[corev1.SecretType][]string{
	corev1.SecretTypeTLS:              {corev1.TLSCertKey, corev1.TLSPrivateKeyKey},
	corev1.SecretTypeDockerConfigJson: {corev1.DockerConfigJsonKey},
	corev1.SecretTypeSSHAuth:          {corev1.SSHAuthPrivateKey},
}

func checkSecret(secret, old *corev1.Secret) field.ErrorList {
	errs := checkKeys(secret.Data, dataPath)
	if dataSize(secret.Data) > corev1.MaxSecretSize {
		errs = append(errs, field.TooLong(dataPath, "", corev1.MaxSecretSize))
	}
	for _, key := range secretKeys[secret.Type] {
		if _, has := secret.Data[key]; !has {
			errs = append(errs, field.Required(dataPath.Key(key), ""))
		}
	}
	if old == nil {
		return errs
	}
	if ptr.Deref(old.Immutable, false) {
		errs = slices.Concat(errs, checkImmutable("immutable", secret.Immutable, old.Immutable), checkImmutable("data", secret.Data, old.Data))
	}
	return append(errs, validation.ValidateImmutableField(secret.Type, old.Type, field.NewPath("type"))...)
}

func dataSize[V string | []byte](data map[string]V) (size int) {
	for _, value := range data {
		size += len(value)
	}
	return size
}

func checkKeys[V string | []byte](data map[string]V, path *field.Path) (errs field.ErrorList) {
	for key := range data {
		errs = append(errs, malformed(path.Key(key), key, forms.IsConfigMapKey(key))...)
	}
	return errs
}

// checkImmutable refuses a change to a field of an immutable object. It shows no value, which may be a secret.
func checkImmutable[T any](name string, is, was T) field.ErrorList {
	if equality.Semantic.DeepEqual(is, was) {
		return nil
	}
	return field.ErrorList{field.Forbidden(field.NewPath(name), "field is immutable when `immutable` is set")}
}
