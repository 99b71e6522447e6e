# The formats of directives and blocks, through selectors and patches.
- name: an nginx location by its path
  key: nginx.conf
  text: &nginx |
    http {
      gzip   off;  # for now
      server {
        listen 8080;
        location / { root /www; }
        location /api {
          proxy_set_header Host $host;
          proxy_pass http://api;
        }
      }
    }
  entry: |
    set:
      http.gzip: "on"
      http.server.[listen=8080].location.[@=/api].proxy_read_timeout: 60s
  want: |
    http {
      gzip   on;  # for now
      server {
        listen 8080;
        location / { root /www; }
        location /api {
          proxy_set_header Host $host;
          proxy_pass http://api;
          proxy_read_timeout 60s;
        }
      }
    }
- name: a second header and a third location
  key: nginx.conf
  text: *nginx
  below: http.server
  entry: |
    mergeKeys: {location: "@", location.*.proxy_set_header: .}
    patch: |
      location:
      - {"@": /api, proxy_set_header: [X-Team shop]}
      - {"@": /health, $patch: add, return: "200"}
  want: |
    http {
      gzip   off;  # for now
      server {
        listen 8080;
        location / { root /www; }
        location /api {
          proxy_set_header Host $host;
          proxy_set_header X-Team shop;
          proxy_pass http://api;
        }
        location /health {
          return 200;
        }
      }
    }
- name: a value cannot break out of nginx
  key: nginx.conf
  text: *nginx
  entry: "set: {http.gzip: 'on; autoindex on'}"
  message: |
    inlay.yaml:4: ConfigMap app: data.[nginx.conf].http.gzip
      the value "on; autoindex on" would not stay in its place
      put quotes around an argument that holds ; { } or #, and close every quote
- name: one value over several
  key: redis.conf
  text: &redis "# limits\nmaxmemory 1gb\nrename-command FLUSHDB \"\"\nrename-command FLUSHALL \"\"\nsave \"\"\n"
  entry: "set: {rename-command: 'CONFIG \"\"'}"
  message: |
    inlay.yaml:4: ConfigMap app: data.[redis.conf].rename-command
      the name stands 2 times, and one value would replace them all
      line 3: "FLUSHDB \"\""
      line 4: "FLUSHALL \"\""
      select one by its index or with a filter, or give a list to replace them all
- name: one of several Redis lines goes
  key: redis.conf
  text: *redis
  below: rename-command.[~=FLUSHALL .*]
  entry: "patch: '$patch: delete'"
  want: "# limits\nmaxmemory 1gb\nrename-command FLUSHDB \"\"\nsave \"\"\n"
- name: CoreDNS forwards less, and gains a zone
  key: Corefile
  text: ".:53 {\n    errors\n    forward . /etc/resolv.conf {\n        max_concurrent 1000\n    }\n    cache 30\n}\n"
  entry: |
    patch: |
      .:53:
        forward: {max_concurrent: 500}
        cache: null
        log: ""
      corp.example:53:
        $patch: add
        errors: ""
        forward: . 192.0.2.2
  want: ".:53 {\n    errors\n    forward . /etc/resolv.conf {\n        max_concurrent 500\n    }\n    log\n}\ncorp.example:53 {\n    errors\n    forward . 192.0.2.2\n}\n"
- name: a diff may not unbalance a Corefile
  key: Corefile
  text: ".:53 {\n    errors\n}\n"
  entry: |
    type: diff
    patch: "@@\n     errors\n+    health {\n }\n"
  message: |
    inlay.yaml:4: ConfigMap app: data.Corefile
      the diff breaks the document, which is then not valid Corefile at line 1: the block is not closed
      the line reads: .:53 {
      if the string is only text, give format: text
- name: one Fluent Bit output of two
  key: fluent-bit.conf
  text: "[SERVICE]\n    Flush  5\n\n[OUTPUT]\n    Name   es\n    Match  kube.*\n\n[OUTPUT]\n    Name   stdout\n    Match  *\n"
  entry: |
    set:
      SERVICE.Flush: 1
      OUTPUT.[Name=es].Host: search
  want: "[SERVICE]\n    Flush  1\n\n[OUTPUT]\n    Name   es\n    Match  kube.*\n    Host   search\n\n[OUTPUT]\n    Name   stdout\n    Match  *\n"
- name: a Fluentd buffer
  key: outputs.conf
  text: "<match app.**>\n  @type forward\n  <buffer>\n    flush_interval 5s\n  </buffer>\n</match>\n"
  entry: |
    format: fluentd
    set:
      match.[@=app.**].buffer.flush_interval: 1s
  want: "<match app.**>\n  @type forward\n  <buffer>\n    flush_interval 1s\n  </buffer>\n</match>\n"
- name: an HAProxy timeout
  key: haproxy.cfg
  text: "defaults\n  timeout connect 4s\n  timeout server 30s\n\nbackend web\n  timeout server 9s\n"
  entry: |
    set:
      defaults.timeout.[~=server .*]: server 5m
      backend.[@=web].balance: leastconn
  want: "defaults\n  timeout connect 4s\n  timeout server 5m\n\nbackend web\n  timeout server 9s\n  balance leastconn\n"
- name: PostgreSQL quotes what needs it
  key: postgresql.conf
  text: "max_connections = 100  # needs a restart\n#fsync = on\nlog_line_prefix = '%m '\n"
  entry: |
    set:
      max_connections: 300
      log_line_prefix: "it's %m "
      archive_command: cp %p /wal/%f
  want: "max_connections = 300  # needs a restart\n#fsync = on\nlog_line_prefix = 'it''s %m '\narchive_command = 'cp %p /wal/%f'\n"
- name: one more of a repeated MySQL key
  key: my.cnf
  text: "[mysqld]\nplugin-load-add=a.so\nport=3306\n[client]\nport=3306\n"
  entry: |
    mergeKeys: {mysqld.plugin-load-add: .}
    patch: 'mysqld: {plugin-load-add: [b.so]}'
  want: "[mysqld]\nplugin-load-add=a.so\nplugin-load-add=b.so\nport=3306\n[client]\nport=3306\n"
- name: a logger's level, and a new logger
  key: logback.xml
  text: "<?xml version=\"1.0\"?>\n<configuration>\n  <!-- ours -->\n  <logger name='shop'  level='INFO'/>\n  <root level=\"WARN\"/>\n</configuration>\n"
  below: configuration
  entry: |
    mergeKeys: {logger: "@name"}
    patch: |
      logger:
      - {"@name": shop, "@level": DEBUG}
      - {"@name": db, "@level": ERROR, $patch: add}
  want: "<?xml version=\"1.0\"?>\n<configuration>\n  <!-- ours -->\n  <logger name='shop'  level='DEBUG'/>\n  <logger name='db' level='ERROR'/>\n  <root level=\"WARN\"/>\n</configuration>\n"
- name: a Hadoop property, escaped
  key: core-site.xml
  text: "<configuration>\n\t<property><name>a</name><value>1 &#38; 2</value></property>\n\t<property><name>url</name><value>x</value></property>\n</configuration>"
  entry: |
    set:
      configuration.property.[name=url].value: a?b=1&c=<d
  want: "<configuration>\n\t<property><name>a</name><value>1 &#38; 2</value></property>\n\t<property><name>url</name><value>a?b=1&amp;c=&lt;d</value></property>\n</configuration>"
- name: XML that does not close
  key: a.xml
  text: "<a>\n  <b>1</b>\n  <c>\n</a>\n"
  entry: "set: {a.b: 2}"
  message: |
    inlay.yaml:4: ConfigMap app: data.[a.xml]
      not valid XML at line 4: </a> does not close <c> of line 3
      the text there reads: </a>
- name: a Vault listener
  key: config.hcl
  text: "ui = true # for now\n\nlistener \"tcp\" {\n  address     = \"[::]:8200\"\n  tls_disable = 1\n}\n"
  entry: |
    set:
      ui: false
      listener.[@=tcp].address: "x:8300"
  want: "ui = false # for now\n\nlistener \"tcp\" {\n  address     = \"x:8300\"\n  tls_disable = 1\n}\n"
- name: Alloy keeps its expressions
  key: config.alloy
  text: "// pods\nprometheus.scrape \"pods\" {\n\ttargets = discovery.kubernetes.pods.targets\n\tscrape_interval = \"1m\"\n}\n"
  entry: |
    set:
      .[prometheus.scrape].[@=pods].scrape_interval: 15s
  want: "// pods\nprometheus.scrape \"pods\" {\n\ttargets = discovery.kubernetes.pods.targets\n\tscrape_interval = \"15s\"\n}\n"
- name: a number matches the text that spells it
  key: nginx.conf
  text: *nginx
  below: http
  entry: |
    expect: {server.listen: 8080}
    mergeKeys: {server: listen}
    patch: 'server: [{listen: 8080, server_tokens: "off"}]'
  want: |
    http {
      gzip   off;  # for now
      server {
        listen 8080;
        location / { root /www; }
        location /api {
          proxy_set_header Host $host;
          proxy_pass http://api;
        }
        server_tokens off;
      }
    }
- name: a JSON patch appends to a name that stands once
  key: redis.conf
  text: *redis
  entry: |
    patch: '[{op: add, path: /save/-, value: 60 100}, {op: move, from: /rename-command/1, path: /rename-command/0}]'
  want: "# limits\nmaxmemory 1gb\nrename-command FLUSHALL \"\"\nrename-command FLUSHDB \"\"\nsave \"\"\nsave 60 100\n"
- name: a merge patch puts one value over several
  key: redis.conf
  text: *redis
  entry: |
    type: merge
    patch: 'rename-command: x'
  message: |
    inlay.yaml:4: ConfigMap app: data.[redis.conf].rename-command
      the name stands 2 times, and one value would replace them all
      line 3: "FLUSHDB \"\""
      line 4: "FLUSHALL \"\""
      select one by its index or with a filter, or give a list to replace them all
- name: a list replaces several
  key: redis.conf
  text: *redis
  entry: "set: {rename-command: [CONFIG x]}"
  want: "# limits\nmaxmemory 1gb\nrename-command CONFIG x\nsave \"\"\n"
- name: what one entry leaves of several is one value for the next
  input: "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata:\n  redis.conf: |\n    save 1 1\n    save 2 2\n"
  patches: |
    - {target: {name: a}, into: "data.[redis.conf].save.0", patch: "$patch: delete"}
    - {target: {name: a}, set: {"data.[redis.conf].save": 3 3}}
  changes: [["    save 1 1\n    save 2 2\n", "    save 3 3\n"]]
- name: a Secret's several values stay masked
  input: "apiVersion: v1\nkind: Secret\nmetadata: {name: a}\nstringData:\n  redis.conf: |\n    user ann >swordfish\n    user bob >hunter2\n"
  patches: |
    - {target: {name: a}, set: {"data.[redis.conf].user": cy}}
  message: |
    inlay.yaml:4: Secret a: stringData.[redis.conf].user
      the name stands 2 times, and one value would replace them all
      line 1: a string
      line 2: a string
      select one by its index or with a filter, or give a list to replace them all
- name: a Corefile directive keeps its arguments when it gains a block
  key: Corefile
  text: &corefile ".:53 {\n    errors\n    cache 30\n}\n"
  entry: |
    set:
      .[.:53].cache.prefetch: 10
      .[.:53].errors.consolidate: 5m ".*"
  want: ".:53 {\n    errors {\n        consolidate 5m \".*\"\n    }\n    cache 30 {\n        prefetch 10\n    }\n}\n"
- name: JSON within Fluentd
  key: fluent.conf
  text: "<source>\n  field_map {\n    \"A\": \"a\"\n  } # why\n</source>\n"
  entry: "set: {source.field_map.B: b}"
  want: "<source>\n  field_map {\n    \"A\": \"a\",\n    \"B\": \"b\"\n  } # why\n</source>\n"
- name: YAML under the name of another format
  key: fluent-bit.conf
  text: "service:\n  flush: 5\n"
  entry: |
    format: yaml
    set: {service.flush: 1}
  want: "service:\n  flush: 1\n"
- name: a file of nothing but comments
  key: redis.conf
  text: "# ours\n"
  entry: "set: {maxmemory: 1gb}"
  want: "# ours\nmaxmemory 1gb\n"
- name: a key that names no format
  key: default.conf
  text: "server {\n  listen 80;\n}\n"
  entry: "set: {server.listen: 81}"
  message: |
    inlay.yaml:4: ConfigMap app: data.[default.conf]
      the string is not a YAML or JSON document, and its key names no format
      it looks like nginx, for which give format: nginx
- name: a replacement may not break nginx.conf
  key: nginx.conf
  text: *nginx
  entry: "replace: {text: '/www;', with: /srv}"
  message: |
    inlay.yaml:4: ConfigMap app: data.[nginx.conf]
      the replacement breaks the document, which is then not valid nginx at line 5: the directive does not end with ;
      the line reads: location / { root /srv }
      if the string is only text, give format: text
- name: "recipe: one zone goes to another DNS server"
  key: Corefile
  text: *corefile
  entry: |
    patch: |
      .:53:
        cache: 60
      corp.example:53:
        $patch: add
        errors: ""
        forward: . 192.0.2.53
  want: ".:53 {\n    errors\n    cache 60\n}\ncorp.example:53 {\n    errors\n    forward . 192.0.2.53\n}\n"
- name: "recipe: an nginx location gets a timeout and one more header"
  key: nginx.conf
  text: *nginx
  below: http.server.location.[@=/api]
  entry: |
    mergeKeys: {proxy_set_header: .}
    patch: |
      proxy_read_timeout: 60s
      proxy_set_header: [X-Team shop]
  want: |
    http {
      gzip   off;  # for now
      server {
        listen 8080;
        location / { root /www; }
        location /api {
          proxy_set_header Host $host;
          proxy_set_header X-Team shop;
          proxy_pass http://api;
          proxy_read_timeout 60s;
        }
      }
    }
- name: "recipe: a logback level"
  key: logback.xml
  text: "<configuration>\n  <logger name=\"shop\" level=\"INFO\"/>\n  <root level=\"WARN\"/>\n</configuration>\n"
  below: configuration
  entry: |
    mergeKeys: {logger: "@name"}
    patch: |
      logger:
      - {"@name": shop, "@level": DEBUG}
      - {"@name": org.hibernate.SQL, "@level": DEBUG, $patch: add}
  want: "<configuration>\n  <logger name=\"shop\" level=\"DEBUG\"/>\n  <logger name=\"org.hibernate.SQL\" level=\"DEBUG\"/>\n  <root level=\"WARN\"/>\n</configuration>\n"
- name: index 0 of a Fluentd JSON array is its first item
  key: fluent.conf
  text: &array |
    <match a>
      hosts ["x", "y"]
    </match>
  entry: |
    set: {match.hosts.0: z}
  want: |
    <match a>
      hosts ["z", "y"]
    </match>
- name: index 1 of a Fluentd JSON array is its second item
  key: fluent.conf
  text: *array
  entry: |
    set: {match.hosts.1: z}
  want: |
    <match a>
      hosts ["x", "z"]
    </match>
- name: Apache matches a name in any case
  key: httpd.conf
  text: |
    <Location /admin>
      require all granted
    </Location>
  entry: |
    set: {Location.Require: all denied}
  want: |
    <Location /admin>
      require all denied
    </Location>
- name: ifAbsent does not override a PostgreSQL parameter in another case
  key: postgresql.conf
  text: |
    TimeZone = 'UTC'
  entry: |
    options: {ifAbsent: true}
    set: {timezone: CET}
  want: |
    TimeZone = 'UTC'
- name: nginx takes load_module only above the blocks
  key: nginx.conf
  text: |
    events {}
  entry: |
    set: {load_module: modules/x.so}
  want: |
    load_module modules/x.so;
    events {}
- name: nginx takes a log_format only above its use
  key: nginx.conf
  text: |
    http {
      access_log /dev/stdout;
    }
  entry: |
    set: {http.log_format: short $uri, http.access_log: /dev/stdout short}
  want: |
    http {
      log_format short $uri;
      access_log /dev/stdout short;
    }
- name: a Fluentd filter below a match for everything never runs
  key: fluent.conf
  text: |
    <match **>
      @type stdout
    </match>
  entry: |
    set: {filter: {"@": "**", "@type": grep}}
  want: |
    <filter **>
      @type grep
    </filter>
    <match **>
      @type stdout
    </match>
- name: an allow below deny all is never reached
  key: nginx.conf
  text: "location / {\n  deny all;\n}\n"
  entry: "set: {location.allow: 192.0.2.1}"
  want: "location / {\n  allow 192.0.2.1;\n  deny all;\n}\n"
- name: a list for a new Fluentd parameter is an array
  key: fluent.conf
  text: "<filter **>\n  @type record_transformer\n</filter>\n"
  entry: "set: {filter.remove_keys: [password, token]}"
  want: "<filter **>\n  @type record_transformer\n  remove_keys [\"password\", \"token\"]\n</filter>\n"
- name: a Fluentd array is merged as a set
  key: fluent.conf
  text: *array
  entry: |
    mergeKeys: {match.hosts: .}
    patch: 'match: {hosts: [y, z]}'
  want: "<match a>\n  hosts [\"x\", \"y\", \"z\"]\n</match>\n"
- name: a JSON patch goes into a Fluentd array, whose numbers stay numbers
  key: fluent.conf
  text: "ports [80, 443]\n"
  entry: |
    patch: '[{op: test, path: /ports/0, value: 80}, {op: remove, path: /ports/0}, {op: add, path: /ports/-, value: 8443}]'
  want: "ports [443, 8443]\n"
- name: an array that one entry has edited is an array for the next
  input: "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata:\n  fluent.conf: |\n    hosts [\"x\"]\n"
  patches: |
    - {target: {name: a}, set: {"data.[fluent.conf].hosts.0": y}}
    - {target: {name: a}, into: "data.[fluent.conf]", mergeKeys: {hosts: .}, patch: "hosts: [z]"}
  changes: [['["x"]', '["y", "z"]']]
- name: a list for a PostgreSQL parameter is no second line
  key: postgresql.conf
  text: "shared_preload_libraries = 'pgaudit'\n"
  entry: |
    mergeKeys: {shared_preload_libraries: .}
    patch: 'shared_preload_libraries: [pg_stat_statements]'
  message: |
    inlay.yaml:4: ConfigMap app: data.[postgresql.conf].shared_preload_libraries
      PostgreSQL reads only the last line of a parameter, so it cannot take a list
      set the whole value as text, such as a,b, or change it with replace
- name: a PostgreSQL parameter that a later line sets in another case
  key: postgresql.conf
  text: "timezone = 'UTC'\nTimeZone = 'Europe/Paris'\n"
  entry: "set: {timezone: Asia/Tokyo}"
  message: |
    inlay.yaml:4: ConfigMap app: data.[postgresql.conf].timezone
      the name stands 2 times, and one value would replace them all
      line 1: "UTC"
      line 2: "Europe/Paris"
      select one by its index or with a filter, or give a list to replace them all
      line 2 spells the name TimeZone, which is the same to PostgreSQL
      only the last line counts, and the index -1 selects it
- name: a selector, a filter, expect and a strategic patch match names in any case
  key: fluent-bit.conf
  text: &outputs "[OUTPUT]\n    Name   es\n    Match  kube.*\n    Port   9200\n"
  below: output.[name=es]
  entry: |
    expect: {PORT: 9200}
    patch: '{match: "*", port: null}'
  want: "[OUTPUT]\n    Name   es\n    Match  *\n"
- name: so does a merge patch
  key: fluent-bit.conf
  text: *outputs
  entry: |
    type: merge
    patch: 'output: {match: "*", port: null}'
  want: "[OUTPUT]\n    Name   es\n    Match  *\n"
- name: so does a JSON patch
  key: fluent-bit.conf
  text: *outputs
  entry: |
    patch: '[{op: test, path: /output/name, value: es}, {op: add, path: /output/match, value: "*"}, {op: remove, path: /output/port}]'
  want: "[OUTPUT]\n    Name   es\n    Match  *\n"
- name: a block that one entry has added matches names in any case for the next
  input: "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata:\n  httpd.conf: |\n    Listen 80\n"
  patches: |
    - {target: {name: a}, set: {"data.[httpd.conf].Location": {"@": /, Require: all granted}}}
    - {target: {name: a}, set: {"data.[httpd.conf].location.0.require": all denied}}
  changes: [["Listen 80\n", "Listen 80\n    <Location />\n      Require all denied\n    </Location>\n"]]
- name: one value over the several that an earlier entry has added
  input: "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata:\n  redis.conf: |\n    port 1\n"
  patches: |
    - {target: {name: a}, set: {"data.[redis.conf].save": [1 1, 2 2]}}
    - {target: {name: a}, set: {"data.[redis.conf].save": 3 3}}
  message: |
    inlay.yaml:5: ConfigMap a: data.[redis.conf].save
      the name stands 2 times, and one value would replace them all
      from an earlier entry: "1 1"
      from an earlier entry: "2 2"
      select one by its index or with a filter, or give a list to replace them all
- name: a copied directive has no comment, and a renamed one keeps its place
  key: nginx.conf
  text: "# head\na 1;\n# above\nb 2; # beside\nd 3;\n"
  entry: |
    patch: '[{op: copy, from: /b, path: /c}, {op: move, from: /b, path: /e}]'
  want: "# head\na 1;\n# above\ne 2; # beside\nd 3;\nc 2;\n"
- name: a Fluentd filter goes above a match that takes its tags by a choice
  key: fluent.conf
  text: "<match {app,web}.**>\n  @type null\n</match>\n"
  entry: 'set: {filter: {"@": web.log, "@type": grep}}'
  want: "<filter web.log>\n  @type grep\n</filter>\n<match {app,web}.**>\n  @type null\n</match>\n"
- name: nginx reads an all in quotes as all
  key: nginx.conf
  text: "deny \"all\";\n"
  entry: "set: {allow: 192.0.2.1}"
  want: "allow 192.0.2.1;\ndeny \"all\";\n"
