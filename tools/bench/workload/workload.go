// Package workload makes the inputs of the benchmarks.
package workload

import (
	"fmt"
	"strings"
)

// Stream returns count resources of about a kilobyte each. Every other one is
// a ConfigMap, app-0 and up, whose app.yaml has server.port: 8080.
func Stream(count int) string {
	var jobs, env, out strings.Builder
	for i := range 12 {
		fmt.Fprintf(&jobs, "      - name: task-%d\n        interval: 30s\n        targets: ['10.1.%d.7:9100']\n", i, i)
		fmt.Fprintf(&env, "        - name: K%d\n          value: \"%d\"\n", i, i)
	}
	for i := range count / 2 {
		fmt.Fprintf(&out, `---
apiVersion: v1
kind: ConfigMap
metadata:
  name: app-%[1]d
  labels:
    app: app-%[1]d
data:
  app.yaml: |
    # the file of app-%[1]d
    server:
      port: 8080  # for all traffic
      hosts: [one.test, two.test]
    jobs:
%[2]s---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: app-%[1]d
spec:
  replicas: 2
  selector:
    matchLabels:
      app: app-%[1]d
  template:
    metadata:
      labels:
        app: app-%[1]d
    spec:
      containers:
      - name: main
        image: app:2.4
        env:
%[3]s`, i, &jobs, &env)
	}
	return out.String()
}

// Dashboard returns a ConfigMap whose board.json has 300 KB, in 1,000 panels.
func Dashboard() string { return dashboardOf(1000) }

func dashboardOf(count int) string {
	panels := make([]string, count)
	for i := range panels {
		panels[i] = fmt.Sprintf(`        {
          "id": %d,
          "title": "Panel %[1]d",
          "datasource": "prometheus",
          "gridPos": {"h": 8, "w": 12, "x": 0, "y": %[1]d},
          "targets": [
            {
              "expr": "sum by (pod) (rate(http_requests_total{job=\"app-%[1]d\"}[5m]))",
              "legendFormat": "{{pod}}"
            }
          ]
        }`, i)
	}
	return "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: board\ndata:\n  board.json: |\n    {\n      \"panels\": [\n" +
		strings.Join(panels, ",\n") + "\n      ]\n    }\n"
}

// Entry returns an item of patches that sets the port to 9090 in the target's app.yaml.
func Entry(target string) string {
	return "- target: " + target + "\n  set:\n    data.[app.yaml].server.port: 9090\n"
}
