# The patch types, selectors and targets.
- name: merge into YAML
  text: "# settings\nserver:\n  port: 8080  # main\n\n  debug: true\n"
  entry: |
    patch: |
      server: {port: 9090, debug: null}
  data: "server: {port: 9090}"
- name: 6902 into JSON
  key: app.json
  text: '{"z": 1, "a": [1, 2]}'
  entry: |
    patch: |
      - {op: test, path: /z, value: 1.0}
      - {op: add, path: /a/-, value: 3}
      - {op: replace, path: /z, value: "<b>&"}
  want: '{"z": "<b>&", "a": [1, 2, 3]}'
- name: 6902 test does not take a missing key for null
  text: "a: 1\n"
  entry: |
    patch: '[{"op": "test", "path": "/b", "value": null}]'
  message: |
    inlay.yaml:4: ConfigMap app: data.[app.yaml]
      operation 1 (test /b): there is no key b
      the keys are: a
- name: a pointer needs its leading slash
  text: "a: {b: 1}\n"
  entry: |
    patch: '[{"op": "add", "path": "a/c", "value": 2}]'
  message: |
    inlay.yaml:4
      operation 1 of the patch: the path a/c does not start with a slash
      write /a/c
- name: merge patch keeps a null inside a list
  key: app.json
  text: '{"a": 1}'
  entry: |
    type: merge
    patch: '{"l": [{"k": null}]}'
  data: '{"a": 1, "l": [{"k": null}]}'
- name: other nulls stay
  text: "x: null\ne:\nm: {}\nz: 1\n"
  entry: "patch: 'z: 2'"
  want: "x: null\ne:\nm: {}\nz: 2\n"
- name: the patch gives the type
  options: {strict: false}
  text: "max: \"50%\"\nport: 80\nflat: x\n"
  entry: |
    patch: |
      max: 2
      port: "81"
      flat: {deep: 1}
  data: "{max: 2, port: '81', flat: {deep: 1}}"
- name: a filter matches whole values
  text: "jobs:\n- name: pods\n  every: 1m\n- name: pods-slow\n  every: 5m\n"
  entry: |
    set:
      jobs.[name=pods].every: 15s
  want: "jobs:\n- name: pods\n  every: 15s\n- name: pods-slow\n  every: 5m\n"
- name: set resolves all selectors first
  text: "jobs:\n- name: old\n  port: 80\n"
  entry: |
    set:
      jobs[name=old].name: new
      jobs[name=old].port: 81
  want: "jobs:\n- name: new\n  port: 81\n"
- name: set under a null parent
  text: "processors:\nexporters: {}\n"
  entry: "set: {processors.batch: {}}"
  data: "{processors: {batch: {}}, exporters: {}}"
- name: create makes parents
  text: "a: 1\n"
  entry: |
    options: {create: true}
    set: {b.c.d: 2}
  want: "a: 1\nb:\n  c:\n    d: 2\n"
- name: any depth, creating nothing
  key: board.json
  text: '{"panels": [{"datasource": "a"}, {"panels": [{"datasource": "b"}, {"title": "t"}]}]}'
  entry: "set: {'**.datasource': thanos}"
  want: '{"panels": [{"datasource": "thanos"}, {"panels": [{"datasource": "thanos"}, {"title": "t"}]}]}'
- name: merge keys
  options: {strict: false}
  text: "jobs:\n- job: a\n  v: 1\n- job: b\n  v: 1\n- job: c\n"
  entry: |
    mergeKeys: {jobs: job}
    patch: |
      jobs:
      - {job: d}
      - {job: b, v: 2}
      - {job: c, $patch: delete}
  data: "jobs: [{job: a, v: 1}, {job: b, v: 2}, {job: d}]"
- name: a list as a set
  text: "users: [ann, bob]\n"
  entry: |
    mergeKeys: {users: .}
    patch: 'users: [bob, cy]'
  want: "users: [ann, bob, cy]\n"
- name: delete what into selects
  text: "jobs:\n- name: a\n- name: b\n"
  below: jobs.[name=a]
  entry: "patch: '$patch: delete'"
  want: "jobs:\n- name: b\n"
- name: a string within a string
  text: "name: outer\nconfig: |\n  {\"level\": \"info\"}\n"
  below: config
  entry: "patch: 'level: debug'"
  want: "name: outer\nconfig: |\n  {\"level\": \"debug\"}\n"
- name: the second document stays
  text: "kind: A\nv: 1\n---\nkind: B\nv: 1\n"
  below: "[kind=A]"
  entry: "set: {v: 2}"
  want: "kind: A\nv: 2\n---\nkind: B\nv: 1\n"
- name: JSON stays JSON under a YAML key
  options: {strict: false}
  text: "{\n    \"a\": 1\n}\n"
  entry: "patch: 'b: {c: two}'"
  want: "{\n    \"a\": 1,\n    \"b\": {\n        \"c\": \"two\"\n    }\n}\n"
- name: containers keep their order and new ones go last
  options: {strict: false}
  input: |
    apiVersion: apps/v1
    kind: DaemonSet
    metadata: {name: node}
    spec:
      template:
        spec:
          initContainers: [{name: one}, {name: two}]
          schedulingGates: [{name: a}]
  patches: |
    - patch: |
        apiVersion: apps/v1
        kind: DaemonSet
        metadata: {name: node}
        spec:
          template:
            spec:
              initContainers: [{name: three}, {name: two, image: x}]
              schedulingGates: [{name: b}]
  changes: [["{name: two}]", "{name: two, image: x}, {name: three}]"], ["{name: a}]", "{name: a}, {name: b}]"]]
- name: one port number, two protocols
  input: |
    apiVersion: v1
    kind: Service
    metadata: {name: dns}
    spec:
      ports:
      - {name: t, port: 53, protocol: TCP}
      - {name: u, port: 53, protocol: UDP}
  patches: |
    - target: {kind: Service}
      patch: 'spec: {ports: [{port: 53, targetPort: 5353}]}'
  changes: [["TCP}", "TCP, targetPort: 5353}"]]
- name: retainKeys
  input: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      strategy:
        type: RollingUpdate
        rollingUpdate: {maxSurge: 1}
  patches: |
    - target: {kind: Deployment}
      patch: 'spec: {strategy: {$retainKeys: [type], type: Recreate}}'
  changes: [["RollingUpdate\n    rollingUpdate: {maxSurge: 1}", "Recreate"]]
- name: a CRD's list by a key that one item lacks
  input: |
    apiVersion: argoproj.io/v1alpha1
    kind: ApplicationSet
    metadata: {name: apps}
    spec:
      template:
        spec:
          sources:
          - ref: values
            targetRevision: main
          - chart: web
  patches: |
    - target: {kind: ApplicationSet}
      into: spec.template.spec
      mergeKeys: {sources: ref}
      patch: 'sources: [{ref: values, targetRevision: v2}]'
  changes: [["main", "v2"]]
- name: two deletions in one patch
  input: "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\n---\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: b}\n---\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: c, namespace: x}\n"
  patches: |
    - patch: |
        {apiVersion: v1, kind: ConfigMap, metadata: {name: a}, $patch: delete}
        ---
        {apiVersion: v1, kind: ConfigMap, metadata: {name: c}, $patch: delete}
  data: "{apiVersion: v1, kind: ConfigMap, metadata: {name: b}}"
- name: a first annotation, as a string
  input: "apiVersion: storage.k8s.io/v1\nkind: StorageClass\nmetadata:\n  name: gp2\n"
  patches: |
    - target: {kind: StorageClass}
      set:
        metadata.annotations.[storageclass.kubernetes.io/is-default-class]: false
  changes: [["gp2\n", "gp2\n  annotations:\n    storageclass.kubernetes.io/is-default-class: \"false\"\n"]]
- name: set writes a Secret's value as plain text
  input: "apiVersion: v1\nkind: Secret\nmetadata: {name: db}\ndata:\n  password: b2xk\n"
  patches: |
    - target: {kind: Secret}
      set: {data.password: admin123}
  changes: [["b2xk", "YWRtaW4xMjM="]]
- name: a rename, when allowed
  input: "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: web}\n"
  patches: |
    - target: {kind: Deployment}
      options: {allowNameChange: true}
      patch: '[{op: replace, path: /metadata/name, value: web-pr-7}]'
  changes: [["web", "web-pr-7"]]
- name: with a target, the patch's name only stands in
  input: "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: web}\nspec: {replicas: 1}\n"
  patches: |
    - target: {kind: Deployment}
      patch: '{apiVersion: apps/v1, kind: Deployment, metadata: {name: any}, spec: {replicas: 2}}'
  changes: [["replicas: 1", "replicas: 2"]]
- name: a role in aws-auth, once only
  options: {strict: false}
  manifest: aws-iam-authenticator--aws-auth.yaml
  patches: |
    - &role
      target: {kind: ConfigMap, name: aws-auth}
      into: data.mapRoles
      mergeKeys: {.: rolearn}
      patch: |
        - rolearn: arn:aws:iam::555555555555:role/ci
          username: ci:{{SessionName}}
          groups:
          - deployers
    - *role
  changes:
  - ["- system:nodes\n", "- system:nodes\n    - rolearn: arn:aws:iam::555555555555:role/ci\n      username: ci:{{SessionName}}\n      groups:\n        - deployers\n"]
- name: flannel's network
  manifest: flannel--kube-flannel.yaml
  patches: |
    - target: {kind: ConfigMap}
      set:
        data.net-conf\.json.Network: 10.42.0.0/16
  changes: [["10.244.0.0/16", "10.42.0.0/16"]]
- name: an Argo CD Application's Helm values
  manifest: argo-cd--application.yaml
  patches: |
    - target: {kind: Application}
      into: spec.source.helm.values
      set: {ingress.tls.0.secretName: prod-tls}
  changes:
  - ["secretName: mydomain-tls\n              hosts:\n                - mydomain.example.com\n\n      # Values file as block", "secretName: prod-tls\n              hosts:\n                - mydomain.example.com\n\n      # Values file as block"]
- name: a processor for an OpenTelemetry collector
  options: {strict: false}
  manifest: opentelemetry-operator--collector-prometheus.yaml
  patches: |
    - target: {kind: OpenTelemetryCollector}
      into: spec.config
      patch: |
        processors:
          batch:
            timeout: 5s
        service:
          pipelines:
            traces:
              processors: [batch]
  changes:
  - ["    processors:\n\n", "    processors:\n      batch:\n        timeout: 5s\n\n"]
  - ["processors: []", "processors: [batch]"]
