package live

import (
	"encoding/base64"
	"unicode/utf8"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/kube"
	"github.com/inlay-krm/inlay/internal/problem"
)

// serverMetadata are the fields of metadata that only the API server writes.
var serverMetadata = []string{
	"uid", "resourceVersion", "generation", "creationTimestamp", "deletionTimestamp", "deletionGracePeriodSeconds", "managedFields", "selfLink",
}

// visible returns an object without the fields that the server owns. The engine
// does get them, so that field and lookup can read a status.
func visible(object *tree.Node) *tree.Node {
	metadata := object.Get("metadata")
	for _, key := range serverMetadata {
		metadata = metadata.Set(key, nil)
	}
	return object.Set("status", nil).Set("metadata", metadata)
}

// checkWritable refuses a result that a patch of the object cannot bring about.
func checkWritable(before, after *tree.Node) error {
	if after == nil {
		return problem.New("the patch deletes the object, which kubectl inlay never does").Hint("use kubectl delete")
	}
	was, _ := kube.Identify(before)
	if is, _ := kube.Identify(after); is != was {
		return problem.New("the patch changes the object's name, namespace, kind or apiVersion, which kubectl inlay never does")
	}
	// A patch that replaces the whole object leaves the server's fields out, and does not mean them.
	replaced := after.Get("metadata", "uid") == nil && after.Get("status") == nil
	if !replaced && !tree.Equal(before.Get("status"), after.Get("status")) {
		return problem.UnderKey(problem.New("the patch changes the status, which only the object's controller writes"), "status")
	}
	for _, key := range serverMetadata {
		if value := after.Get("metadata", key); value.Kind() != tree.Null && !tree.Equal(before.Get("metadata", key), value) {
			return problem.New("the patch changes a field that only the API server writes").Under(problem.Plain("metadata." + key))
		}
	}
	return nil
}

// checkMutable refuses a change to the content of an immutable ConfigMap or Secret.
// The server would refuse it too, but accept a workload with the checksum of that content.
func checkMutable(id kube.ID, before, after *tree.Node) error {
	isStore := id.APIVersion == "v1" && (id.Kind == "ConfigMap" || id.Kind == "Secret")
	if !isStore || before.Get("immutable").Text() != "true" {
		return nil
	}
	for _, field := range []string{"data", "binaryData", "immutable"} {
		if !tree.Equal(before.Get(field), after.Get(field)) {
			err := problem.New("the %s is immutable, so only its metadata can change", problem.Fixed(id.Kind)).
				Hint("patch its manifest with inlay instead, and then delete the object and create it again")
			return problem.UnderKey(err, field)
		}
	}
	return nil
}

// checkText refuses a new string or key that is not UTF-8. In JSON its stray bytes would be replaced.
func checkText(before, after *tree.Node) error {
	if before == after {
		return nil
	}
	notText := func() error {
		return problem.New("the patch writes bytes that are not UTF-8, which the API server cannot store as text").
			Hint("put them in a ConfigMap's binaryData or a Secret, or encode them with b64enc")
	}
	if !utf8.ValidString(after.Text()) {
		return notText()
	}
	for i, child := range after.All() {
		if !utf8.ValidString(child.Key) {
			return notText()
		}
		if err := checkText(before.Get(child.Key), child.Value); err != nil {
			return problem.UnderChild(err, after, i)
		}
	}
	return nil
}

// asStored returns a patched object as the server will store it, as far as that
// is known. Otherwise each run would find the same difference again.
func asStored(id kube.ID, before, after *tree.Node) *tree.Node {
	for _, store := range id.Layout().Stores {
		files := after.Get(store.Field)
		if store.Field == "stringData" {
			data := after.Get("data")
			for _, file := range files.All() {
				data = data.Set(file.Key, tree.NewString(base64.StdEncoding.EncodeToString([]byte(file.Value.Text()))))
			}
			after = after.Set("data", data).Set(store.Field, nil)
		} else if files.Len() == 0 && before.Get(store.Field) == nil {
			after = after.Set(store.Field, nil)
		}
	}
	return withoutBlanks(before, after, "")
}

// withoutBlanks drops what is new and says nothing: null, which a merge patch
// cannot write, and the empty collections of metadata, which the server drops.
func withoutBlanks(before, after *tree.Node, key string) *tree.Node {
	if before == after || after.Kind() != tree.Mapping {
		return after
	}
	for _, child := range after.All() {
		old := before.Get(child.Key)
		value := withoutBlanks(old, child.Value, child.Key)
		blank := value.Kind() == tree.Null || key == "metadata" && !value.Kind().IsScalar() && value.Len() == 0 && old == nil
		if blank && !tree.Equal(old, value) {
			value = nil
		}
		after = after.Set(child.Key, value)
	}
	return after
}
