# Only the patched bytes change.
- name: a trailing space and a padded comment
  text: "a: 1 \nb:   2    # two\n\n\nc: 3"
  entry: "set: {b: 20}"
  want: "a: 1 \nb:   20    # two\n\n\nc: 3"
- name: wide characters before the edit
  text: "# déjà 🚀\nm: {名前: 🚀, n: 1} # ship\n"
  entry: "set: {m.n: 2}"
  want: "# déjà 🚀\nm: {名前: 🚀, n: 2} # ship\n"
- name: Windows line ends and a byte order mark
  text: "\uFEFF---\r\na: 1\r\nb: 2\r\n"
  entry: "set: {a: 3, c: 4}"
  want: "\uFEFF---\r\na: 3\r\nb: 2\r\nc: 4\r\n"
- name: no last newline
  text: "a: 1"
  entry: "set: {b: 2}"
  want: "a: 1\nb: 2"
- name: JSON spellings
  key: app.json
  text: '{"z":12345678901234567890123,"f":1.10,"e":"\u00e9\/\ud83d\ude80","a":1}'
  entry: "set: 'a: 9007199254740993'"
  want: '{"z":12345678901234567890123,"f":1.10,"e":"\u00e9\/\ud83d\ude80","a":9007199254740993}'
- name: JSON with tabs
  key: app.json
  text: "{\n\t\"a\": [\n\t\t1\n\t]\n}\n"
  entry: "patch: '[{op: add, path: /a/-, value: 2}]'"
  want: "{\n\t\"a\": [\n\t\t1,\n\t\t2\n\t]\n}\n"
- name: JSON with comments and a trailing comma
  key: app.json
  text: "{\n  // why\n  \"a\": 1, /* one */\n  \"b\": 2,\n}\n"
  entry: "set: {a: 5, c: 3}"
  want: "{\n  // why\n  \"a\": 5, /* one */\n  \"b\": 2,\n  \"c\": 3,\n}\n"
- name: the last key of a JSON object
  key: app.json
  text: "{\n  \"a\": 1,\n  \"b\": 2\n}\n"
  entry: "patch: 'b: null'"
  want: "{\n  \"a\": 1\n}\n"
- name: an equal value changes nothing
  text: "a: 'x'\nn: 0x10\nl: [ 1,2 ]\n"
  entry: "patch: '{a: x, n: 16, l: [1, 2]}'"
  want: "a: 'x'\nn: 0x10\nl: [ 1,2 ]\n"
- name: quotes stay, and come where needed
  text: "s: 'a'\nd: \"a\"\np: a\nq: a\nr: a\nv: 1\n"
  entry: |
    patch: |
      s: it's
      d: b
      p: "no"
      q: "12:30"
      r: "b: c"
      v: 1.10
  want: "s: 'it''s'\nd: \"b\"\np: \"no\"\nq: \"12:30\"\nr: \"b: c\"\nv: 1.10\n"
- name: a comma inside a flow list
  text: "l: [a, b]\n"
  entry: "set: {l.0: 'x, y'}"
  data: "l: ['x, y', b]"
- name: a long value is not folded
  text: "a: x\n"
  entry: "set: {a: one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen}"
  want: "a: one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen\n"
- name: new content takes the document's indentation
  text: "a:\n    l:\n        - x\n"
  entry: |
    patch: |
      b:
        $patch: add
        # why
        l:
        - z
  want: "a:\n    l:\n        - x\nb:\n    # why\n    l:\n        - z\n"
- name: new content takes the neighbours' quotes
  text: "\"receivers\":\n- \"name\": \"Default\"\n"
  entry: "patch: '[{op: add, path: /receivers/-, value: {name: hook}}]'"
  want: "\"receivers\":\n- \"name\": \"Default\"\n- \"name\": \"hook\"\n"
- name: a restated list keeps its comments
  text: "l:\n- a  # first\n# second\n- b\n- c  # third\n"
  entry: "patch: 'l: [a, b, c, d]'"
  want: "l:\n- a  # first\n# second\n- b\n- c  # third\n- d\n"
- name: a removed key takes its comment
  text: "# the file\na: 1\n# about b\nb:\n  c: 2  # two\n# about d\nd: 3\n"
  entry: "patch: '{a: null, b: null}'"
  want: "# the file\n# about d\nd: 3\n"
- name: the key on the dash's line
  text: "l:\n- a: 1\n  b: 2\n"
  entry: "patch: '[{op: remove, path: /l/0/a}]'"
  want: "l:\n- b: 2\n"
- name: an only child
  text: "m:\n  a: 1\nl:\n- x\nz: 1\n"
  entry: "patch: '[{op: remove, path: /m/a}, {op: remove, path: /l/0}]'"
  want: "m: {}\nl: []\nz: 1\n"
- name: a key after a kept block scalar
  text: "a: |+\n  x\n\n"
  entry: "set: {b: 1}"
  data: "{a: \"x\\n\\n\", b: 1}"
- name: only comments so far
  text: "# nothing yet\n"
  entry: "patch: 'a: 1'"
  want: "# nothing yet\na: 1\n"
- name: an edit through an alias
  text: "a: &x {p: 1, q: 1}\nb: *x\nc: *x\n"
  entry: "set: {b.p: 2}"
  want: "a: &x {p: 1, q: 1}\nb: {p: 2, q: 1}\nc: *x\n"
- name: an edit through a merge key
  text: "base: &b\n  p: 1\n  q: 1\nuse:\n  <<: *b\n"
  entry: "set: {use.p: 2}"
  want: "base: &b\n  p: 1\n  q: 1\nuse:\n  <<: *b\n  p: 2\n"
- name: an edit at an anchor
  text: "a: &h old\nb: *h\n"
  entry: "set: {a: new}"
  data: "{a: new, b: old}"
- name: a removed anchor
  text: "a: &h {p: 1}\nb: *h\nc: {<<: *h, q: 2}\n"
  entry: "patch: 'a: null'"
  data: "{b: {p: 1}, c: {p: 1, q: 2}}"
- name: tags and odd keys
  text: "pw: !secret db\non: push\n80: http\n"
  entry: "set: {'on': pull, '80': web}"
  want: "pw: !secret db\non: pull\n80: web\n"
- name: a block changes in the patched line only
  input: "# head\napiVersion: v1\nkind: ConfigMap\nmetadata:   {name: app}\n\ndata:\n    app.yaml: |+   # kept\n        a: 1 \n          \n        b: 🚀\n\n---\n# only a comment\n---\nnot: a resource\n"
  patches: |
    - target: {kind: ConfigMap}
      set:
        data.[app.yaml].a: 2
  changes: [["a: 1", "a: 2"]]
- name: a JSON manifest
  input: '{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "a"}, "data": {"c.json": "{\"u\":\"a\/b\",\"n\":1}"}}'
  patches: |
    - target: {kind: ConfigMap}
      set:
        data.[c.json].n: 2
  changes: [[':1}', ':2}']]
- name: List items that share an anchor
  input: "apiVersion: v1\nkind: List\nitems:\n- apiVersion: v1\n  kind: ConfigMap\n  metadata: {name: a, labels: &l {t: u}}\n- apiVersion: v1\n  kind: ConfigMap\n  metadata: {name: b, labels: *l}\n"
  patches: |
    - target: {name: b}
      set: {metadata.labels.t: v}
  changes: [["*l", "{t: v}"]]
- name: Calico's bare placeholder
  manifest: calico--calico-vxlan.yaml
  patches: |
    - target: {kind: ConfigMap, name: calico-config}
      into: data.cni_network_config.plugins.[type=calico]
      set: {log_level: debug}
  changes: [['"log_level": "info"', '"log_level": "debug"']]
- name: JSON in a folded, single-quoted annotation
  manifest: kubeflow--alb-ingress.yaml
  patches: |
    - target: {kind: Ingress}
      into: metadata.annotations.[alb.ingress.kubernetes.io/auth-idp-cognito]
      set: {UserPoolDomain: corp}
  changes: [['"UserPoolDomain":""', '"UserPoolDomain":"corp"']]
