# Whole messages, as someone whose build broke reads them.
- name: a filter that fits no item
  input: &prometheus "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: prometheus, namespace: monitoring, labels: {app: p}}\ndata:\n  prometheus.yml: |\n    scrape_configs:\n    - {job_name: apiserver, port: 1}\n    - {job_name: node, port: 1}\n  broken.json: '{\"a\": }'\n  motd: hello\n"
  patches: |
    - {target: {name: prometheus}, into: "data.[prometheus.yml]", set: {"scrape_configs.[job_name=nodes].port": 2}}
  message: |
    inlay.yaml:4: ConfigMap monitoring/prometheus: data.[prometheus.yml].scrape_configs
      no item has job_name=nodes
      did you mean job_name=node? The others are: apiserver
- name: a filter on a field that no item has
  input: *prometheus
  patches: |
    - {target: {name: prometheus}, into: "data.[prometheus.yml]", set: {"scrape_configs.[name=node].port": 2}}
  message: |
    inlay.yaml:4: ConfigMap monitoring/prometheus: data.[prometheus.yml].scrape_configs
      no item has name=node
      no item has that field at all
      did you mean job_name? The others are: port
- name: a key of a list
  input: *prometheus
  patches: |
    - {target: {name: prometheus}, into: "data.[prometheus.yml]", set: {scrape_configs.node.port: 2}}
  message: |
    inlay.yaml:4: ConfigMap monitoring/prometheus: data.[prometheus.yml].scrape_configs
      this is a list of 2 items, so it has no key node
      pick an item by its index, with a filter such as [job_name=apiserver], or all with *
- name: an index past the end
  input: *prometheus
  patches: |
    - {target: {name: prometheus}, into: "data.[prometheus.yml]", set: {scrape_configs.2.port: 2}}
  message: |
    inlay.yaml:4: ConfigMap monitoring/prometheus: data.[prometheus.yml].scrape_configs
      this is a list of 2 items, so it has no index 2
- name: a renamed file
  input: *prometheus
  patches: |
    - {target: {name: prometheus}, into: "data.[prometheus.yaml]", patch: "a: 1"}
  message: |
    inlay.yaml:4: ConfigMap monitoring/prometheus: data
      there is no key [prometheus.yaml]
      did you mean [prometheus.yml]? The others are: [broken.json], motd
- name: each selector of a set that misses
  input: *prometheus
  patches: |
    - {target: {name: prometheus}, into: "data.[prometheus.yml]", set: {global.a: 1, "**.prot": 2}}
  message: |
    inlay.yaml:4: ConfigMap monitoring/prometheus: data.[prometheus.yml]
      there is no key global
      the keys are: scrape_configs
      set creates only the last key of a selector; options.create makes the others too
    inlay.yaml:4: ConfigMap monitoring/prometheus: data.[prometheus.yml]
      nothing at any depth matches prot
      did you mean port?
- name: an unescaped dot
  input: *prometheus
  patches: |
    - {target: {name: prometheus}, set: {data.prometheus.yml.a: 1}}
  message: |
    inlay.yaml:4: ConfigMap monitoring/prometheus: data
      there is no key prometheus, and the key prometheus.yml needs brackets for its dots
      write data.[prometheus.yml].a
- name: selectors that overlap
  input: *prometheus
  patches: |
    - {target: {name: prometheus}, into: "data.[prometheus.yml]", set: {scrape_configs.0: 1, scrape_configs.*.port: 2}}
  message: |
    inlay.yaml:4: ConfigMap monitoring/prometheus: data.[prometheus.yml].scrape_configs.0.port
      the selectors scrape_configs.0 and scrape_configs.*.port of set overlap here
      give each an entry of its own, in the order that is meant
- name: a wildcard does not pass over broken JSON
  input: *prometheus
  patches: |
    - {target: {name: prometheus}, set: {data.*.a: 1}}
  message: |
    inlay.yaml:4: ConfigMap monitoring/prometheus: data.[broken.json]
      not valid JSON at line 1: unexpected "}" looking for beginning of value
      the text there reads: {"a": }
- name: a new key with dots
  input: *prometheus
  patches: |
    - {target: {name: prometheus}, set: {metadata.annotations.example.com/team: a}}
  message: |
    inlay.yaml:4: ConfigMap monitoring/prometheus: metadata.annotations
      there is no key example
      it is empty here
      if the dots are part of the key, write [example.com/team]
- name: a field in base64
  input: "apiVersion: x.io/v1\nkind: X\nmetadata: {name: x}\nspec: {config: YTogMQ==}\n"
  patches: |
    - {target: {kind: X}, into: spec.config, patch: "a: 2"}
  message: |
    inlay.yaml:4: X x: spec.config
      the string is not a YAML or JSON document, and its key names no format
      give format: toml, ini, properties, env, nginx, corefile, haproxy, fluentbit, fluentd, apache, conf, postgresql, xml, hcl, commas or text, or use type: diff
      it looks like base64, for which give encoding: base64
- name: a number that YAML cannot hold
  input: *prometheus
  patches: |
    - {target: {name: prometheus}, into: "data.[prometheus.yml]", patch: '{"a": 1E400}'}
  message: |
    inlay.yaml:4: ConfigMap monitoring/prometheus: data.[prometheus.yml].a
      YAML cannot hold the number 1E400
- name: odd names
  input: "apiVersion: v1\nkind: X\n---\nkind: X\nmetadata: {name: \"\\e[31m\"}\n"
  patches: |
    - {target: {name: web}, set: {a: 1}}
  message: |
    inlay.yaml:4
      no resource matches the target {name: web}
      the names in the input are: "", \x1b[31m
- name: prose
  input: *prometheus
  patches: |
    - {target: {name: prometheus}, into: data.motd, patch: "a: 1"}
  message: |
    inlay.yaml:4: ConfigMap monitoring/prometheus: data.motd
      the string is not a YAML or JSON document, and its key names no format
      give format: toml, ini, properties, env, nginx, corefile, haproxy, fluentbit, fluentd, apache, conf, postgresql, xml, hcl, commas or text, or use type: diff
- name: a list that would lose items
  input: *prometheus
  patches: |
    - {target: {name: prometheus}, into: "data.[prometheus.yml]", patch: "scrape_configs: [{job_name: node, port: 2}]"}
  message: |
    inlay.yaml:4: ConfigMap monitoring/prometheus: data.[prometheus.yml].scrape_configs
      this list has no key, so the patch replaces it and drops 2 of its 2 items
      it drops: job_name=apiserver, job_name=node
      to merge it item by item, give its key in mergeKeys; job_name tells its items apart
      if they are to go, add the item {$patch: replace} or use type: merge
- name: an item that fits two
  input: *prometheus
  patches: |
    - {target: {name: prometheus}, into: "data.[prometheus.yml]", mergeKeys: {scrape_configs: port}, patch: "scrape_configs: [{port: 1, a: 2}]"}
  message: |
    inlay.yaml:4: ConfigMap monitoring/prometheus: data.[prometheus.yml].scrape_configs
      the patch's item with port=1 fits 2 items of the list
      give mergeKeys a list of fields that tells them apart, or pick one in into
- name: merge keys that fit no list
  input: *prometheus
  patches: |
    - {target: {name: prometheus}, into: "data.[prometheus.yml]", mergeKeys: {scrape_config: job_name}, patch: "scrape_configs: [{job_name: a}]"}
  message: |
    inlay.yaml:4
      mergeKeys has scrape_config, which fits no list of the patch
      in the patch: there is no key scrape_config
      did you mean scrape_configs?
- name: operations that do not fit
  input: *prometheus
  patches: |
    - {target: {name: prometheus}, into: "data.[prometheus.yml]", patch: "[{op: test, path: /scrape_configs/1/port, value: 2}]"}
    - {target: {name: prometheus}, into: "data.[prometheus.yml]", patch: "[{op: replace, path: /scrape_configs/0/prot, value: 2}]"}
    - {target: {name: prometheus}, patch: "[{op: add, path: /data/motd/a, value: 2}]"}
  message: |
    inlay.yaml:4: ConfigMap monitoring/prometheus: data.[prometheus.yml].scrape_configs.1.port
      operation 1 (test /scrape_configs/1/port): the value is 1, and the test wants 2
    inlay.yaml:5: ConfigMap monitoring/prometheus: data.[prometheus.yml].scrape_configs.0
      operation 1 (replace /scrape_configs/0/prot): there is no key prot
      did you mean port? The others are: job_name
      replace needs the key to be there; add, or options.create, makes it
    inlay.yaml:6: ConfigMap monitoring/prometheus: data.motd
      operation 1 (add /data/motd/a): this is a string, and a path does not lead into one
      to patch the document in it, name the string in into and give the path /a
- name: a patch of the wrong kind
  input: *prometheus
  patches: |
    - {target: {name: prometheus}, into: "data.[prometheus.yml].scrape_configs", patch: "port: 2"}
    - {target: {name: prometheus}, patch: patch.yaml}
  message: |
    inlay.yaml:4: ConfigMap monitoring/prometheus: data.[prometheus.yml].scrape_configs
      this is a list, and the patch is a mapping
      pick an item at the end of into, such as [name=web], or make the patch a list and give mergeKeys
    inlay.yaml:5: ConfigMap monitoring/prometheus
      this is a mapping, and the patch is a string
      a key needs a colon and a space after it; a file's name belongs in path
- name: what the API server would refuse
  input: *prometheus
  patches: |
    - {target: {name: prometheus}, patch: "metadata: {labels: {v: 2}}"}
    - {target: {name: prometheus}, patch: "data: {motd: {a: 1}}"}
    - {target: {name: prometheus}, patch: "binaryData: {b: not base64}"}
  message: |
    inlay.yaml:4: ConfigMap monitoring/prometheus: metadata.labels.v
      the patch puts a number here, where the API server takes only a string
      put quotes around the value
    inlay.yaml:5: ConfigMap monitoring/prometheus: data.motd
      the patch puts a mapping here, where the API server takes only a string
      to patch the document in the string, name the string in into
    inlay.yaml:6: ConfigMap monitoring/prometheus: binaryData.b
      the patch puts a value here that is not base64
      set, or a patch with into: data, takes plain text and encodes it
- name: targets that miss
  input: *prometheus
  patches: |
    - {target: {kind: Configmap}, set: {a: 1}}
    - {target: {kind: Secret, name: prometheus}, set: {a: 1}}
    - {target: {name: prometheus-server}, set: {a: 1}}
    - {target: {name: prometheus, namespace: x}, set: {a: 1}}
    - {target: {kind: ConfigMap, labelSelector: app=q}, set: {a: 1}}
  message: |
    inlay.yaml:4
      no resource matches the target {kind: Configmap}
      did you mean ConfigMap?
    inlay.yaml:5
      no resource matches the target {kind: Secret, name: prometheus}
      the kinds in the input are: ConfigMap
      ConfigMap monitoring/prometheus has that name
    inlay.yaml:6
      no resource matches the target {name: prometheus-server}
      did you mean prometheus?
    inlay.yaml:7
      no resource matches the target {name: prometheus, namespace: x}
      ConfigMap monitoring/prometheus is in another namespace
    inlay.yaml:8
      no resource matches the target {kind: ConfigMap, labelSelector: app=q}
      ConfigMap monitoring/prometheus has the labels: app=p
- name: a failed entry changes nothing for the next
  input: *prometheus
  patches: |
    - {target: {name: prometheus}, set: {data.new: "a: 1", spec.x: 1}}
    - {target: {name: prometheus}, into: data.new, patch: "a: 2"}
  message: |
    inlay.yaml:4: ConfigMap monitoring/prometheus
      there is no key spec
      the keys are: apiVersion, kind, metadata, data
      set creates only the last key of a selector; options.create makes the others too
    inlay.yaml:5: ConfigMap monitoring/prometheus: data
      there is no key new
      the keys are: [broken.json], [prometheus.yml], motd
      if it is to be made, set options.create
- name: a value that the format cannot hold is the fault of its entry
  input: "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: prometheus, namespace: monitoring, labels: {app: p}}\ndata:\n  prometheus.yml: |\n    scrape_configs:\n    - {job_name: apiserver, port: 1}\n    - {job_name: node, port: 1}\n  broken.json: '{}'\n  motd: hello\n"
  patches: |
    - {target: {name: prometheus}, set: {"data.[broken.json].a": .inf}}
    - {target: {name: prometheus}, set: {"data.[broken.json].b": 1}}
  message: |
    inlay.yaml:4: ConfigMap monitoring/prometheus: data.[broken.json].a
      JSON cannot hold the number .inf
- name: faults of the config
  input: *prometheus
  patches: |
    - {target: {name: prometheus}, create: true, set: {a: 1}}
    - {target: {name: prometheus}, type: json, patch: "[]"}
    - {target: {name: prometheus}, patch: "a: 1", set: {a: 1}}
    - {target: {name: prometheus}, set: {a: {{ .x }}}}
    - {target: {name: "*"}, set: {a: 1}}
    - {set: {a: 1}}
    - {target: {name: prometheus}, into: "data.[a", set: {a: 1}}
    - {target: {name: prometheus}, patch: "[{op: ad, path: /a}]"}
    - {target: {name: prometheus}, patch: "{a: 1, a: 2}"}
  message: |
    inlay.yaml:4
      an entry has no field create
      it belongs under options
    inlay.yaml:5
      there is no type json
      did you mean json6902? The others are: strategic, merge, diff
    inlay.yaml:6
      the entry has patch and set, and may have only one of them
      give each an entry of its own
    inlay.yaml:7
      a value that starts with {{ needs quotes, or YAML reads it as a mapping
    inlay.yaml:8
      target.name is not a regular expression: missing argument to repetition operator: `*`
      any text is .*, as in web-.*
    inlay.yaml:9
      the entry needs a target
      only a strategic patch of a whole resource can do without, by giving its own kind and metadata.name
    inlay.yaml:10
      in into: the selector data.[a has a [ that is not closed at character 6
    inlay.yaml:11
      operation 1 of the patch: there is no op "ad"
      did you mean add? The others are: replace, remove, move, copy, test
    inlay.yaml:12
      in the patch: the key a is there more than once, so it is unclear which one is meant
- name: a Secret shows keys and no values
  input: &secret "apiVersion: v1\nkind: Secret\nmetadata: {name: db}\nstringData:\n  c.yaml: 'users: [{name: hunter2}]'\n  bad.yaml: 'a: *hunter2'\n"
  patches: |
    - {target: {name: db}, set: {"data.[c.yaml].users.[name=swordfish].a": 1}}
    - {target: {name: db}, into: "data.[c.yaml].users.[name=hunter2]", patch: "[{op: test, path: /name, value: swordfish}]"}
    - {target: {name: db}, set: {"data.[bad.yaml].a": 1}}
    - {target: {name: db}, set: {"data.[d.yaml].a": 1}}
  message: |
    inlay.yaml:4: Secret db: stringData.[c.yaml].users
      no item has name=***
    inlay.yaml:5: Secret db: stringData.[c.yaml].users.[name=***].name
      operation 1 (test /name): the value is not the one that the test wants
    inlay.yaml:6: Secret db: stringData.[bad.yaml]
      not valid YAML at line 1: an alias of an unknown anchor
    inlay.yaml:7: Secret db: data
      there is no key [d.yaml]
      did you mean [c.yaml]? The others are: [bad.yaml]
- name: a value that lookup read from a Secret
  input: "apiVersion: v1\nkind: Secret\nmetadata: {name: db}\nstringData:\n  c.yaml: 'users: [{name: hunter2}]'\n  bad.yaml: 'a: *hunter2'\n---\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: prometheus, namespace: monitoring, labels: {app: p}}\ndata:\n  prometheus.yml: |\n    scrape_configs:\n    - {job_name: apiserver, port: 1}\n    - {job_name: node, port: 1}\n  broken.json: '{\"a\": }'\n  motd: hello\n"
  patches: |
    - {target: {name: prometheus}, template: true, set: {data.a: '{{ lookup "Secret" "db" "data.[c.yaml].users.0.name" | int }}'}}
  message: |
    inlay.yaml:4: ConfigMap monitoring/prometheus
      the template needs a number, and has ***
- name: a Secret's value that has become a key
  input: "apiVersion: v1\nkind: Secret\nmetadata: {name: db}\nstringData:\n  c.yaml: 'users: [{name: hunter2}]'\n  my.cnf: \"user = a\\nhunter2\"\n---\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: prometheus, namespace: monitoring, labels: {app: p}}\ndata:\n  prometheus.yml: |\n    scrape_configs:\n    - {job_name: apiserver, port: 1}\n    - {job_name: node, port: 1}\n  broken.json: '{\"a\": }'\n  motd: hello\n"
  patches: |
    - {target: {name: prometheus}, template: true, set: {'spec{{ lookup "Secret" "db" "data.[c.yaml].users.0.name" }}.a': 1}}
    - {target: {name: db}, into: "data.[my.cnf].mysqld", patch: "a: 1"}
  message: |
    inlay.yaml:4: ConfigMap monitoring/prometheus
      there is no key ***
      set creates only the last key of a selector; options.create makes the others too
    inlay.yaml:5: Secret db: stringData.[my.cnf]
      there is no key mysqld
      the keys with values are: user
- name: faults of templates
  input: *prometheus
  params: {branch: a}
  patches: |
    - {target: {name: prometheus}, template: true, patch: "a: {{ .brnach | upper }}"}
    - {target: {name: prometheus}, template: true, patch: "a: {{ .branch.x }}"}
    - {target: {name: prometheus}, template: true, patch: "{{ range 1000000000 }}{{ end }}"}
    - {target: {name: prometheus}, template: true, patch: '{{ define "t" }}{{ template "t" }}{{ end }}{{ template "t" }}'}
    - {target: {name: prometheus}, template: true, patch: 'a: {{ field "data.*" }}'}
    - {target: {name: prometheus}, template: true, patch: 'a: {{ lookup "ConfigMap" "promethus" "kind" }}'}
    - {target: {name: prometheus}, template: true, patch: '{{ "$patch" }}: delete'}
  message: |
    inlay.yaml:5: ConfigMap monitoring/prometheus
      the template uses the parameter .brnach, which is not set
      did you mean branch?
      set it in params or with --param, or give it a default
    inlay.yaml:6: ConfigMap monitoring/prometheus
      the template fails at {{ .branch.x }}: it takes a field of something that is not a mapping
    inlay.yaml:7: ConfigMap monitoring/prometheus
      the template does not end within the limit of 1,000,000 steps
    inlay.yaml:8: ConfigMap monitoring/prometheus
      the template does not end within the limit of 1,000,000 steps
    inlay.yaml:9: ConfigMap monitoring/prometheus
      in field: data.* finds 3 values, and exactly one is needed
    inlay.yaml:10: ConfigMap monitoring/prometheus
      lookup finds no ConfigMap promethus
      did you mean prometheus?
    inlay.yaml:11: ConfigMap monitoring/prometheus
      the template prints the key $patch, and a printed value cannot be a directive
- name: templates that do not parse
  input: *prometheus
  patches: |
    - {target: {kind: ConfigMap}, template: true, patch: "a: {{ env .x }}"}
    - {target: {kind: ConfigMap}, template: true, patch: "a: {{ $labels.job }}"}
    - {target: {kind: ConfigMap}, template: true, patch: "{{ if .a }}"}
  message: |
    inlay.yaml:4
      in the patch: the template calls env at its line 1, and there is no such function
      the functions are Go's own and: b64dec, b64enc, contains, default, field, hasPrefix, hasSuffix, int, join, lookup, lower, quote, replace, required, sha256sum, splitList, toJson, toYaml, trim, trimPrefix, trimSuffix, trunc, upper
    inlay.yaml:5
      in the patch: the template does not parse at its line 1: undefined variable "$labels"
      to keep braces as text, print them: {{ "{{ $labels.job }}" }}
    inlay.yaml:6
      in the patch: the template does not parse at its line 1: unexpected EOF
- name: a manifest indented with a tab
  input: "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: prometheus, namespace: monitoring, labels: {app: p}}\ndata:\n  prometheus.yml: |\n    scrape_configs:\n    - {job_name: apiserver, port: 1}\n    - {job_name: node, port: 1}\n  broken.json: '{\"a\": }'\n  motd: hello\n---\nkind: ConfigMap\nmetadata:\n\tname: prometheus\n"
  patches: |
    - {target: {name: prometheus}, set: {a: 1}}
  message: |
    in.yaml
      not valid YAML at line 14: the line is indented with a tab, and YAML allows only spaces
      the line reads: name: prometheus
