# Each case mends `entries` across an upgrade from `old` to `new`. Those are whole manifests if they
# have a kind, and else the file `key` (app.yaml) of the ConfigMap or Secret (`kind`) app. In place of
# `new`, `upstream` has replacements to make in `old`. `edits` are all the replacements that mend
# makes in the config and in `file`, which is p.yaml, and `says` is all that it prints on stderr.

# Selectors
- name: a filter keeps its spelling
  old: &jobs |
    jobs:
    - {name: api, port: 8443, path: /healthz}
    - {name: node, port: 9100, path: /metrics, every: 1m}
  upstream: &hosts [node, hosts]
  entries: |
    - target: {name: app}
      set:
        'data.app\.yaml.jobs[name=node].every':   5s   # often
        data.[app.yaml].jobs.[name=api].port: 1
  edits: [node, hosts]
  says: |
    c.yaml:4: name=node is now name=hosts (new, and 3 of 3 values are equal)
- name: a set that is a string, with expect
  old: *jobs
  upstream: *hosts
  entries: |
    - name: faster
      target: {name: app}
      into: data.[app.yaml]
      expect: {"jobs.[name=node].every": 1m}
      set: |
        .jobs.[name=node].every: 5s
      pin: {found: 1}
  edits: [node, hosts]
  says: |
    c.yaml:4 (faster): name=node is now name=hosts (new, and 3 of 3 values are equal)
- name: one of the names that a filter lists
  old: *jobs
  upstream: *hosts
  entries: |
    - target: {name: app}
      into: data.[app.yaml].jobs.[name~=api|node]
      set: {limit: 5}
  edits: [node, hosts]
  says: |
    c.yaml:4: name=node is now name=hosts (new, and 3 of 3 values are equal)
- name: a wildcard that misses the successor is left
  old: *jobs
  upstream: *hosts
  entries: |
    - target: {name: app}
      into: data.[app.yaml].jobs.[name~=(a|n).*]
      set: {limit: 5}
  says: |
    c.yaml:4
      the entry cannot be made to follow upstream, so change it by hand
      name=node is now name=hosts (new, and 3 of 3 values are equal)
- name: a wildcard may lose an item
  old: *jobs
  new: "jobs:\n- {name: api, port: 8443}\n"
  entries: |
    - target: {name: app}
      set: {"data.[app.yaml].jobs.*.port": 1}
- name: but not if it is pinned
  old: *jobs
  new: "jobs:\n- {name: api, port: 8443}\n"
  entries: |
    - target: {name: app}
      set: {"data.[app.yaml].jobs.*.port": 1}
      pin: {found: 2}
  says: |
    c.yaml:4: ConfigMap app: data.[app.yaml].jobs.[name=node]
      upstream no longer has it, and nothing new is like it
      if the entry can do without it, run inlay pin --update
- name: a wildcard stays where a key around it is renamed
  old: *jobs
  upstream: [jobs, scrape_jobs]
  entries: |
    - target: {name: app}
      set: {"data.[app.yaml].jobs.**.port": 1}
  edits: [jobs, scrape_jobs]
  says: |
    c.yaml:4: jobs is now scrape_jobs (new, and 7 of 7 values are equal)
- name: a twin needs no equal value
  old: "max_conns: 1\nport: 80\n"
  new: "maxConns: 2\nport: 80\n"
  entries: |
    - {target: {name: app}, into: "data.[app.yaml]", set: {max_conns: 5, port: 1}}
  edits: [max_conns, maxConns]
  says: |
    c.yaml:4: max_conns is now maxConns (new, and its name differs only in case, - or _)
- name: a like name is not enough
  old: "read_timeout: 30\n"
  new: "write_timeout: 30\nread_timeout_ms: 500\n"
  entries: |
    - {target: {name: app}, into: "data.[app.yaml]", set: {read_timeout: 5}}
  says: |
    c.yaml:4: ConfigMap app: data.[app.yaml].read_timeout
      upstream no longer has it, and it has no clear successor
      candidate: write_timeout (new, and its value is equal)
      candidate: read_timeout_ms (new, and only its name is alike)
- name: a switch that is turned around is no successor
  old: "tls_verify: true\n"
  new: "skip_tls_verify: true\n"
  entries: |
    - {target: {name: app}, into: "data.[app.yaml]", set: {tls_verify: false}}
  says: |
    c.yaml:4: ConfigMap app: data.[app.yaml].tls_verify
      upstream no longer has it, and it has no clear successor
      candidate: skip_tls_verify (new, and its value is equal)
- name: what was there before is no successor
  old: "a: {host: db.example, port: 5432}\nb: {host: db.example, port: 5432}\n"
  new: "b: {host: db.example, port: 5432}\n"
  entries: |
    - {target: {name: app}, into: "data.[app.yaml]", set: {a.port: 1}}
  says: |
    c.yaml:4: ConfigMap app: data.[app.yaml].a
      upstream no longer has it, and nothing new is like it
- name: two homes
  old: "old: {keep: 48h}\n"
  new: "worker: {keep: 48h}\nplanner: {keep: 48h}\n"
  entries: |
    - {target: {name: app}, into: "data.[app.yaml]", set: {old.keep: 336h}}
  says: |
    c.yaml:4: ConfigMap app: data.[app.yaml].old
      upstream no longer has it, and it has no clear successor
      candidate: planner (new, and 1 of 1 values are equal)
      candidate: worker (new, and 1 of 1 values are equal)
- name: what one item loses and another gains has not moved
  old: "l: [{name: a, max_age: 1h}, {name: b}]\n"
  new: "l: [{name: a}, {name: b, max_age: 1h}]\n"
  entries: |
    - {target: {name: app}, into: "data.[app.yaml]", set: {"l.[name=a].max_age": 2h}}
  says: |
    c.yaml:4: ConfigMap app: data.[app.yaml].l.[name=a].max_age
      upstream no longer has it, and nothing new is like it
- name: a key moves out of into
  old: "server: {tls: {min_version: TLS12, on: true}}\n"
  new: "server: {tls: {on: true}, min_version: TLS12}\n"
  entries: |
    - {target: {name: app}, into: "data.[app.yaml].server.tls", set: {min_version: TLS13, "on": false}}
  edits: [server.tls", server", '"on"', '"tls.on"']
  says: |
    c.yaml:4: data.[app.yaml].server.tls.min_version is now data.[app.yaml].server.min_version (new, with the same end of its path, and its value is equal)
- name: an entry is left whole if one place is gone
  old: "max_conns: 1\nport: 80\n"
  new: "maxConns: 1\n"
  entries: |
    - {target: {name: app}, into: "data.[app.yaml]", set: {max_conns: 5, port: 1}}
    - {target: {name: app}, into: "data.[app.yaml]", set: {max_conns: 6}}
  edits: ["max_conns: 6", "maxConns: 6"]
  says: |
    c.yaml:5: max_conns is now maxConns (new, and its name differs only in case, - or _)
    c.yaml:4: ConfigMap app: data.[app.yaml].port
      upstream no longer has it, and nothing new is like it
- name: a changed value is left, although its key has a successor
  old: "max_conns: 1\n"
  new: "maxConns: 2\n"
  entries: |
    - {target: {name: app}, into: "data.[app.yaml]", expect: {max_conns: 1}, set: {max_conns: 5}}
  says: |
    c.yaml:4
      the entry cannot be made to follow upstream, so change it by hand
      max_conns is now maxConns (new, and its name differs only in case, - or _)
      the mend fails: ConfigMap app: data.[app.yaml].maxConns
        expect wants 1 here, and upstream has 2
        see whether the entry still suits the new value, and then change expect
- name: a filter on a value that upstream has changed is left
  old: *jobs
  upstream: [/metrics, /stats]
  entries: |
    - {target: {name: app}, into: "data.[app.yaml].jobs.[path=/metrics]", set: {path: /mine}}
  says: |
    c.yaml:4: ConfigMap app: data.[app.yaml].jobs
      no item has path=/metrics
      the items have path: /healthz, /stats
- name: a whole item keeps upstream's new name
  old: *jobs
  upstream: *hosts
  entries: |
    - {target: {name: app}, into: "data.[app.yaml]", set: {"jobs.[name=node]": {name: node, port: 1}}}
  edits: [node, hosts]
  says: |
    c.yaml:4: name=node is now name=hosts (new, and 3 of 3 values are equal)
- name: a flag is renamed in the filter and in the value
  old: &flags "args: [run, --config-dir=/etc/app/conf.d, --v=1]\n"
  upstream: &watch [config-dir, watch-dir]
  entries: |
    - {target: {name: app}, into: "data.[app.yaml]", set: {"args.[~=--config-dir=.*]": --config-dir=/mine}}
  edits: *watch
  says: |
    c.yaml:4: --config-dir is now --watch-dir (new, and its value is equal)
- name: a replacement that would bring the old flag back is left
  old: *flags
  upstream: *watch
  entries: |
    - {target: {name: app}, into: "data.[app.yaml].args.[~=--config-dir=.*]", replace: {regex: .+, with: --config-dir=/mine}}
  says: |
    c.yaml:4
      the entry cannot be made to follow upstream, so change it by hand
      --config-dir is now --watch-dir (new, and its value is equal)
      the mend fails: ConfigMap app: data.[app.yaml].args.[~=--config-dir=.*]
        the entry does not write the same to its successor
- name: a block that stood once has a sibling now
  key: nginx.conf
  old: "server {\n  location /api {\n    proxy_pass http://api;\n  }\n}\n"
  new: "server {\n  location / {\n    root /www;\n  }\n  location /api {\n    proxy_pass http://api;\n  }\n}\n"
  entries: |
    - {target: {name: app}, into: "data.[nginx.conf]", set: {"server.location.proxy_pass": "http://mine"}}
  edits: [location., "location.[@=/api]."]
  says: |
    c.yaml:4: the only location is now [@=/api] (there are several now)
- name: a block has another label
  key: nginx.conf
  old: "location /api {\n  proxy_pass http://api:8080;\n}\n"
  upstream: ["/api {", "/api/v1 {"]
  entries: |
    - {target: {name: app}, into: "data.[nginx.conf]", set: {"location.[@=/api].proxy_pass": "http://mine"}}
  edits: [/api, /api/v1]
  says: |
    c.yaml:4: @=/api is now @=/api/v1 (new, and 1 of 1 values are equal)

# Indexes
- name: an index and its guard
  old: *jobs
  upstream: &fresh ["jobs:\n", "jobs:\n- {name: fresh, port: 1}\n"]
  entries: |
    - target: {name: app}
      into: data.[app.yaml]
      patch: |
        - {op: test, path: /jobs/1/port, value: 9100}
        - {op: remove, path: /jobs/0}
        - op: replace
          path: "/jobs/0/every"  # node
          value: 5s
      expect: {jobs.0.name: api, jobs.1.name: node}
      pin: {found: 2}
  edits: [jobs/1, jobs/2, jobs/0, jobs/1, jobs.1, jobs.2, jobs.0, jobs.1]
  says: |
    c.yaml:4: index 0 is now 1 (that is where name=api stands)
    c.yaml:4: index 1 is now 2 (that is where name=node stands)
    c.yaml:4: index 0 is now 1 (that is where name=node stands)
- name: a guard follows a renamed item
  old: *jobs
  upstream: *hosts
  entries: |
    - {target: {name: app}, into: "data.[app.yaml]", set: {jobs.-1.every: 5s}, expect: {jobs.-1.name: node}}
  edits: [node, hosts]
  says: |
    c.yaml:4: name=node is now name=hosts (new, and 3 of 3 values are equal)
- name: an index counts what earlier entries have removed
  old: *jobs
  upstream: *fresh
  entries: |
    - {target: {name: app}, into: "data.[app.yaml].jobs.[name=api]", patch: "$patch: delete"}
    - {target: {name: app}, into: "data.[app.yaml]", set: {jobs.0.every: 5s}}
  edits: [jobs.0, jobs.1]
  says: |
    c.yaml:5: index 0 is now 1 (that is where name=node stands)
- name: an entry that guards into
  old: *jobs
  upstream: *fresh
  entries: |
    - {target: {name: app}, expect: {"data.[app.yaml].jobs.1.name": node}}
    - {target: {name: app}, into: "data.[app.yaml].jobs.1.port", set: {.: 1}}
  edits: [jobs.1, jobs.2]
  says: |
    c.yaml:4: index 1 is now 2 (that is where name=node stands)
    c.yaml:5: index 1 is now 2 (that is where name=node stands)
- name: a guard is not mended without the entry that it guards
  old: *jobs
  new: "jobs:\n- {name: fresh}\n- {name: api, port: 8443, path: /healthz}\n- {name: node, port: 9100}\n"
  entries: |
    - {target: {name: app}, expect: {"data.[app.yaml].jobs.1.name": node}}
    - {target: {name: app}, into: "data.[app.yaml].jobs.1", set: {path: /mine}}
  says: |
    c.yaml:4
      the entry cannot be made to follow upstream, so change it by hand
      index 1 is now 2 (that is where name=node stands)
      the mend fails: this entry guards the one at c.yaml:5, which is left
    c.yaml:5: ConfigMap app: data.[app.yaml].jobs.[name=node].path
      upstream no longer has it, and nothing new is like it
- name: to append or to put first is about no item
  old: *jobs
  upstream: *fresh
  entries: |
    - {target: {name: app}, into: "data.[app.yaml]", patch: [{op: add, path: /jobs/-, value: a}, {op: add, path: /jobs/0, value: b}]}
- name: the value of a flag shifts with its flag
  old: "args: [--log, info]\n"
  new: "args: [run, --log, warn]\n"
  entries: |
    - {target: {name: app}, into: "data.[app.yaml]", set: {args.1: debug}}
  edits: [args.1, args.2]
  says: |
    c.yaml:4: index 1 is now 2 (that is where the value of --log stands)
- name: another word in its place does not
  old: "args: [run, fast]\n"
  new: "args: [env, run, quiet]\n"
  entries: |
    - {target: {name: app}, into: "data.[app.yaml]", set: {args.1: slow}}
  says: |
    c.yaml:4: ConfigMap app: data.[app.yaml].args.[=fast]
      upstream no longer has it, and nothing new is like it
- name: a move follows both its ends
  old: "a/b: {user_name: admin}\nc: {}\n"
  new: "a/b: {userName: admin}\nc: {}\n"
  entries: |
    - {target: {name: app}, into: "data.[app.yaml]", patch: [{op: move, from: /a~1b/user_name, path: /c/user}]}
  edits: [user_name, userName]
  says: |
    c.yaml:4: user_name is now userName (new, and its name differs only in case, - or _)

# Strategic and merge patches
- name: a key with an item below it, and its mergeKeys
  old: *jobs
  upstream: [jobs, scrape_jobs, node, hosts]
  entries: |
    - target: {name: app}
      into: data.[app.yaml]
      mergeKeys: {jobs: name}
      patch: |
        # ours
        $setElementOrder/jobs: [{name: node}, {name: shop}]
        jobs:   # all
        - name:   'node'
          limit: 1.10
        - {name: shop, $patch: add}
        - {name: api, $patch: delete}
        last: 1
  edits: ["jobs:", "scrape_jobs:", node, hosts]
  says: |
    c.yaml:4: jobs is now scrape_jobs (new, and 6 of 7 values are equal)
    c.yaml:4: name=node is now name=hosts (new, and 3 of 3 values are equal)
- name: a flag under the key =
  old: *flags
  upstream: *watch
  entries: |
    - {target: {name: app}, into: "data.[app.yaml]", mergeKeys: {args: "="}, patch: {args: [--config-dir=/mine, --new=1]}}
  edits: *watch
  says: |
    c.yaml:4: --config-dir is now --watch-dir (new, and its value is equal)
- name: a value moves, and takes its comment along
  old: "server: {port: 80, idle_timeout: 5m}\nlog: {}\n"
  new: "server: {port: 80}\nlog: {}\nhttp: {idle_timeout: 5m}\n"
  entries: |
    - target: {name: app}
      into: data.[app.yaml]
      type: merge
      patch: |
        server:
          port: 81
          idle_timeout: 1h  # long
  edits: ["      idle_timeout", "    http:\n      idle_timeout"]
  says: |
    c.yaml:4: data.[app.yaml].server.idle_timeout is now data.[app.yaml].http.idle_timeout (new, with the same end of its path, and its value is equal)
- name: a section moves down
  old: "cache: {size: 4096, dir: /var/cache/app}\nstorage: {}\n"
  new: "storage:\n  cache: {size: 4096, dir: /var/cache/app}\n"
  entries: |
    - target: {name: app}
      into: data.[app.yaml]
      patch: |
        cache: {size: 1, dir: null, ttl: 1h}
  edits: ["    cache:", "    storage:\n      cache:"]
  says: |
    c.yaml:4: data.[app.yaml].cache is now data.[app.yaml].storage.cache (new, of the same name, and 2 of 2 values are equal)
- name: a patch file
  old: *jobs
  upstream: *hosts
  file: "\uFEFFjobs:\r\n- name: node  # ours\r\n  limit: 5\r\n"
  entries: |
    - {target: {name: app}, into: "data.[app.yaml]", mergeKeys: {jobs: name}, path: p.yaml}
  edits: [node, hosts]
  says: |
    c.yaml:4: name=node is now name=hosts (new, and 3 of 3 values are equal)
- name: a patch file that another entry needs as it is
  old: |
    {apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {max_conns: "1"}}
    ---
    {apiVersion: v1, kind: ConfigMap, metadata: {name: b}, data: {max_conns: "2"}}
  upstream: ['max_conns: "1"', 'maxConns: "1"']
  file: 'data: {max_conns: "5"}'
  entries: |
    - {target: {name: a}, path: p.yaml}
    - {target: {name: b}, path: p.yaml}
  says: |
    c.yaml:4
      the entry cannot be made to follow upstream, so change it by hand
      max_conns is now maxConns (new, and its name differs only in case, - or _)
      the mend fails: the entry at c.yaml:5 reads the same patch file, and does not need the same change
- name: a patch without a target
  old: &web |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web-slave, labels: {app: shop-front}}
    spec:
      replicas: 1
      template:
        spec:
          containers:
          - {name: web, image: "registry.example/shop/web:1", args: [--listen=:8443], ports: [{name: http, containerPort: 8443}]}
    ---
    {apiVersion: apps/v1, kind: Deployment, metadata: {name: web-master}, spec: {replicas: 1}}
  upstream: &replica ["kind: Deployment\nmetadata: {name: web-slave", "kind: StatefulSet\nmetadata: {name: web-replica"]
  entries: |
    - patch: |
        kind: Deployment
        metadata: {name: web-master}
        spec: {replicas: 2}
        ---
        kind: Deployment
        metadata:
          name: web-slave
        spec: {replicas: 3}
  edits: ["Deployment\n    metadata:\n      name: web-slave", "StatefulSet\n    metadata:\n      name: web-replica"]
  says: |
    c.yaml:4: Deployment web-slave is now StatefulSet web-replica (new, and 7 of 7 values are equal)
- name: a port keeps its name and has another number
  old: *web
  upstream: ["containerPort: 8443", "containerPort: 9443"]
  entries: |
    - target: {name: web-slave}
      patch: {spec: {template: {spec: {containers: [{name: web, ports: [{containerPort: 8443, hostPort: 443}]}]}}}}
  edits: ["8443", "9443"]
  says: |
    c.yaml:4: containerPort=8443 is now containerPort=9443 (the same item)

# Targets
- name: another target still has the old kind
  old: *web
  upstream: *replica
  entries: |
    - {target: {kind: Deployment, name: web-(master|slave)}, set: {spec.replicas: 2}}
  edits: [Deployment, Deployment|StatefulSet, slave, replica]
  says: |
    c.yaml:4: Deployment web-slave is now StatefulSet web-replica (new, and 7 of 7 values are equal)
- name: a label is renamed
  old: *web
  upstream: ["app: ", "app.kubernetes.io/name: "]
  entries: |
    - {target: {labelSelector: "app=shop-front,!legacy"}, set: {spec.replicas: 2}}
  edits: [app=, app.kubernetes.io/name=]
  says: |
    c.yaml:4: app=shop-front is now app.kubernetes.io/name=shop-front (new, and its value is equal)
- name: a new name must not take in another resource
  old: |
    {apiVersion: v1, kind: ConfigMap, metadata: {name: shop}, data: {url: "http://shop.example", dir: /var/lib/shop}}
    ---
    {apiVersion: v1, kind: Service, metadata: {name: shop-web}}
  upstream: ["{name: shop}", "{name: shop-web}"]
  entries: |
    - {target: {name: shop}, set: {metadata.labels.team: a}}
  says: |
    c.yaml:4
      the entry cannot be made to follow upstream, so change it by hand
      ConfigMap shop is now ConfigMap shop-web (new, and 2 of 2 values are equal)
      the mend fails: Service shop-web: metadata
        the entry has never been about this, and would change it
- name: a later entry follows what an earlier one has made
  old: *web
  upstream: *replica
  entries: |
    - {target: {name: web-slave}, set: {spec.template.metadata: {}}}
    - {target: {name: web-slave}, set: {spec.template.metadata.name: a}}
  edits: [slave, replica]
  says: |
    c.yaml:4: Deployment web-slave is now StatefulSet web-replica (new, and 7 of 7 values are equal)
    c.yaml:5: Deployment web-slave is now StatefulSet web-replica (new, and 7 of 7 values are equal)
- name: a renamed target has lost the annotations that an entry adds to
  old: |
    {apiVersion: v1, kind: Service, metadata: {name: shop, annotations: {a: b}}, spec: {ports: [{name: http, port: 80, targetPort: http}]}}
  new: |
    {apiVersion: v1, kind: Service, metadata: {name: shop-hl}, spec: {ports: [{name: http, port: 80, targetPort: http}]}}
  entries: |
    - {target: {name: shop}, set: {metadata.annotations.team: a}}
  edits: [shop, shop-hl]
  says: |
    c.yaml:4: Service shop is now Service shop-hl (new, and 3 of 4 values are equal)
- name: a port keeps its number and has another name
  old: *web
  upstream: ["name: http,", "name: rest, protocol: TCP,"]
  entries: |
    - {target: {name: web-slave}, set: {"spec.template.spec.containers.0.ports.[name=http].hostPort": 443}}
  edits: [http, rest]
  says: |
    c.yaml:4: name=http is now name=rest (new, and 1 of 1 values are equal)

# Texts
- name: a diff follows its file into another ConfigMap
  old: |
    {apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {run.sh: "set -eu\nserve --threads 2\necho stopped\n", k: v}}
  new: |
    {apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {k: v}}
    ---
    {apiVersion: v1, kind: ConfigMap, metadata: {name: scripts}, data: {run.sh: "set -eu\nserve --threads 2\necho stopped\n"}}
  entries: |
    - target: {name: a}
      into: data.[run.sh]
      type: diff
      patch: |
        @@ -2 +2 @@
        -serve --threads 2
        +serve --threads 8
  edits: ["name: a", "name: scripts"]
  says: |
    c.yaml:4: ConfigMap a: data.[run.sh] is now ConfigMap scripts: data.[run.sh] (new, of the same name, and 3 of 3 values are equal)
- name: a lost match is left
  old: "up: cluster=a\ndown: cluster=b\n"
  upstream: [cluster=b, cluster~b]
  entries: |
    - {target: {name: app}, into: "data.[app.yaml].*", replace: {text: cluster=, with: site=}}
  says: |
    c.yaml:4
      the matches of the replacement fall from 2 to 1
      inlay compare -c shows where

# Templates and Secrets
- name: a name with an action stays, and the others follow
  old: *jobs
  upstream: [jobs, scrape_jobs]
  entries: |
    - target: {name: "{{ .app }}"}
      template: true
      set: |
        data.[app.yaml].jobs.[name={{ .job.name }}].every: {{ .every }}
  edits: [jobs, scrape_jobs]
  says: |
    c.yaml:4: jobs is now scrape_jobs (new, and 7 of 7 values are equal)
- name: a name with an action is never rewritten
  old: *jobs
  upstream: *hosts
  entries: |
    - target: {name: app}
      template: true
      into: data.[app.yaml]
      mergeKeys: {jobs: name}
      patch: {jobs: [{name: "{{ .job.name }}", every: 5s}]}
  says: |
    c.yaml:4
      the entry cannot be made to follow upstream, so change it by hand
      name=node is now name=hosts (new, and 3 of 3 values are equal)
- name: a template that is no YAML keeps its body
  old: *jobs
  upstream: *hosts
  entries: |
    - target: {name: app}
      template: true
      into: data.[app.yaml].jobs.[name=node]
      set: |
        {{- if .every }}
        every: {{ .every }}
        {{- end }}
  edits: [node, hosts]
  says: |
    c.yaml:4: name=node is now name=hosts (new, and 3 of 3 values are equal)
- name: no name of an item leaves a Secret
  kind: Secret
  old: *jobs
  upstream: [node, Kumquat77]
  entries: |
    - {target: {name: app}, into: "data.[app.yaml]", set: {"jobs.[name=node].every": 5s}}
    - {target: {name: app}, into: "data.[app.yaml]", mergeKeys: {jobs: name}, patch: {jobs: [{name: node, every: 5s}]}}
    - {target: {name: app}, into: "data.[app.yaml]", expect: {jobs.1.name: node}, set: {jobs.1.every: 5s}}
  says: |
    c.yaml:4
      the entry cannot be made to follow upstream, so change it by hand
      item 1 has another name (new, and 3 of 3 values are equal)
    c.yaml:5
      the entry cannot be made to follow upstream, so change it by hand
      item 1 has another name (new, and 3 of 3 values are equal)
    c.yaml:6
      the entry cannot be made to follow upstream, so change it by hand
      item 1 has another name (new, and 3 of 3 values are equal)
- name: an index and a key in a Secret follow
  kind: Secret
  old: *jobs
  upstream: ["jobs:\n", "scrape_jobs:\n- {name: Kumquat77}\n"]
  entries: |
    - {target: {name: app}, into: "data.[app.yaml]", set: {jobs.1.every: 5s}}
  edits: [jobs.1, scrape_jobs.2]
  says: |
    c.yaml:4: jobs is now scrape_jobs (new, and 7 of 7 values are equal)
    c.yaml:4: index 1 is now 2 (that is where the same item stands)

# Entries that need no mend, or can get none
- name: an entry that is mended already
  old: *jobs
  upstream: *hosts
  entries: |
    - {target: {name: app}, into: "data.[app.yaml]", set: {"jobs.[name=hosts].every": 5s}}
- name: an entry that fits neither render
  old: *jobs
  upstream: *hosts
  entries: |
    - {target: {name: app}, into: "data.[app.yaml]", set: {jbos.0.every: 5s}}
  says: |
    c.yaml:4: ConfigMap app: data.[app.yaml]
      there is no key jbos
      the keys are: jobs
      set creates only the last key of a selector; options.create makes the others too
      the entry does not fit the old render either, so what it did is not known
- name: what may be missing may go
  old: "tls: {verify: true}\nport: 1\n"
  new: "port: 1\n"
  entries: |
    - {target: {name: app}, into: "data.[app.yaml]", patch: {tls: {$patch: add, verify: false}}}
    - {target: {name: app}, into: "data.[app.yaml]", patch: {tls: {$patch: add, ca: null}}, options: {allowMissing: true}}
- name: a pin follows, unless it was lowered
  old: *jobs
  upstream: ["name: node,", "name: hosts, limit: 1,"]
  entries: |
    - {target: {name: app}, into: "data.[app.yaml].jobs.[name=node]", set: {limit: 5}, pin: {added: 1}}
    - {target: {name: app}, into: "data.[app.yaml].jobs.[name=node]", set: {port: 5, path: /}, pin: {found: 1}}
  edits: [node, hosts, "added: 1", "found: 1"]
  says: |
    c.yaml:4: name=node is now name=hosts (new, and 3 of 3 values are equal)
    c.yaml:5: name=node is now name=hosts (new, and 3 of 3 values are equal)

# Lookalikes
- name: a word is not replaced by its opposite
  old: |
    read_url: http://db:5432/app
  upstream: [read, write]
  entries: |
    - target: {name: app}
      into: data.[app.yaml]
      set: {read_url: mine}
  says: |
    c.yaml:4: ConfigMap app: data.[app.yaml].read_url
      upstream no longer has it, and it has no clear successor
      candidate: write_url (new, and its value is equal)
- name: nor is a value moved to the opposite
  old: |
    in:
      tls: {ca: /etc/ssl/ca.pem}
      port: 1
    out: {}
  new: |
    in: {port: 1}
    out:
      tls: {ca: /etc/ssl/ca.pem}
  entries: |
    - target: {name: app}
      into: data.[app.yaml]
      set: {in.tls.ca: mine}
  says: |
    c.yaml:4: ConfigMap app: data.[app.yaml].in.tls
      upstream no longer has it, and nothing new is like it
- name: a switch with a word more is another switch
  old: |
    tls: true
    port: 1
  upstream: [tls, tls_verify]
  entries: |
    - target: {name: app}
      into: data.[app.yaml]
      set: {tls: false}
  says: |
    c.yaml:4: ConfigMap app: data.[app.yaml].tls
      upstream no longer has it, and it has no clear successor
      candidate: tls_verify (new, and its value is equal)
- name: unless its neighbours gained that word too
  old: |
    tls: true
    port: 1234
  upstream: [tls, app_tls, port, app_port]
  entries: |
    - target: {name: app}
      into: data.[app.yaml]
      set: {tls: false}
  edits: [tls, app_tls]
  says: |
    c.yaml:4: tls is now app_tls (new, and its value is equal)
- name: a value that stands all over the file proves nothing
  old: |
    compactor: {shared_store: filesystem}
    index: {store: filesystem}
  upstream: [shared_store, request_store]
  entries: |
    - target: {name: app}
      into: data.[app.yaml]
      set: {compactor.shared_store: s3}
  says: |
    c.yaml:4: ConfigMap app: data.[app.yaml].compactor.shared_store
      upstream no longer has it, and it has no clear successor
      candidate: request_store (new, and its value is equal)
- name: nor does an empty one
  old: |
    rules:
    port: 1
  upstream: [rules, alert_rules]
  entries: |
    - target: {name: app}
      into: data.[app.yaml]
      set: {rules: mine}
  says: |
    c.yaml:4: ConfigMap app: data.[app.yaml].rules
      upstream no longer has it, and it has no clear successor
      candidate: alert_rules (new, and its value is equal)
- name: two mounts of one volume are two mounts
  old: |
    mounts:
    - {mountPath: /logs, volume: scratch-dir, subPath: logs}
    - {mountPath: /data, volume: data}
  upstream: [logs, tmp]
  entries: |
    - target: {name: app}
      into: data.[app.yaml]
      set: {'mounts.[mountPath=/logs].subPath': mine}
  says: |
    c.yaml:4: ConfigMap app: data.[app.yaml].mounts.[mountPath=/logs]
      upstream no longer has it, and it has no clear successor
      candidate: mountPath=/tmp (new, and 1 of 2 values are equal)
- name: an item that was joined with another has no successor
  old: |
    groups:
    - {name: pods, rules: [sum(up), sum(down), sum(left), sum(right)]}
    - {name: nodes, rules: [max(up), max(down)]}
  new: |
    groups:
    - {name: all, rules: [sum(up), sum(down), sum(left), sum(right), max(up), max(down)]}
  entries: |
    - target: {name: app}
      into: data.[app.yaml]
      set: {'groups.[name=pods].rules': []}
  says: |
    c.yaml:4: ConfigMap app: data.[app.yaml].groups.[name=pods]
      upstream no longer has it, and it has no clear successor
      candidate: name=all (new, and 4 of 4 values are equal)
- name: a value does not move from an item of one list to an item of another
  old: |
    env:
    - {name: PASSWORD, secret: {name: app-secrets}}
    - {name: USER}
    volumes:
    - {name: data}
  new: |
    env:
    - {name: USER}
    volumes:
    - {name: data, secret: {name: app-secrets}}
  entries: |
    - target: {name: app}
      into: data.[app.yaml]
      set: {'env.[name=PASSWORD].secret.name': mine}
  says: |
    c.yaml:4: ConfigMap app: data.[app.yaml].env.[name=PASSWORD]
      upstream no longer has it, and nothing new is like it
- name: a variable does not move between containers
  old: |
    containers:
    - {name: app, env: [{name: A}, {name: DB_URL, value: 'db://main:1'}]}
    - {name: proxy, env: [{name: B}]}
  new: |
    containers:
    - {name: app, env: [{name: A}]}
    - {name: proxy, env: [{name: B}, {name: DB_URL, value: 'db://main:1'}]}
  entries: |
    - target: {name: app}
      into: data.[app.yaml]
      set: {'containers.[name=app].env.[name=DB_URL].value': mine}
  says: |
    c.yaml:4: ConfigMap app: data.[app.yaml].containers.[name=app].env.[name=DB_URL]
      upstream no longer has it, and nothing new is like it
- name: a workload with another image and name is another
  old: |
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: shop-cart}
    spec:
      template:
        spec:
          serviceAccountName: shop-account
          priorityClassName: shop-priority
          containers: [{name: main, image: 'shop/cart:1', workingDir: /srv/shop}]
  upstream: [cart, mail]
  entries: |
    - target: {kind: Deployment, name: shop-cart}
      set: {spec.replicas: 2}
  says: |
    c.yaml:4: Deployment shop-cart
      upstream no longer has it, and it has no clear successor
      candidate: Deployment shop-mail (new, and 4 of 5 values are equal)
- name: a part whose name lives on was not renamed
  old: |
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: shop-cart}
    spec:
      template:
        spec:
          serviceAccountName: shop-account
          priorityClassName: shop-priority
          containers: [{name: main, image: 'shop/server:1', workingDir: /srv/shop}]
    ---
    apiVersion: v1
    kind: Service
    metadata: {name: shop-cart}
  new: |
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: shop-mail}
    spec:
      template:
        spec:
          serviceAccountName: shop-account
          priorityClassName: shop-priority
          containers: [{name: main, image: 'shop/server:1', workingDir: /srv/shop}]
    ---
    apiVersion: v1
    kind: Service
    metadata: {name: shop-cart}
  entries: |
    - target: {kind: Deployment, name: shop-cart}
      set: {spec.replicas: 2}
  says: |
    c.yaml:4: Deployment shop-cart
      upstream no longer has it, and it has no clear successor
      candidate: Deployment shop-mail (new, and 5 of 5 values are equal)
- name: one whose name goes everywhere was
  old: |
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: shop-cart}
    spec:
      template:
        spec:
          serviceAccountName: shop-account
          priorityClassName: shop-priority
          containers: [{name: main, image: 'shop/server:1', workingDir: /srv/shop}]
    ---
    apiVersion: v1
    kind: Service
    metadata: {name: shop-cart}
  upstream: [cart, basket]
  entries: |
    - target: {kind: Deployment, name: shop-cart}
      set: {spec.replicas: 2}
  edits: [cart, basket]
  says: |
    c.yaml:4: Deployment shop-cart is now Deployment shop-basket (new, and 5 of 5 values are equal)

# Twins
- name: a dotted key is nested now
  old: |
    path.data: /a
    port: 1
  new: |
    path: {data: /b}
    port: 1
  entries: |
    - target: {name: app}
      into: data.[app.yaml]
      set: {'[path.data]': mine}
  edits: ['[path.data]', path.data]
  says: |
    c.yaml:4: data.[app.yaml].[path.data] is now data.[app.yaml].path.data (new, and its path differs only in which dots are nesting)
- name: a nested key is dotted now
  old: |
    path: {data: /a, logs: /l}
  new: |
    path: {logs: /l}
    path.data: /b
  entries: |
    - target: {name: app}
      into: data.[app.yaml]
      patch:
        path:
          logs: x
          data: mine
  edits: ["      data:", "    path.data:"]
  says: |
    c.yaml:4: data.[app.yaml].path.data is now data.[app.yaml].[path.data] (new, and its path differs only in which dots are nesting)
- name: the keys of an env file have no twins
  key: app.env
  old: |
    LOG_LEVEL=info
  upstream: [LOG_LEVEL=info, log_level=warn]
  entries: |
    - target: {name: app}
      into: data.[app.env]
      set: {LOG_LEVEL: debug}
  says: |
    c.yaml:4: ConfigMap app: data.[app.env].LOG_LEVEL
      upstream no longer has it, and it has no clear successor
      candidate: log_level (new, and only its name is alike)

# Items that change places
- name: two operations whose items are swapped
  old: |
    jobs: [{name: api, port: 1}, {name: node, port: 2}]
  new: |
    jobs: [{name: node, port: 2}, {name: api, port: 1}]
  entries: |
    - target: {name: app}
      into: data.[app.yaml]
      patch:
      - {op: replace, path: /jobs/0/port, value: 3}
      - {op: replace, path: /jobs/1/port, value: 4}
  edits: [jobs/0, jobs/1, jobs/1, jobs/0]
  says: |
    c.yaml:4: index 0 is now 1 (that is where name=api stands)
    c.yaml:4: index 1 is now 0 (that is where name=node stands)
- name: a value belongs to its flag, although another flag has it now
  old: |
    args: [--wait, '5', --tries, '7']
  new: |
    args: [--tries, '5', --wait, '7']
  entries: |
    - target: {name: app}
      into: data.[app.yaml]
      set: {args.1: '9'}
  edits: [args.1, args.3]
  says: |
    c.yaml:4: index 1 is now 3 (that is where the value of --wait stands)
- name: the value of another flag is another item
  old: |
    args: [--wait, '5']
  new: |
    args: [--tries, '6']
  entries: |
    - target: {name: app}
      into: data.[app.yaml]
      set: {args.1: '9'}
  says: |
    c.yaml:4: ConfigMap app: data.[app.yaml].args.[=5]
      upstream no longer has it, and nothing new is like it
- name: a selector cannot follow in one list and stay in another
  old: |
    a: [{name: web, url: 'http://web:80'}]
    b: [{name: web, url: 'http://web:80'}]
  upstream: ['a: [{name: web', 'a: [{name: main']
  entries: |
    - target: {name: app}
      into: data.[app.yaml]
      set: {'*.[name=web].url': mine}
      pin: {found: 2}
  says: |
    c.yaml:4
      the entry cannot be made to follow upstream, so change it by hand
      name=web is now name=main (new, and 1 of 1 values are equal)
      the mend fails: the entry has lost a place: it is pinned to 2 found, and now has 1 found
        inlay mend follows what upstream has renamed or moved; if all is as it should be, run inlay pin --update
