- name: env values get single quotes in the place of escapes
  key: app.env
  text: "HASH=old\nOPTS=\"old\"\nNAME=\"old\"\n"
  entry: |
    set: {HASH: '$2y$10$abc', OPTS: '{"a":"b"}', NAME: two words}
  want: "HASH='$2y$10$abc'\nOPTS='{\"a\":\"b\"}'\nNAME=\"two words\"\n"

- name: a moved env value keeps its spelling and its comments
  key: app.env
  text: "X=1\n# the data\nA=$HOME/x # per user\nB=2\n"
  entry: "patch: '[{op: move, from: /A, path: /Z}]'"
  want: "X=1\n# the data\nZ=$HOME/x # per user\nB=2\n"

- name: a copied env value keeps its spelling
  key: app.env
  text: "A=\"${HOME}/x y\"\nB='${HOME}/x y'\n"
  entry: "patch: '[{op: copy, from: /A, path: /B}, {op: copy, from: /A, path: /C}]'"
  want: "A=\"${HOME}/x y\"\nB=\"${HOME}/x y\"\nC=\"${HOME}/x y\"\n"

- name: every copy of an env key is removed
  key: app.env
  text: "A=1\nB=2\nexport A=3\n"
  entry: "patch: 'A: null'"
  want: "B=2\n"

- name: a new property goes last in the first document
  key: application.properties
  text: "a=1\n!---\nb=2\n#---\nc=3\n"
  entry: "patch: '{b: null, z: 9}'"
  want: "a=1\nz=9\n!---\n#---\nc=3\n"

- name: a property is removed from every document
  key: application.properties
  text: "a=1\nb=1\n#---\nc=2\na=2\n"
  entry: "patch: 'a: null'"
  want: "b=1\n#---\nc=2\n"

- name: a removal that would join two of Spring's documents
  key: application.properties
  text: "a=1\n#---\nb=2\n# the profile\nspring.config.activate.on-profile=test\n"
  entry: "patch: 'b: null'"
  message: |-
    inlay.yaml:4: ConfigMap app: data.[application.properties].b
      without this key a comment would follow the #--- at line 2, and Spring would join the two documents
      remove the key and that comment together, with type: diff

- name: MySQL's escapes and comments
  key: my.cnf
  text: "[mysqld]\ninit_connect=SET a=1 ; SET b=2\ntmpdir=/tmp#fast\n"
  entry: |
    set: {mysqld.init_connect: SET c=3; SET d=4, mysqld.tmpdir: 'C:\new', mysqld.password: a#b}
  want: "[mysqld]\ninit_connect=SET c=3; SET d=4\ntmpdir=C:\\\\new#fast\npassword=\"a#b\"\n"

- name: a MySQL option without its section
  key: my.cnf
  text: "[mysqld]\nport=3306\n"
  entry: "set: {max_connections: 10}"
  message: |-
    inlay.yaml:4: ConfigMap app: data.[my.cnf].max_connections
      MySQL refuses an option above the first section
      name its section too, such as mysqld

- name: a MySQL key that stands once takes more values
  key: my.cnf
  text: "[mysqld]\nplugin-load-add=a.so\nport=3306\n"
  entry: |
    mergeKeys: {mysqld.plugin-load-add: .}
    patch: 'mysqld: {plugin-load-add: [a.so, b.so]}'
  want: "[mysqld]\nplugin-load-add=a.so\nplugin-load-add=b.so\nport=3306\n"

- name: one value of a repeated INI key by its index
  key: php.ini
  text: "[PHP]\nextension=curl\nmemory_limit=1G\nextension=gd ; images\n"
  entry: "set: {PHP.extension.1: intl}"
  want: "[PHP]\nextension=curl\nmemory_limit=1G\nextension=intl ; images\n"

- name: every copy of an INI key is removed
  key: php.ini
  text: "[PHP]\nextension=curl\nmemory_limit=1G\nextension=gd\n"
  entry: "patch: 'PHP: {extension: null}'"
  want: "[PHP]\nmemory_limit=1G\n"

- name: one value over a repeated INI key
  key: php.ini
  text: "[PHP]\nextension=curl\nextension=gd\n"
  entry: "set: {PHP.extension: intl}"
  message: |-
    inlay.yaml:4: ConfigMap app: data.[php.ini].PHP.extension
      the name stands 2 times, and one value would replace them all
      line 2: "curl"
      line 3: "gd"
      select one by its index or with a filter, or give a list to replace them all

- name: one value over a repeated INI key in a patch
  key: php.ini
  text: "[PHP]\nextension=curl\nextension=gd\n"
  entry: "patch: 'PHP: {extension: intl}'"
  message: |-
    inlay.yaml:4: ConfigMap app: data.[php.ini].PHP.extension
      the name stands 2 times, and one value would replace them all
      line 2: "curl"
      line 3: "gd"
      select one by its index or with a filter, or give a list to replace them all

- name: indented INI lines are one value
  key: app.ini
  text: "[a]\nhosts =\n  one\n  two\nold = x\n  y\n"
  entry: |
    patch: 'a: {hosts: "\none\nthree", old: null, z: 1}'
  want: "[a]\nhosts =\n  one\n  three\nz = 1\n"

- name: Fluent Bit's lines are not INI
  key: main.conf
  text: "[SERVICE]\n    Flush  5\n"
  entry: |
    format: ini
    set: {SERVICE.Flush: 1}
  message: |-
    inlay.yaml:4: ConfigMap app: data.[main.conf].SERVICE.Flush
      line 2 starts with this key, but not in INI's syntax
      the text there reads: Flush  5
      give format: fluentbit, or use type: diff

- name: a TOML float over an equal integer
  key: a.toml
  text: "ratio = 1\nsteps = [1, 2]\nlimit = 2.0\nsame = 1.50\n"
  entry: "patch: '{ratio: 1.0, steps: [1, 2.0], limit: 2, same: 1.5}'"
  want: "ratio = 1.0\nsteps = [1, 2.0]\nlimit = 2\nsame = 1.50\n"
- name: a unit is known by its suffix, and its values get no quotes
  key: agent.timer
  text: "[Timer]\nOnCalendar=daily\n"
  entry: |
    set: {Timer.OnCalendar: '"a" ; b # c', Timer.Unit: ""}
  want: "[Timer]\nOnCalendar=\"a\" ; b # c\nUnit=\n"
- name: or by its sections
  key: override.conf
  text: "# drop-in\n[Service]\nEnvironment=\"A=1\"\n"
  entry: |
    mergeKeys: {Service.Environment: .}
    patch: |
      Service: {Environment: ['"A=1"', '"B=2 3"']}
  want: "# drop-in\n[Service]\nEnvironment=\"A=1\"\nEnvironment=\"B=2 3\"\n"
- name: also if it gets them only now
  key: override.conf
  text: ""
  entry: |
    format: ini
    options: {create: true}
    set: {Service.ExecStart: /bin/a ; /bin/b}
  want: "[Service]\nExecStart=/bin/a ; /bin/b\n"
- name: YAML that holds a unit is YAML
  key: config
  text: "unit: |\n  [Service]\n  Nice=1\n"
  entry: "set: {unit.Service.Nice: 2}"
  want: "unit: |\n  [Service]\n  Nice=2\n"
- name: MySQL takes the last spelling of an option
  key: my.cnf
  text: "[mysqld]\nmax_connections=1\nmax-connections=2\n"
  entry: "set: {mysqld.max_connections: 3}"
  message: |
    inlay.yaml:4: ConfigMap app: data.[my.cnf].mysqld.max_connections
      line 3 sets this again as max-connections, and MySQL takes the last one
      set that key, or remove it
- name: configparser would keep quotes
  key: airflow.cfg
  text: "[a]\nk = 1\n"
  entry: |
    format: ini
    set: {a.k: "x ; y"}
  message: |
    inlay.yaml:4: ConfigMap app: data.[airflow.cfg].a.k
      the value needs quotes in INI, and Python's configparser would keep them as text
      write the line with type: diff
- name: a new item between commas copies the separator
  key: allow
  text: "10.0.0.0/8, 192.0.2.0/24"
  entry: |
    format: commas
    mergeKeys: {.: .}
    patch: "[192.0.2.0/24, 198.51.100.0/24]"
  want: "10.0.0.0/8, 192.0.2.0/24, 198.51.100.0/24"
  settles: true
- name: a unit's suffix alone makes no unit
  key: auth.service
  text: "port: 1\n"
  entry: "set: {port: 2}"
  want: "port: 2\n"
- name: a key that comes back after several removals is a new one
  input: "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata:\n  a.env: |\n    A=$X\n    B=2\n    C=3\n"
  patches: |
    - {target: {name: a}, into: "data.[a.env]", patch: "A: null"}
    - {target: {name: a}, into: "data.[a.env]", patch: "[{op: remove, path: /B}]"}
    - {target: {name: a}, into: "data.[a.env]", set: {A: $X}}
  changes: [["    A=$X\n    B=2\n    C=3\n", "    C=3\n    A='$X'\n"]]
