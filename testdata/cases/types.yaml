# What a patch writes has the type that Kubernetes needs there.
- name: set writes numbers and booleans as strings, as they are spelled
  input: &pod |
    apiVersion: v1
    kind: Pod
    metadata:
      name: a
    spec:
      hostname: "h"
      hostNetwork: true
      containers:
      - name: app
        image: shop
        args: [one, two, three, four]
        env:
        - name: MODE
          value: fast
        readinessProbe:
          tcpSocket:
            port: http
        resources:
          limits:
            cpu: 100m
  patches: |
    - target: {kind: Pod}
      into: spec.containers.0
      set: |
        image: 1.10
        args.0: 1e3
        args.1: 0x1F
        args.2: 0644
        args.3: True
  changes: [[shop, '"1.10"'], ["one, two, three, four", '"1e3", "0x1F", "0644", "True"']]
- name: set reaches the strings inside its value
  input: *pod
  patches: |
    - target: {kind: Pod}
      set: |
        spec.containers.0.env.0: {name: PORT, value: 8080}
  changes: [[MODE, PORT], [fast, '"8080"']]
- name: words that YAML 1.1 reads as something else are quoted
  options: {strict: false}
  input: *pod
  patches: |
    - target: {kind: Pod}
      patch: |
        spec:
          containers:
          - name: app
            args: [off, 22:22, 2024-01-01, plain]
  changes: [["one, two, three, four", '"off", "22:22", "2024-01-01", plain']]
  warning: |
    inlay.yaml:5: Pod a: spec.containers.[name=app].args
      this list has no key, so the patch replaces it and drops 4 of its 4 items
      it drops: "one", "two", "three", "four"
      to merge it item by item, give its key in mergeKeys: . for the whole item, or "=" for flags
      if they are to go, add the item {$patch: replace} or use type: merge
- name: a strategic patch's number
  options: {strict: false}
  input: *pod
  patches: |
    - target: {kind: Pod}
      patch: 'spec: {containers: [{name: app, env: [{name: PORT, value: 8080}]}]}'
  message: |
    inlay.yaml:5: Pod a: spec.containers.0.env.1.value
      the patch puts a number here, where the API server takes only a string
      put quotes around the value
- name: a merge patch's boolean
  input: *pod
  patches: |
    - target: {kind: Pod}
      type: merge
      patch: 'spec: {hostname: true}'
  message: |
    inlay.yaml:4: Pod a: spec.hostname
      the patch puts a boolean here, where the API server takes only a string
      put quotes around the value
- name: a number that an operation appends
  input: *pod
  patches: |
    - target: {kind: Pod}
      patch: '[{op: add, path: /spec/containers/0/args/-, value: 80}]'
  message: |
    inlay.yaml:4: Pod a: spec.containers.0.args.4
      the patch puts a number here, where the API server takes only a string
      put quotes around the value
- name: a null argument, which Kubernetes would make empty
  input: *pod
  patches: |
    - target: {kind: Pod}
      set: {spec.containers.0.args.0: ~}
  message: |
    inlay.yaml:4: Pod a: spec.containers.0.args.0
      the patch puts null here, where the API server takes only a string
      an empty string is ""
- name: an argument with a colon, which YAML makes a mapping
  input: *pod
  patches: |
    - target: {kind: Pod}
      into: spec.containers.0
      patch: |
        args:
        - --header=Host: shop
  message: |
    inlay.yaml:4: Pod a: spec.containers.0.args.0
      the patch puts a mapping here, where the API server takes only a string
      put quotes around the value
- name: null leaves out a field
  input: *pod
  patches: |
    - target: {kind: Pod}
      set: {spec.containers.0.env.0.value: null}
  changes: [[fast, "null"]]
- name: ports and quantities take numbers
  input: *pod
  patches: |
    - target: {kind: Pod}
      into: spec.containers.0
      set: {readinessProbe.tcpSocket.port: 8080, resources.limits.cpu: 2}
  changes: [[http, "8080"], [100m, "2"]]
- name: a port's name stays a name
  input: *pod
  patches: |
    - target: {kind: Pod}
      into: spec.containers.0
      set: {readinessProbe.tcpSocket.port: on}
  changes: [[http, '"on"']]
- name: a bare no stays a boolean
  input: *pod
  patches: |
    - target: {kind: Pod}
      patch: 'spec: {hostNetwork: no}'
  changes: [["hostNetwork: true", "hostNetwork: no"]]
- name: a placeholder may stand for a boolean
  input: *pod
  patches: |
    - target: {kind: Pod}
      patch: 'spec: {hostNetwork: "${HOST_NETWORK}"}'
  changes: [["true", '"${HOST_NETWORK}"']]
- name: upstream's own faults stay, also in an item that moves
  input: &faulty |
    apiVersion: v1
    kind: Pod
    metadata: {name: a}
    spec:
      containers:
      - name: app
        args: [--port, 80]
        env:
        - {name: A, value: 1}
        - {name: B, value: off}
  patches: |
    - target: {kind: Pod}
      patch: '[{op: move, from: /spec/containers/0/env/1, path: /spec/containers/0/env/0}]'
    - target: {kind: Pod}
      patch: '[{op: add, path: /spec/containers/0/args/0, value: run}]'
  changes: [["[--port", "[run, --port"], ["A, value: 1}\n    - {name: B, value: off}", "B, value: off}\n    - {name: A, value: 1}"]]
- name: a patch may restate upstream's fault
  input: *faulty
  patches: |
    - target: {kind: Pod}
      patch: 'spec: {containers: [{name: app, args: [--port, 80, --quiet]}]}'
  changes: [["80]", "80, --quiet]"]]
- name: keys made by set and by operations stay strings
  input: &configMap "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata:\n  k: v\n"
  patches: |
    - target: {kind: ConfigMap}
      set: {data.on: a}
    - target: {kind: ConfigMap}
      patch: '[{op: add, path: /data/0644, value: b}]'
    - target: {kind: ConfigMap}
      type: merge
      patch: 'data: {1.10: c}'
  changes: [["k: v\n", "k: v\n  \"on\": a\n  \"0644\": b\n  \"1.10\": c\n"]]
- name: a custom resource's keys are strings too, and its values are as given
  input: &custom "apiVersion: example.com/v1\nkind: Lamp\nmetadata:\n  name: a\nspec:\n  value: dim\n"
  patches: |
    - target: {kind: Lamp}
      patch: 'spec: {value: 5, on: yes}'
  changes: [["dim\n", "5\n  \"on\": yes\n"]]
- name: a custom resource's metadata
  input: *custom
  patches: |
    - target: {kind: Lamp}
      set: {metadata.namespace: 2024}
  changes: [["name: a\n", "name: a\n  namespace: \"2024\"\n"]]
- name: a definition's metadata
  input: "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata: {name: a}\n"
  patches: |
    - target: {name: a}
      patch: 'metadata: {labels: {version: 1.2}}'
  message: |
    inlay.yaml:4: CustomResourceDefinition a: metadata.labels.version
      the patch puts a number here, where the API server takes only a string
      put quotes around the value
- name: set in a custom resource's pod template
  input: &rollout |
    apiVersion: argoproj.io/v1alpha1
    kind: Rollout
    metadata: {name: a}
    spec:
      template:
        spec:
          containers:
          - name: app
            args: [one, two]
  patches: |
    - target: {kind: Rollout}
      set: {spec.template.spec.containers.0.args: [80, off]}
  changes: [["one, two", '"80", "off"']]
- name: a patch's number there is not refused, since the type is a guess
  options: {strict: false}
  input: *rollout
  patches: |
    - target: {kind: Rollout}
      into: spec.template.spec.containers.0
      patch: 'args: [80, off]'
  changes: [["one, two", '80, "off"']]
  warning: |
    inlay.yaml:5: Rollout a: spec.template.spec.containers.0.args
      this list has no key, so the patch replaces it and drops 2 of its 2 items
      it drops: "one", "two"
      to merge it item by item, give its key in mergeKeys: . for the whole item, or "=" for flags
      if they are to go, add the item {$patch: replace} or use type: merge
- name: a field of bytes takes base64
  input: &webhook |
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingWebhookConfiguration
    metadata: {name: a}
    webhooks:
    - name: a.example.com
      clientConfig:
        caBundle: b2xk
  patches: |
    - target: {name: a}
      set: {webhooks.0.clientConfig.caBundle: "-----BEGIN CERTIFICATE-----"}
  message: |
    inlay.yaml:4: ValidatingWebhookConfiguration a: webhooks.0.clientConfig.caBundle
      the patch puts a value here that is not base64
      encode it, as b64enc does in a template
- name: or a placeholder
  input: *webhook
  patches: |
    - target: {name: a}
      set: {webhooks.0.clientConfig.caBundle: "${CA_BUNDLE}"}
  changes: [[b2xk, '"${CA_BUNDLE}"']]
- name: set in a manifest inside a string
  text: &embedded |
    apiVersion: v1
    kind: Pod
    metadata: {name: a}
    spec:
      containers:
      - name: app
        args: [one, two]
  entry: "set: {spec.containers.0.args: [80, off]}"
  want: |
    apiVersion: v1
    kind: Pod
    metadata: {name: a}
    spec:
      containers:
      - name: app
        args: ["80", "off"]
- name: a patch's word in a manifest inside a string
  options: {strict: false}
  text: *embedded
  entry: "patch: '{metadata: {labels: {on: yes}}, spec: {containers: [{name: app, args: [off]}]}}'"
  want: |
    apiVersion: v1
    kind: Pod
    metadata: {name: a, labels: {"on": "yes"}}
    spec:
      containers:
      - name: app
        args: ["off"]
  warning: |
    inlay.yaml:5: ConfigMap app: data.[app.yaml].spec.containers.[name=app].args
      this list has no key, so the patch replaces it and drops 2 of its 2 items
      it drops: "one", "two"
      to merge it item by item, give its key in mergeKeys: . for the whole item, or "=" for flags
      if they are to go, add the item {$patch: replace} or use type: merge
- name: a patch's number in a manifest inside a string
  text: *embedded
  entry: "patch: 'spec: {containers: [{name: app, image: 1.10}]}'"
  message: |
    inlay.yaml:4: ConfigMap app: data.[app.yaml].spec.containers.0.image
      the patch puts a number here, where the API server takes only a string
      put quotes around the value
- name: a pod spec inside a string has the built-in keys, if they are inferred
  text: "pod:\n  containers:\n  - name: app\n    ports: [{containerPort: 80}, {containerPort: 81}]\n"
  entry: |
    options: {inferKeys: true}
    patch: 'pod: {containers: [{name: app, ports: [{containerPort: 81, name: admin}]}]}'
  want: "pod:\n  containers:\n  - name: app\n    ports: [{containerPort: 80}, {containerPort: 81, name: admin}]\n"
- name: other documents have no types
  options: {strict: false}
  text: "args: [one, two]\n"
  entry: "patch: '{args: [80, off], on: 1}'"
  want: "args: [80, off]\non: 1\n"
  warning: |
    inlay.yaml:5: ConfigMap app: data.[app.yaml].args
      this list has no key, so the patch replaces it and drops 2 of its 2 items
      it drops: "one", "two"
      to merge it item by item, give its key in mergeKeys: . for the whole item, or "=" for flags
      if they are to go, add the item {$patch: replace} or use type: merge
