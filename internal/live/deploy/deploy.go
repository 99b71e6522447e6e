// Package deploy prints the manifests that run a config inside a cluster.
package deploy

import (
	"encoding/json"
	"slices"
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/inlay-krm/inlay/embedded"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/live"
	"github.com/inlay-krm/inlay/internal/live/cluster"
	"github.com/inlay-krm/inlay/internal/problem"
)

const (
	program = "/usr/local/bin/kubectl-inlay"
	nobody  = int64(65534)
)

type object = runtime.Object

// Options say what to run, and where.
type Options struct {
	Name, Namespace, Image string
	AllNamespaces, Enforce bool
	// Wait is passed on to apply.
	Wait   time.Duration
	Access live.Access
	Bundle *Bundle
}

// Manifests returns a YAML stream: an account, its roles, the config and the workload.
func (o Options) Manifests() (string, error) {
	account := &corev1.ServiceAccount{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "ServiceAccount"}, ObjectMeta: o.meta()}
	var texts []string
	for _, one := range slices.Concat([]object{account}, o.grants(), []object{o.store(), o.workload()}) {
		text, err := toYAML(one)
		if err != nil {
			return "", err
		}
		texts = append(texts, text)
	}
	return strings.Join(texts, "---\n"), nil
}

// Warnings tell of broad access, and of a config that a plain kubectl apply cannot install.
func (o Options) Warnings() problem.List {
	// kubectl apply keeps a copy of the object, with empty annotations, in an annotation.
	text, _ := json.Marshal(o.store()) // A map of strings always encodes.
	size := len(corev1.LastAppliedConfigAnnotation) + len(text) + len(`"annotations":{},`+"\n")
	if size <= validation.TotalAnnotationSizeLimitB {
		return o.Access.Warnings
	}
	return append(slices.Clip(o.Access.Warnings),
		problem.New("the configs are too large for a plain kubectl apply, which would copy %d bytes into an annotation that holds 256 KiB", size).
			Hint("use kubectl apply --server-side, or in Argo CD the sync option ServerSideApply=true"))
}

func toYAML(one object) (string, error) {
	root, err := cluster.ToTree(one)
	if err != nil {
		return "", err
	}
	const first = "apiVersion"
	return embedded.Render(root.Set("status", nil).Set(first, nil).Insert(0, tree.Child{Key: first, Value: root.Get(first)}), embedded.YAML)
}

func (o Options) labels() map[string]string {
	return map[string]string{"app.kubernetes.io/name": "inlay", "app.kubernetes.io/instance": o.Name}
}

func (o Options) meta() metav1.ObjectMeta {
	return metav1.ObjectMeta{Name: o.Name, Namespace: o.Namespace, Labels: o.labels()}
}

// isSecret reports whether the config may hold a Secret's values.
func (o Options) isSecret() bool {
	return slices.ContainsFunc(slices.Concat(o.Access.Targets, o.Access.Reads), func(ref cluster.Ref) bool { return ref.ID().IsSecret() })
}

func (o Options) store() object {
	if !o.isSecret() {
		return &corev1.ConfigMap{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "ConfigMap"}, ObjectMeta: o.meta(), Data: o.Bundle.data}
	}
	data := map[string][]byte{}
	for key, text := range o.Bundle.data {
		data[key] = []byte(text)
	}
	return &corev1.Secret{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Secret"}, ObjectMeta: o.meta(), Data: data}
}

func (o Options) workload() object {
	meta := o.meta()
	pod := corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: o.labels()}, Spec: o.pod()}
	if o.Enforce {
		// The config is read once, so another one must start another pod, and only after the old one is gone.
		pod.Annotations = map[string]string{"inlay.fn/config-checksum": o.Bundle.checksum()}
		return &appsv1.Deployment{
			TypeMeta: metav1.TypeMeta{APIVersion: "apps/v1", Kind: "Deployment"}, ObjectMeta: meta,
			Spec: appsv1.DeploymentSpec{
				Replicas: new(int32(1)), Selector: &metav1.LabelSelector{MatchLabels: o.labels()}, Template: pod,
				Strategy: appsv1.DeploymentStrategy{Type: appsv1.RecreateDeploymentStrategyType},
			},
		}
	}
	meta.Annotations = map[string]string{"argocd.argoproj.io/hook": "PostSync", "argocd.argoproj.io/hook-delete-policy": "BeforeHookCreation"}
	pod.Spec.RestartPolicy = corev1.RestartPolicyNever
	return &batchv1.Job{
		TypeMeta: metav1.TypeMeta{APIVersion: "batch/v1", Kind: "Job"}, ObjectMeta: meta,
		Spec: batchv1.JobSpec{BackoffLimit: new(int32(2)), Template: pod},
	}
}

func (o Options) args() []string {
	args := []string{"apply", "--namespace=" + o.Namespace}
	if o.Enforce {
		args[0] = "enforce"
	}
	if o.AllNamespaces {
		args = append(args, "--all-namespaces")
	}
	if o.Wait > 0 {
		args = append(args, "--wait="+o.Wait.String())
	}
	return append(args, o.Bundle.args...)
}

func (o Options) pod() corev1.PodSpec {
	store := corev1.LocalObjectReference{Name: o.Name}
	volume := corev1.VolumeSource{ConfigMap: &corev1.ConfigMapVolumeSource{LocalObjectReference: store, Items: o.Bundle.files}}
	if o.isSecret() {
		volume = corev1.VolumeSource{Secret: &corev1.SecretVolumeSource{SecretName: o.Name, Items: o.Bundle.files}}
	}
	var env []corev1.EnvVar
	for _, key := range o.Bundle.variables {
		from := corev1.EnvVarSource{ConfigMapKeyRef: &corev1.ConfigMapKeySelector{LocalObjectReference: store, Key: key}}
		if o.isSecret() {
			from = corev1.EnvVarSource{SecretKeyRef: &corev1.SecretKeySelector{LocalObjectReference: store, Key: key}}
		}
		env = append(env, corev1.EnvVar{Name: key, ValueFrom: &from})
	}
	return corev1.PodSpec{
		ServiceAccountName: o.Name,
		SecurityContext: &corev1.PodSecurityContext{
			RunAsNonRoot: new(true), RunAsUser: new(nobody), RunAsGroup: new(nobody),
			SeccompProfile: &corev1.SeccompProfile{Type: corev1.SeccompProfileTypeRuntimeDefault},
		},
		Volumes: []corev1.Volume{{Name: "config", VolumeSource: volume}},
		Containers: []corev1.Container{{
			Name: "inlay", Image: o.Image, Command: []string{program}, Args: o.args(), Env: env,
			VolumeMounts: []corev1.VolumeMount{{Name: "config", MountPath: mountPath, ReadOnly: true}},
			Resources: corev1.ResourceRequirements{
				Requests: corev1.ResourceList{corev1.ResourceCPU: resource.MustParse("10m"), corev1.ResourceMemory: resource.MustParse("64Mi")},
				Limits:   corev1.ResourceList{corev1.ResourceMemory: resource.MustParse("512Mi")},
			},
			SecurityContext: &corev1.SecurityContext{
				AllowPrivilegeEscalation: new(false), ReadOnlyRootFilesystem: new(true),
				Capabilities: &corev1.Capabilities{Drop: []corev1.Capability{"ALL"}},
			},
		}},
	}
}
