package workload

import (
	"fmt"
	"strings"
)

// Charts returns what count releases of an operator's chart render, about 200 KB
// each. As in real charts, most of the bytes are a CRD's schema and a dashboard,
// with folded descriptions, quoted strings and escapes.
func Charts(count int) string {
	var out strings.Builder
	for i := range count {
		out.WriteString(definition(i))
		out.WriteString(dashboards(i))
		for j := range 12 {
			out.WriteString(smallResources(fmt.Sprintf("release-%d-%d", i, j)))
		}
	}
	return out.String()
}

func metadata(name string) string {
	return fmt.Sprintf(`metadata:
  name: %s
  labels:
    app.kubernetes.io/name: operator
    app.kubernetes.io/instance: %[1]q
    app.kubernetes.io/version: "1.20.3"
    helm.sh/chart: operator-4.2.0
`, name)
}

func definition(release int) string {
	var out strings.Builder
	fmt.Fprintf(&out, "---\n# Source: operator/crds/widgets.yaml\napiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\n%s", metadata(fmt.Sprintf("widgets.r%d.example.com", release)))
	out.WriteString("spec:\n  versions:\n  - name: v1\n    schema:\n      openAPIV3Schema:\n        properties:\n")
	for i := range 120 {
		fmt.Fprintf(&out, `          section%[1]d:
            description: Section %[1]d says how the widgets of one kind are scheduled, and
              what happens when a node is lost. It is read when a widget starts, so a change
              takes effect only after a restart.
            type: object
            required: [mode]
            properties:
              mode:
                description: "Mode is one of \"eager\" and \"lazy\". \n The default is \"lazy\",
                  which waits for the first request."
                pattern: '^(eager|lazy)$'
                type: string
              timeout:
                description: |-
                  Timeout bounds one attempt.
                  See https://example.com/docs/timeouts for its units.
                x-kubernetes-int-or-string: true
`, i)
	}
	return out.String()
}

func dashboards(release int) string {
	board := strings.Replace(dashboardOf(200), "metadata:\n  name: board\n", metadata(fmt.Sprintf("board-%d", release)), 1)
	return "---\n# Source: operator/templates/dashboard.yaml\n" + board
}

func smallResources(name string) string {
	return fmt.Sprintf(`---
# Source: operator/templates/rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
%[1]srules:
- apiGroups: [""]
  resources: ["pods", "configmaps"]
  verbs: ["get", "list", "watch"]
---
# Source: operator/templates/deployment.yaml
apiVersion: apps/v1
kind: Deployment
%[1]sspec:
  selector:
    matchLabels: {app.kubernetes.io/instance: %[2]q}
  template:
    metadata:
      labels: {app.kubernetes.io/instance: %[2]q}
    spec:
      containers:
        - name: operator
          image: "registry.example/operator:1.20.3"
          args:
            - "--log-level=info"
            - --leader-elect=true
          env:
            - name: NOTICE
              value: >-
                Managed by the operator's chart.
                Do not edit.
          resources: {}
`, metadata(name), name)
}
