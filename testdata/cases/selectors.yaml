# Selectors, Secrets, targets and options, beyond the first example of each.
- name: every spelling of a step
  text: "rules:\n- {k.x: 1}\n- {k.x: 1}\n- {k.x: 1}\n'0': 1\n"
  entry: |
    set:
      rules[0]["k.x"]: 2
      .rules.1.k\.x: 3
      rules.-1."k.x": 4
      0: 5
  want: "rules:\n- {k.x: 2}\n- {k.x: 3}\n- {k.x: 4}\n'0': 5\n"
- name: filters on a nested field and on the item itself
  text: "jobs: [{meta: {name: 'a]b'}, v: 1}, {meta: {name: c}, v: 1}]\nargs: [-v, -q]\n"
  entry: |
    set:
      jobs.[meta.name="a]b"].v: 2
      args.[=-v]: -vv
  want: "jobs: [{meta: {name: 'a]b'}, v: 2}, {meta: {name: c}, v: 1}]\nargs: [-vv, -q]\n"
- name: a wildcard passes over what lacks the path, and over prose
  input: &files "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata:\n  a.json: '{\"log\": {\"level\": 1}}'\n  b.json: '{}'\n  motd: hello there\n  c: 'log: {level: 1}'\n"
  patches: |
    - {target: {name: a}, set: {data.*.log.level: 2}}
  changes: [['"level": 1', '"level": 2'], ["{level: 1}", "{level: 2}"]]
- name: a pattern of keys
  input: *files
  patches: |
    - {target: {name: a}, into: "data.[*.json]", patch: "n: 1"}
  changes: [['1}}', '1}, "n": 1}'], ["'{}'", "'{\"n\": 1}'"]]
- name: any depth opens no string
  text: "level: 1\ninner: 'level: 1'\n"
  entry: "set: {'**.level': 2}"
  want: "level: 2\ninner: 'level: 1'\n"
- name: the format is that of the last string
  text: "conf: |\n  [a]\n  k = 1\n"
  below: conf.a
  entry: |
    format: ini
    patch: 'k: 2'
  want: "conf: |\n  [a]\n  k = 2\n"
- name: create makes a document
  input: "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\n"
  patches: |
    - {target: {name: a}, into: "data.[a.json]", options: {create: true}, patch: "a: 1"}
    - {target: {name: a}, into: data.roles, options: {create: true}, patch: "[{op: add, path: /-, value: x}]"}
  changes: [["name: a\n", "name: a\ndata:\n  a.json: |\n    {\n      \"a\": 1\n    }\n  roles: |\n    - x\n"]]
- name: allowMissing
  text: "a: 1\n"
  entry: |
    options: {allowMissing: true}
    patch: '[{op: remove, path: /b/c}, {op: replace, path: /a, value: 2}]'
  want: "a: 2\n"
- name: a Secret's key is found wherever it is
  input: &both "apiVersion: v1\nkind: Secret\nmetadata: {name: s}\ndata:\n  a: b2xk\n  both: b2xk\nstringData:\n  b: old\n  both: old\n"
  patches: |
    - {target: {name: s}, set: {stringData.a: new, data.b: new, data.both: 5}}
  changes: [["a: b2xk", "a: bmV3"], ["b: old", "b: new"], ["both: old", 'both: "5"']]
- name: a patch below data is plain text
  input: *both
  patches: |
    - {target: {name: s}, into: data, patch: "{a: new, b: new, both: null, c: new}"}
  want: "apiVersion: v1\nkind: Secret\nmetadata: {name: s}\ndata:\n  a: bmV3\n  c: bmV3\nstringData:\n  b: new\n"
- name: a patch that spells out data holds base64
  input: *both
  patches: |
    - {target: {name: s}, patch: "data: {a: bmV3}"}
  changes: [["a: b2xk", "a: bmV3"]]
- name: wrapped base64 stays wrapped
  input: "apiVersion: v1\nkind: Secret\nmetadata: {name: s}\ndata:\n  a.yaml: |\n    a2V5OiBv\n    bGQK\n"
  patches: |
    - {target: {name: s}, set: {"data.[a.yaml].key": longer}}
  changes: [["a2V5OiBv\n    bGQK", "a2V5OiBs\n    b25nZXIK"]]
- name: a bare word in a label is quoted for the API server
  input: &web "apiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name: web\nspec:\n  template:\n    metadata:\n      labels:\n        app: web\n"
  patches: |
    - {target: {name: web}, set: {spec.template.metadata.labels.v: 1.10}}
    - {target: {name: web}, patch: "[{op: add, path: /metadata/labels/on, value: yes}]"}
  changes: [["app: web\n", "app: web\n        v: \"1.10\"\n"], ["name: web\n", "name: web\n  labels:\n    \"on\": \"yes\"\n"]]
- name: a host's annotations are neither seen nor removed
  input: &hosted "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: prod-a\n  annotations:\n    internal.config.kubernetes.io/previousNames: a\n    own: x\n    internal.config.kubernetes.io/previousNamespaces: default\n    internal.config.kubernetes.io/previousKinds: ConfigMap\n    kustomize.config.k8s.io/id: x\n"
  patches: |
    - target: {name: a, namespace: default}
      patch: '[{op: test, path: /metadata/annotations, value: {own: x}}, {op: remove, path: /metadata/annotations}]'
  changes: [["    own: x\n", ""]]
- name: a rename is noted for kustomize
  input: *hosted
  patches: |
    - {target: {name: a}, options: {allowNameChange: true}, set: {metadata.name: b}}
  changes: [["name: prod-a", "name: b"], ["Names: a", "Names: a,prod-a"], ["default", "default,default"], ["Kinds: ConfigMap", "Kinds: ConfigMap,ConfigMap"]]
- name: targets by pattern and by label
  input: "apiVersion: a.io/v1\nkind: X\nmetadata: {name: web-1, labels: {t: a}}\nv: 1\n---\napiVersion: a.io/v1\nkind: X\nmetadata: {name: web-2}\nv: 2\n---\napiVersion: kpt.dev/v1\nkind: Kptfile\nmetadata: {name: web-3, labels: {t: a}}\nv: 3\n"
  patches: |
    - {target: {name: web-.*, labelSelector: "t in (a, b)"}, set: {v: 0}}
  changes: [["v: 1", "v: 0"]]
- name: built-in keys inside a string
  text: "apiVersion: v1\nkind: Pod\nspec:\n  containers:\n  - name: a\n  - name: b\n"
  below: spec
  entry: "patch: 'containers: [{name: b, image: x}]'"
  want: "apiVersion: v1\nkind: Pod\nspec:\n  containers:\n  - name: a\n  - name: b\n    image: x\n"
- name: the list directives
  input: "apiVersion: v1\nkind: Pod\nmetadata: {name: p, finalizers: [a, b]}\nspec:\n  containers: [{name: a, image: x}, {name: b}]\n  volumes: [{name: v}]\n"
  patches: |
    - target: {kind: Pod}
      patch: |
        metadata: {$deleteFromPrimitiveList/finalizers: [a], finalizers: [c]}
        spec:
          $setElementOrder/containers: [{name: b}, {name: a}]
          containers: [{name: a, $patch: replace, tty: true}]
          volumes: [{$patch: replace}, {name: w}]
  data: "{apiVersion: v1, kind: Pod, metadata: {name: p, finalizers: [b, c]}, spec: {containers: [{name: b}, {name: a, tty: true}], volumes: [{name: w}]}}"
- name: a port with a protocol is another item
  input: "apiVersion: v1\nkind: Service\nmetadata: {name: s}\nspec:\n  ports: [{port: 53}, {port: 9, protocol: UDP}]\n"
  patches: |
    - {target: {kind: Service}, patch: "spec: {ports: [{$patch: add, port: 53, protocol: UDP}, {port: 53, protocol: TCP, name: t}, {port: 9, name: u}]}"}
  changes: [["[{port: 53}, {port: 9, protocol: UDP}]", "[{port: 53, protocol: TCP, name: t}, {port: 9, protocol: UDP, name: u}, {port: 53, protocol: UDP}]"]]
- name: a key of several fields, and a nested list
  text: "jobs:\n- {a: 1, b: 1, to: [x]}\n- {a: 1, b: 2, to: [x]}\n"
  entry: |
    mergeKeys: {jobs: [a, b], jobs.*.to: .}
    patch: 'jobs: [{a: 1, b: 2, to: [z]}]'
  want: "jobs:\n- {a: 1, b: 1, to: [x]}\n- {a: 1, b: 2, to: [x, z]}\n"
- name: a whole resource replaced keeps its identity
  input: "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a, namespace: n}\ndata: {k: v}\n"
  patches: |
    - {target: {name: a}, patch: "{$patch: replace, metadata: {name: any}, immutable: true}"}
  changes: [["data: {k: v}", "immutable: true"]]
- name: a document of several is deleted
  text: "a: 1\n---\nb: 1\n"
  below: "[a=1]"
  entry: |
    patch: '$patch: delete'
  want: "---\nb: 1\n"
- name: JSON documents one after another
  input: "{\"apiVersion\":\"v1\",\"kind\":\"A\",\"v\":1}\n{\"apiVersion\":\"v1\",\"kind\":\"B\",\"v\":1}\n"
  patches: |
    - {target: {kind: B}, set: {w: x}}
  changes: [['"B","v":1', '"B","v":1,"w":"x"']]
- name: a printed value is literal in a target, a selector and a pointer
  params: {name: a.b, key: x/y.z, lines: "1\n2"}
  input: "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: aXb}\n---\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: a.b}\ndata: {t: \"a\\n\"}\n"
  patches: |
    - {template: true, target: {name: "{{ .name }}"}, set: {"data.{{ .name }}": v}}
    - {template: true, target: {name: "{{ .name }}"}, patch: [{op: add, path: "/metadata/labels/{{ .key }}", value: v}]}
    - {template: true, target: {name: "{{ .name }}"}, into: data.t, type: diff, patch: "@@\n a\n+{{ .lines }}\n"}
  changes: [["{name: a.b}", "{name: a.b, labels: {x/y.z: v}}"], ['"a\n"}', '"a\n1\n2\n", a.b: "v"}']]
- name: many keys of one mapping, some of them new
  text: "{a: 1, b: 1, c: 1, d: 1, e: 1, f: 1, g: 1, h: 1, i: 1, j: 1, k: 1, l: 1, m: 1, o: 1, p: 1, q: 1, r: 1}\n"
  entry: |
    options: {create: true}
    set: {x.a: 2, a: 2, b: 2, c: 2, d: 2, e: 2, f: 2, g: 2, h: 2, i: 2, j: 2, k: 2, l: 2, m: 2, o: 2, p: 2, q: 2, x.b: 2, z.a: 2, z.b: 2}
  want: "{a: 2, b: 2, c: 2, d: 2, e: 2, f: 2, g: 2, h: 2, i: 2, j: 2, k: 2, l: 2, m: 2, o: 2, p: 2, q: 2, r: 1, x: {a: 2, b: 2}, z: {a: 2, b: 2}}\n"
- name: a new gzip file is compressed
  input: "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\nbinaryData: {}\n"
  patches: |
    - {target: {name: a}, into: "binaryData.[a.yaml.gz]", options: {create: true}, patch: "a: 1"}
    - {target: {name: a}, template: true, set: {metadata.labels.a: '{{ field "binaryData.[a.yaml.gz].a" }}'}}
    - {target: {name: a}, options: {create: true}, patch: "[{op: move, from: /binaryData, path: /raw}]"}
    - {target: {name: a}, template: true, set: {raw: '{{ field "raw.*" | trunc 4 }}'}}
  data: "{apiVersion: v1, kind: ConfigMap, metadata: {name: a, labels: {a: '1'}}, raw: H4sI}"
- name: a whole resource replaced by a patch with no metadata
  input: "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a, labels: {k: v}}\n"
  patches: |
    - {target: {name: a}, patch: "{$patch: replace, immutable: true}"}
  changes: [[", labels: {k: v}}", "}\nimmutable: true"]]
- name: a star after a block that stands once is refused
  key: nginx.conf
  text: &servers |
    server {
      location / { root /a; }
      location /b { root /b; }
    }
    server {
      location / { root /c; }
    }
  entry: |
    set: {"server.*.location.*.root": /new}
  message: |
    inlay.yaml:4: ConfigMap app: data.[nginx.conf].server.1.location
      this stands once and could stand several times, so * has two meanings here
      write [*] for each of this name, however many there are, or 0.* for all that this one holds
- name: a star in brackets is every block, however many there are
  key: nginx.conf
  text: *servers
  entry: |
    set: {"server.[*].location.[*].root": /new}
  want: |
    server {
      location / { root /new; }
      location /b { root /new; }
    }
    server {
      location / { root /new; }
    }
- name: a star after a block that was picked is what it holds
  key: nginx.conf
  text: "events {\n  use old;\n}\nlocation / {\n  root old;\n}\n"
  entry: |
    set: {events.0.*: a, "location.[@=/].[r*]": b}
  want: "events {\n  use a;\n}\nlocation / {\n  root b;\n}\n"
- name: a star goes on from a block that into has picked
  key: a.hcl
  text: "limits {\n  a = 1\n  b = 2\n}\n"
  below: limits.[*]
  entry: |
    set: {.*: 3}
  want: "limits {\n  a = 3\n  b = 3\n}\n"
- name: the root element cannot stand twice, so a star may follow it
  key: a.xml
  text: "<c><a><p>1</p></a><b><p>1</p></b></c>\n"
  entry: |
    set: {c.*.p: 2}
  want: "<c><a><p>2</p></a><b><p>2</p></b></c>\n"
- name: in YAML a star in brackets is every child
  text: "a: {p: 1}\nb: {p: 1}\n"
  entry: |
    set: {"[*].p": 2}
  want: "a: {p: 2}\nb: {p: 2}\n"
- name: a filter takes a lone document for a list of one
  text: &lone "---\nkind: Deployment\nreplicas: 1\n"
  below: "[kind=Deployment]"
  entry: "set: {replicas: 2}"
  want: "---\nkind: Deployment\nreplicas: 2\n"
- name: a lone document that fails the filter
  text: *lone
  below: "[kind=Service]"
  entry: "set: {replicas: 2}"
  message: |
    inlay.yaml:4: ConfigMap app: data.[app.yaml]
      no item has kind=Service
      the items have kind: Deployment
- name: removing the lone document leaves its file
  text: *lone
  below: "[kind=Deployment]"
  entry: "patch: {$patch: delete}"
  want: ""
- name: a pattern of keys escapes its equals sign
  text: "a=1: x\nb=2: x\n"
  entry: |
    set: {'[*\=1]': z}
  want: "a=1: z\nb=2: x\n"
- name: a miss in a Secret lists no line of a value as a key
  input: |
    apiVersion: v1
    kind: Secret
    metadata: {name: s}
    stringData:
      a.properties: |
        user=bob
        cert=AAAA
        aHVudGVyMg==
        correct horse battery
        hunter2:rest@host
        a+b=c
  patches: |
    - target: {name: s}
      set:
        stringData.[a.properties].hunter.x: 1
  message: |
    inlay.yaml:4: Secret s: stringData.[a.properties]
      there is no key hunter
      the keys with values are: user, cert
- name: nor the start of a password with a colon
  input: |
    apiVersion: v1
    kind: Secret
    metadata: {name: s}
    stringData: {password: "hunter2: rest"}
  patches: |
    - target: {name: s}
      set: {stringData.password.a.b: 1}
  message: |
    inlay.yaml:4: Secret s: stringData.password
      there is no key a
      set creates only the last key of a selector; options.create makes the others too
- name: nor does the path show such a line that a wildcard has found
  input: |
    apiVersion: v1
    kind: Secret
    metadata: {name: s}
    stringData: {a.properties: "aHVudGVyMg==\n"}
  patches: |
    - target: {name: s}
      set:
        stringData.[a.properties].*.a: 1
  message: |
    inlay.yaml:4: Secret s: stringData.[a.properties].___
      the string is not a YAML or JSON document, and its key names no format
      give format: toml, ini, properties, env, nginx, corefile, haproxy, fluentbit, fluentd, apache, conf, postgresql, xml, hcl, commas or text, or use type: diff
