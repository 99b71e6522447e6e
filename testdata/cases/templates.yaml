# Parameters.
- name: braces are text unless asked for
  text: "summary: old\n"
  entry: "set: {summary: '{{ $labels.instance }} is down'}"
  data: "summary: '{{ $labels.instance }} is down'"
- name: a host for each branch
  params: {branch: pr-7}
  text: "host: example.com\n"
  entry: |
    template: true
    patch: |
      - op: replace
        path: /host
        value: {{ .branch }}.example.com
  want: "host: pr-7.example.com\n"
- name: values keep their types
  options: {strict: false}
  params: {count: 3, labels: {team: a}, version: "1.10"}
  text: "a: 1\n"
  entry: |
    template: true
    patch: |
      count: {{ .count }}
      text: "{{ .count }}"
      labels: {{ .labels }}
      version: {{ .version }}
  data: "{a: 1, count: 3, text: '3', labels: {team: a}, version: '1.10'}"
- name: a value cannot add structure
  params: {note: "x\"\nadmin: true # {{ .y }}"}
  text: "a: 1\n"
  entry: |
    template: true
    patch: |
      bare: {{ .note }}
      quoted: "is {{ .note }}"
  data: '{a: 1, bare: "x\"\nadmin: true # {{ .y }}", quoted: "is x\"\nadmin: true # {{ .y }}"}'
- name: range, if, default and printed keys
  options: {strict: false}
  params: {autoSync: true, labels: [{k: team, v: a}, {k: tier, v: b}]}
  text: "a: 1\n"
  entry: |
    template: true
    patch: |
      revision: {{ default "main" .revision }}
      {{- if .autoSync }}
      automated: {prune: true}
      {{- end }}
      labels:
      {{- range .labels }}
        {{ .k }}: {{ .v }}
      {{- end }}
  data: "{a: 1, revision: main, automated: {prune: true}, labels: {team: a, tier: b}}"
- name: a typed value in set
  params: {count: 3}
  text: "replicas: 1\n"
  entry: |
    template: true
    set: {replicas: "{{ .count }}"}
  want: "replicas: 3\n"
- name: a missing parameter
  params: {branch: a}
  text: "a: 1\n"
  entry: |
    template: true
    patch: 'a: {{ .brnach }}'
  message: |
    inlay.yaml:5: ConfigMap app
      the template uses the parameter .brnach, which is not set
      did you mean branch?
      set it in params or with --param, or give it a default
- name: values from the target and from another resource
  input: "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: env}\ndata:\n  app.json: '{\"host\": \"db.prod\"}'\n---\napiVersion: v1\nkind: Service\nmetadata: {name: db}\nspec:\n  externalName: old\n"
  patches: |
    - target: {kind: Service}
      template: true
      patch: |
        spec:
          externalName: {{ field "metadata.name" }}.{{ lookup "ConfigMap" "env" "data.[app.json].host" }}
  changes: [[": old", ": db.db.prod"]]
