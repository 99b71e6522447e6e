# A patch that does not fit stops the build and says why.
- name: a misspelt target names the nearest
  input: &cm "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: prometheus}\ndata:\n  app.yaml: |\n    database: {host: a}\n"
  patches: |
    - target: {kind: ConfigMap, name: promethues}
      set: {data.x: z}
  message: |
    inlay.yaml:4
      no resource matches the target {kind: ConfigMap, name: promethues}
      did you mean prometheus?
- name: allowNoTarget
  input: *cm
  patches: |
    - target: {kind: Secret}
      options: {allowNoTarget: true}
      set: {data.x: z}
  changes: []
- name: allowMissing does not excuse the target
  input: *cm
  patches: |
    - target: {kind: Secret}
      options: {allowMissing: true}
      set: {data.x: z}
  message: |
    inlay.yaml:4
      no resource matches the target {kind: Secret}
      the kinds in the input are: ConfigMap
- name: an empty target
  input: *cm
  patches: |
    - target: {}
      patch: '$patch: delete'
  message: |
    inlay.yaml:4
      the target is empty
      to patch every resource, write kind: .*
- name: an unknown field
  input: *cm
  patches: |
    - target: {kind: ConfigMap}
      intoo: data.[app.yaml]
      patch: 'a: b'
  message: |
    inlay.yaml:5
      an entry has no field intoo
      did you mean into? The others are: options, encoding, name, patch, path, set, pin, target, replace, expect, type and 3 more
- name: an unescaped dot
  input: *cm
  patches: |
    - target: {kind: ConfigMap}
      options: {create: true}
      set: {data.app.yaml.database.host: b}
  message: |
    inlay.yaml:4: ConfigMap prometheus: data
      there is no key app, and the key app.yaml needs brackets for its dots
      write data.[app.yaml].database.host
- name: a mapping over a string suggests into
  input: *cm
  patches: |
    - target: {kind: ConfigMap}
      patch: 'data: {app.yaml: {database: {host: b}}}'
  message: |
    inlay.yaml:4: ConfigMap prometheus: data.[app.yaml]
      this string holds a document, and the patch would put a mapping in its place
      to patch the document, name the string in into
- name: a pointer into a string suggests into
  input: *cm
  patches: |
    - target: {kind: ConfigMap}
      patch: '[{op: replace, path: /data/app.yaml/database/host, value: b}]'
  message: |
    inlay.yaml:4: ConfigMap prometheus: data.[app.yaml]
      operation 1 (replace /data/app.yaml/database/host): this is a string, and a path does not lead into one
      to patch the document in it, name the string in into and give the path /database/host
- name: a rename needs its option
  input: *cm
  patches: |
    - target: {kind: ConfigMap}
      patch: '[{op: replace, path: /metadata/name, value: other}]'
  message: |
    inlay.yaml:4: ConfigMap prometheus
      the patch changes the name to other
      if that is meant, set options.allowNameChange
- name: every failing entry in one run
  input: *cm
  patches: |
    - {target: {name: first-miss}, set: {data.x: z}}
    - {target: {name: second-miss}, set: {data.x: z}}
  message: |
    inlay.yaml:4
      no resource matches the target {name: first-miss}
      the names in the input are: prometheus
    inlay.yaml:5
      no resource matches the target {name: second-miss}
      the names in the input are: prometheus
- name: a patch file outside the config's folder
  input: *cm
  patches: |
    - {target: {kind: ConfigMap}, path: ../elsewhere.yaml}
  message: |
    inlay.yaml:4
      the path ../elsewhere.yaml leads outside the config's folder
      move the file into that folder, or below it
- name: a parent renamed upstream
  text: "database:\n  host: a\n"
  entry: "set: {db.host: b}"
  message: |
    inlay.yaml:4: ConfigMap app: data.[app.yaml]
      there is no key db
      the keys are: database
      set creates only the last key of a selector; options.create makes the others too
- name: replace does not add
  text: "replicas: 1\n"
  entry: "patch: '[{op: replace, path: /replcas, value: 2}]'"
  message: |
    inlay.yaml:4: ConfigMap app: data.[app.yaml]
      operation 1 (replace /replcas): there is no key replcas
      did you mean replicas?
      replace needs the key to be there; add, or options.create, makes it
- name: a slash in a key
  text: "labels: {x: z}\n"
  entry: "patch: '[{op: add, path: /labels/ex.io/team, value: a}]'"
  message: |
    inlay.yaml:4: ConfigMap app: data.[app.yaml].labels
      operation 1 (add /labels/ex.io/team): there is no key ex.io
      the keys are: x
      a slash within a key is written ~1, as in /labels/ex.io~1team
- name: a list that would lose its other items
  text: "jobs:\n- {job: a}\n- {job: b}\n"
  entry: "patch: 'jobs: [{job: a, limit: 5}]'"
  message: |
    inlay.yaml:4: ConfigMap app: data.[app.yaml].jobs
      this list has no key, so the patch replaces it and drops 2 of its 2 items
      it drops: job=a, job=b
      to merge it item by item, give its key in mergeKeys; job tells its items apart
      if they are to go, add the item {$patch: replace} or use type: merge
- name: misspelt merge keys
  text: "jobs:\n- {job: a}\n"
  entry: |
    mergeKeys: {jbos: job}
    patch: 'jobs: [{job: a}, {job: b}]'
  message: |
    inlay.yaml:4
      mergeKeys has jbos, which fits no list of the patch
      in the patch: there is no key jbos
      did you mean jobs?
- name: a delete in a CRD's list with no key
  input: "apiVersion: x.io/v1\nkind: Rules\nmetadata: {name: r}\nspec:\n  groups: [{name: a}, {name: b}]\n"
  patches: |
    - target: {kind: Rules}
      patch: 'spec: {groups: [{name: a, $patch: delete}]}'
  message: |
    inlay.yaml:4: Rules r: spec.groups
      the patch has a $patch directive for items of a list that has no key
      to merge it item by item, give its key in mergeKeys; name tells its items apart
- name: a mapping patch on several documents
  text: "a: 1\n---\nb: 2\n"
  entry: "patch: 'a: 2'"
  message: |
    inlay.yaml:4: ConfigMap app: data.[app.yaml]
      the string holds 2 YAML documents, and the patch is a mapping
      pick one document at the end of into, by its index or with a filter such as [kind=Service]
- name: a repeated key on the path
  text: "level: 1\nlevel: 2\n"
  entry: "set: {level: 3}"
  message: |
    inlay.yaml:4: ConfigMap app: data.[app.yaml]
      the key level is there more than once (near lines 1, 2), so it is unclear which one is meant
- name: a syntax error gives its line
  key: app.json
  text: "{\n\"a\": 1,\n\n\n\n\n\"b\": }\n"
  entry: "set: {a: 2}"
  message: |
    inlay.yaml:4: ConfigMap app: data.[app.json]
      not valid JSON at line 7: unexpected "}" looking for beginning of value
      the text there reads: "b": }
- name: text of no known format
  key: motd
  text: "hello there\n"
  entry: "set: {a: 1}"
  message: |
    inlay.yaml:4: ConfigMap app: data.motd
      the string is not a YAML or JSON document, and its key names no format
      give format: toml, ini, properties, env, nginx, corefile, haproxy, fluentbit, fluentd, apache, conf, postgresql, xml, hcl, commas or text, or use type: diff
- name: a Secret's values stay out of errors
  input: "apiVersion: v1\nkind: Secret\nmetadata: {name: db}\nstringData:\n  c.yaml: 'password: hunter2'\n  d.json: '{\"password\": \"swordfish\" oops'\n"
  patches: |
    - target: {kind: Secret}
      into: stringData.[c.yaml]
      patch: '[{op: test, path: /password, value: letmein}]'
    - target: {kind: Secret}
      into: stringData.[d.json]
      set: {password: letmein}
  message: |
    inlay.yaml:4: Secret db: stringData.[c.yaml].password
      operation 1 (test /password): the value is not the one that the test wants
    inlay.yaml:7: Secret db: stringData.[d.json]
      not valid JSON at line 1: unexpected character after object key:value pair
- name: a name in two namespaces
  input: "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a, namespace: east}\n---\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: a, namespace: west}\n"
  patches: |
    - patch: '{apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {k: v}}'
  message: |
    inlay.yaml:4
      the patch's own kind and name fit 2 resources: ConfigMap east/a, ConfigMap west/a
      give it a metadata.namespace, or give the entry a target
- name: a line break in a name starts no line of the message
  input: "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: \"a\\n::error::b\"}\n"
  patches: |
    - target: {kind: ConfigMap}
      set: {spec.a.b: 1}
  message: |
    inlay.yaml:4: ConfigMap a\n::error::b
      there is no key spec
      the keys are: apiVersion, kind, metadata
      set creates only the last key of a selector; options.create makes the others too
- name: an unknown directive is found without a target
  input: "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\n"
  patches: |
    - target: {kind: Service}
      options: {allowNoTarget: true}
      patch: 'spec: {$patch: frob}'
  message: |
    inlay.yaml:4
      in the patch: at spec, $patch is "frob", and must be add, delete, replace or merge
- name: so is a bad selector in a template
  input: "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\n"
  patches: |
    - target: {kind: Service}
      options: {allowNoTarget: true}
      template: true
      set: {spec.a: '{{ field "a.[b" }}'}
  message: |
    inlay.yaml:4
      in set: the selector a.[b has a [ that is not closed at character 3
