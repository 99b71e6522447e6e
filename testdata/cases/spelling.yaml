# Where quotes are part of a value, and placeholders in embedded YAML.
- name: a bare word replaces a quoted one without its quotes
  text: "mode: \"on\"\nname: \"a\"\n"
  entry: "patch: 'mode: off'"
  want: "mode: off\nname: \"a\"\n"
- name: taking the quotes off a word is a change
  text: "open: 'no'\n"
  entry: "patch: 'open: no'"
  want: "open: no\n"
- name: new bare words among quoted neighbours
  text: "l: [\"a\"]\n"
  entry: "patch: 'l: [a, b, yes, 22:22, 2020-01-02, 0644]'"
  want: "l: [\"a\", \"b\", yes, 22:22, 2020-01-02, 0644]\n"
- name: quotes around a date are a change
  text: "since: 2020-01-02 # start\n"
  entry: |
    patch: 'since: "2020-01-02"'
  want: "since: \"2020-01-02\" # start\n"
- name: quotes around an ordinary word are no change
  text: "a: word\nb: 'word'\n"
  entry: |
    patch: '{a: "word", b: word}'
  want: "a: word\nb: 'word'\n"
- name: a quoted word from an operation is a change
  text: "l:\n- no\n"
  entry: |
    patch: '[{"op": "replace", "path": "/l/0", "value": "no"}]'
  want: "l:\n- \"no\"\n"
- name: a quoted word in a merge patch is a change
  text: "a:\n  l: [no]\n  k: on\n"
  entry: |
    type: merge
    patch: 'a: {l: ["no"], k: "on"}'
  want: "a:\n  l: [\"no\"]\n  k: \"on\"\n"
- name: a moved bare word stays bare
  text: "a: no\nm: {\"k\": \"v\"}\n"
  entry: "patch: '[{op: move, from: /a, path: /m/b}]'"
  want: "m: {\"k\": \"v\", \"b\": no}\n"
- name: a bare key stays bare where keys need not be strings
  text: "\"name\": a\n"
  entry: "patch: '{on: push, 404: gone}'"
  want: "\"name\": a\non: push\n404: gone\n"
- name: a bare word is a string in JSON
  key: a.json
  text: "{\"a\": \"no\", \"b\": 1}\n"
  entry: "patch: '{a: no, b: on}'"
  want: "{\"a\": \"no\", \"b\": \"on\"}\n"
- name: quoting a word of a custom resource is a change
  input: "apiVersion: a.example/v1\nkind: Shop\nmetadata: {name: a}\nspec:\n  country: no\n"
  patches: |
    - target: {kind: Shop}
      patch: 'spec: {country: "no"}'
  changes: [["country: no", "country: \"no\""]]
- name: a repeated key is removed from JSON
  key: a.json
  text: "{\"a\": 1, \"b\": 2, \"a\": 3}\n"
  entry: "patch: 'a: null'"
  want: "{\"b\": 2}\n"
- name: a repeated key is removed from a flow mapping
  text: "m: {a: 1, a: 2, b: 3}\n"
  entry: "patch: '[{op: remove, path: /m/a}]'"
  want: "m: {b: 3}\n"
- name: a repeated key takes the comments of each copy
  text: "k: 0\n# first\na: 1\nb: 2\n# second\na: 3\n"
  entry: "patch: 'a: null'"
  want: "k: 0\nb: 2\n"
- name: a placeholder is replaced whole
  text: "url: {{ .host }}:{{ .port | default \"80 # http\" }} # where\n"
  entry: "set: {url: 'a:1'}"
  want: "url: a:1 # where\n"
- name: a placeholder as a key is reached by its text
  text: "{{ .name }}:\n  tries: 1\n"
  entry: "set: {'.[{{ .name }}].tries': 2}"
  want: "{{ .name }}:\n  tries: 2\n"
- name: placeholders in a flow list
  text: "peers: [{{ .a }}, {{ .b }}:80]\n"
  entry: "patch: '[{op: remove, path: /peers/0}]'"
  want: "peers: [{{ .b }}:80]\n"
- name: a new placeholder is quoted where the old value was none
  text: "summary: down\n"
  entry: "set: {summary: '{{ $labels.job }} is down'}"
  want: "summary: \"{{ $labels.job }} is down\"\n"
- name: a template's action needs a patch of the text
  text: "a: 1\n{{- if .tls }}\nb: 1\n{{- end }}\n"
  entry: "set: {a: 2}"
  message: |
    inlay.yaml:4: ConfigMap app: data.[app.yaml]
      not valid YAML at line 2: the line is only a template's action
      the line reads: {{- if .tls }}
      edit a template as text, with type: diff or with replace
