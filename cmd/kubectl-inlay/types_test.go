package main

import (
	"strings"
	"testing"
)

func TestBareWordsKeepTheirType(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "types")
	w.create(awsNode)
	w.config(`
- target: {kind: DaemonSet, name: aws-node}
  into: spec.template.spec
  expect: {"containers.[name=agent].image": "agent:1"}
  patch: |
    hostPID: yes
    automountServiceAccountToken: no
    containers: [{name: agent, image: "agent:2", args: [off], env: [{name: A, value: no, $patch: add}]}]
- {target: {kind: DaemonSet, name: aws-node}, set: {metadata.labels.port: 8080, metadata.labels.on: yes}}`)
	equal(t, "the errors", w.run("apply").stderr, "")
	pod := func(key string) string { return w.field("DaemonSet/aws-node", "spec", "template", "spec", key) }
	equal(t, "the booleans", pod("hostPID")+" "+pod("automountServiceAccountToken"), "true false")
	equal(t, "whether "+pod("containers")+" has the strings", strings.Contains(pod("containers"), `{"args":["off"],"env":[{"name":"A","value":"no"}]`), true)
	equal(t, "the labels", w.field("DaemonSet/aws-node", "metadata", "labels"), `{"on":"yes","port":"8080"}`)
	w.run("apply").prints(t, "DaemonSet types/aws-node unchanged\n")
	equal(t, "the number of writes", len(w.writes()), 1)
}
