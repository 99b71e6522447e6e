# What another program fills in before it parses the file.
- name: the patch decides the quotes of a variable in YAML
  text: "a: none\nb: 'x'\nc: ${C}\nd: \"${D}\"\ne: ${E}\n"
  entry: |
    set: |
      a: "${A}"
      b: ${B}
      c: "${C}"
      d: ${D}
      e: ${E}
      f: "${F}"
      g: ${G}
      h: "${H}/path"
  want: "a: \"${A}\"\nb: ${B}\nc: \"${C}\"\nd: ${D}\ne: ${E}\nf: \"${F}\"\ng: ${G}\nh: ${H}/path\n"
  settles: true
- name: a bare variable cannot stand between brackets
  text: "ports: [80]\n"
  entry: |
    set: |
      ports.0: ${PORT}
  message: |
    inlay.yaml:4: ConfigMap app: data.[app.yaml].ports.0
      ${PORT} cannot stand without quotes between YAML's brackets or braces
      if it is to be a string, put quotes around it in the patch
- name: so a new list with one is a block
  text: "a: [1]\nb: []\n"
  entry: |
    set: |
      b:
      - ${PORT}
  want: "a: [1]\nb:\n- ${PORT}\n"
- name: an action gets the quotes that it does not hold
  text: "a: x\nb: \"x\"\nc: 'x'\nd: \"x\"\ne: [x]\n"
  entry: |
    set: |
      a: '{{ index . "a" }}'
      b: it's {{ printf "%s\n" .b }}
      c: "{{ x['c'] }}"
      d: |-
        {{ replace "'" "" .d }}
      e.0: '{{ f "e" }}'
  want: |
    a: '{{ index . "a" }}'
    b: 'it''s {{ printf "%s\n" .b }}'
    c: "{{ x['c'] }}"
    d: |-
      {{ replace "'" "" .d }}
    e: ['{{ f "e" }}']
- name: an action that has escapes keeps them, and a new one gets none
  text: |
    a: "{{ f \"a\" }}"
    b: "{{ f \"b\" }}"
  entry: |
    set: {a: '{{ f "a" }}!', b: '{{ f "new" }}'}
  want: |
    a: "{{ f \"a\" }}!"
    b: '{{ f "new" }}'
- name: quoted lines become a block for an action with quotes
  text: |
    a: "x\ny"
  entry: |
    set: {a: "x\n{{ f \"a\" }}"}
  want: |
    a: |-
      x
      {{ f "a" }}
- name: an action with both kinds of quotes cannot stand between brackets
  text: "a: [x]\n"
  entry: |
    set: {a.0: "{{ f \"it's\" }}"}
  message: |
    inlay.yaml:4: ConfigMap app: data.[app.yaml].a.0
      a {{ … }} that holds quotes needs escapes here, and those break it if the file runs as a template before it is parsed
      in a Go template, write `backquotes` for the double quotes; or spell the line yourself, with type: diff
- name: in JSON a placeholder stays bare in the place of a bare one
  key: a.json
  text: |
    {"a": ${A}, "b": ${B}, "c": "x", "d": {{ .d }}}
  entry: |
    patch: |
      a: ${NEW_A}
      b: "${NEW_B}"
      c: ${NEW_C}
      d: "{{ .new }}"
  want: |
    {"a": ${NEW_A}, "b": "${NEW_B}", "c": "${NEW_C}", "d": {{ .new }}}
- name: a JSON string takes an action that holds quotes
  key: a.json
  text: |
    {"host": "a", "user": "\u00e9{{ join "," .user }}", "old": "{{ printf "%s\n" .x }}", "kept": "{{ f "" }}"}
  entry: |
    expect: {user: 'é{{ join "," .user }}'}
    set: {host: '"{{ index . "host" }}"', old: '{{ printf "%d\n" .x }}!', new: '{{ f "n" }}'}
  want: |
    {"host": "\"{{ index . "host" }}\"", "user": "\u00e9{{ join "," .user }}", "old": "{{ printf "%d\n" .x }}!", "kept": "{{ f "" }}", "new": "{{ f "n" }}"}
- name: a file in a YAML string is read after the YAML around it
  text: |
    b.yaml: "c: x\n"
  entry: |
    set: {".[b.yaml].c": '{{ f "c" }}'}
  want: |
    b.yaml: "c: '{{ f \"c\" }}'\n"
- name: valid JSON stays valid
  key: a.json
  text: |
    {"open": "a {{ b", "close": "}}", "legend": "{{ pod }}"}
  entry: |
    set: {legend: '{{ f "pod" }}', close: x}
  want: |
    {"open": "a {{ b", "close": "x", "legend": "{{ f \"pod\" }}"}
- name: placeholders in TOML
  key: a.toml
  text: |
    host = "a" # {{ "
    password = {{ .password | quote }}
    port = ${PORT}
    size = 1
    peers = [{{ .a }}:80, { name = {{ .b }} }]
    user = "{{ index . "user" }}"
    [db.{{ .name }}]
    {{ .key }} = 1
  entry: |
    expect: {peers.0: "{{ .a }}:80", user: '{{ index . "user" }}'}
    set: |
      host: '{{ index . "host" }}'
      password: "{{ .secret | quote }}"
      port: ${ADMIN_PORT}
      size: ${SIZE}
      peers.1.name: b
      user: '{{ f "''" }}'
      'db."{{ .name }}"."{{ .key }}"': 2
      new: ${NEW}
  want: |
    host = '{{ index . "host" }}' # {{ "
    password = {{ .secret | quote }}
    port = ${ADMIN_PORT}
    size = ${SIZE}
    peers = [{{ .a }}:80, { name = "b" }]
    user = '''{{ f "'" }}'''
    new = "${NEW}"
    [db.{{ .name }}]
    {{ .key }} = 2
- name: a placeholder that is moved in TOML stays bare
  key: a.toml
  text: "a = ${A}\nl = [1]\n"
  entry: |
    patch: "[{op: move, from: /a, path: /l/0}]"
  want: "l = [${A}, 1]\n"
- name: a line of TOML that is only an action
  key: a.toml
  text: "a = 1\n{{ if .b }}\nb = 2\n{{ end }}\n"
  entry: "set: {a: 2}"
  message: |
    inlay.yaml:4: ConfigMap app: data.[a.toml]
      not valid TOML at line 2: the line is only a template's action
      the text there reads: {{ if .b }}
      edit a template as text, with type: diff or with replace
- name: an HCL string keeps the references that its old value had
  key: server.hcl
  text: |
    db {
      url  = "password=${DBPW} host=old"
      list = ["${lookup(m, "k")}"]
    }
  entry: |
    set:
      db.url: 'a="$${DBPW}" b=${OTHER}'
      db.list: ['${lookup(m, "k")}/x']
  want: |
    db {
      url  = "a=\"\u0024${DBPW}\" b=\u0024{OTHER}"
      list = ["${lookup(m, "k")}/x"]
    }
  settles: true
- name: so does an HCL list, wherever it has them now
  key: a.hcl
  text: |
    a = ["${A}", "b"]
  entry: |
    set: {a: [c, "x${A}", "${B}"]}
  want: |
    a = ["c", "x${A}", "\u0024{B}"]
- name: replace changes an HCL string around its references
  key: a.hcl
  below: url
  text: |
    url = "password=${DBPW} host=old"
  entry: |
    replace: {regex: 'old$', with: '"new"'}
  want: |
    url = "password=${DBPW} host=\"new\""
- name: other text is escaped for HCL 1 and 2 alike
  key: config.hcl
  text: "a = \"old\"\nb = <<E\nold\nE\nc = <<E\n$${old}\nE\n"
  entry: |
    set: {a: 'a%{b${c', b: "${b}\n", c: "${c}\n"}
  want: "a = \"a\\u0025{b\\u0024{c\"\nb = \"\\u0024{b}\\n\"\nc = <<E\n$${c}\nE\n"
- name: replace within a bare placeholder keeps it one in JSON
  key: a.json
  below: "**"
  text: |
    {"a": ${OLD}, "b": "${OLD}", "c": __OLD__}
  entry: &rename "replace: {text: OLD, with: NEW}"
  want: |
    {"a": ${NEW}, "b": "${NEW}", "c": __NEW__}
- name: and in YAML
  below: "**"
  text: "a: ${OLD}\nb: '${OLD}'\nc: {{ .OLD }}\n"
  entry: *rename
  want: "a: ${NEW}\nb: '${NEW}'\nc: {{ .NEW }}\n"
- name: and in TOML
  key: a.toml
  below: "**"
  text: "a = ${OLD}\nb = \"${OLD}\"\nc = {{ .OLD }}\nd = 1${OLD}\n"
  entry: *rename
  want: "a = ${NEW}\nb = \"${NEW}\"\nc = {{ .NEW }}\nd = 1${NEW}\n"
- name: and in an env file
  key: a.env
  below: "*"
  text: "A=${OLD}/OLD\nB=\"$OLD $KEPT\"\nC='${OLD}'\n"
  entry: *rename
  want: "A=${NEW}/NEW\nB=\"$NEW $KEPT\"\nC='${NEW}'\n"
- name: a dollar that a replacement brings beside a reference is text
  key: a.env
  below: A
  text: "A=${HOST}/old\n"
  entry: "replace: {text: old, with: $ecret}"
  want: "A=\"${HOST}/\\$ecret\"\n"
- name: it is unclear which of two new dollars is the old reference
  key: a.env
  below: A
  text: "A=${OLD}\n"
  entry: "replace: {text: 'OLD}', with: 'A}$B'}"
  message: |
    inlay.yaml:4: ConfigMap app: data.[a.env].A
      the edit changes a reference, and it is unclear which $ in the new value starts one
      end into at the file to change its source, or use type: diff
- name: a command and a nested reference in an env file stay what they are
  key: a.env
  below: "*"
  text: "A=$(cat /OLD)\nB=\"${B:-${OLD}} `id OLD`\"\n"
  entry: *rename
  want: "A=$(cat /NEW)\nB=\"${B:-${NEW}} `id NEW`\"\n"
- name: a shell's own quotes are not quoted again
  key: a.env
  below: A
  text: "A=\"a b\"/OLD\n"
  entry: *rename
  message: |
    inlay.yaml:4: ConfigMap app: data.[a.env].A
      the value has a shell's quotes or escapes, and after the edit it would need quotes around them
      end into at the file to change its source, or use type: diff
