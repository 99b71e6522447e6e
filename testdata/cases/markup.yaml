# XML.
- name: a new element is laid out like the last of its name
  key: core-site.xml
  text: &hadoop |
    <?xml version="1.0"?>
    <configuration>
        <!-- The bucket. -->
        <property>
            <name>fs</name>
            <value>s3</value>
        </property> <!-- ours -->

        <property>
            <name>tmp</name>
            <value>/tmp</value>
        </property>
    </configuration>
  entry: |
    mergeKeys: {configuration.property: name}
    patch: 'configuration: {property: [{$patch: add, name: retries, value: 3}]}'
  want: |
    <?xml version="1.0"?>
    <configuration>
        <!-- The bucket. -->
        <property>
            <name>fs</name>
            <value>s3</value>
        </property> <!-- ours -->

        <property>
            <name>tmp</name>
            <value>/tmp</value>
        </property>

        <property>
            <name>retries</name>
            <value>3</value>
        </property>
    </configuration>
- name: an element goes with its comments
  key: core-site.xml
  text: *hadoop
  below: configuration.property.[name=fs]
  entry: "patch: '$patch: delete'"
  want: |
    <?xml version="1.0"?>
    <configuration>

        <property>
            <name>tmp</name>
            <value>/tmp</value>
        </property>
    </configuration>
- name: a moved element takes its comments and its spelling along
  key: a.xml
  text: "<a>\n  <!-- one -->\n  <b x='&#49;'/> <!-- first -->\n  <c>\n    <d/>\n  </c>\n</a>\n"
  entry: "patch: '[{op: move, from: /a/b, path: /a/c/e}]'"
  want: "<a>\n  <c>\n    <d/>\n    <!-- one -->\n    <e x='&#49;'/> <!-- first -->\n  </c>\n</a>\n"
- name: one value over several elements
  key: core-site.xml
  text: *hadoop
  entry: "set: {configuration.property: none}"
  message: |-
    inlay.yaml:4: ConfigMap app: data.[core-site.xml].configuration.property
      the name stands 2 times, and one value would replace them all
      line 4: a mapping with name=fs
      line 9: a mapping with name=tmp
      select one by its index or with a filter, or give a list to replace them all
- name: elements that stand on one line get a neighbour on one line
  key: a.xml
  text: "<a>\n\t<p><n>1</n><v/></p>\n</a>\n"
  entry: "set: {a.p: [{n: 1, v: ''}, {n: 2, v: ''}]}"
  want: "<a>\n\t<p><n>1</n><v/></p>\n\t<p><n>2</n><v/></p>\n</a>\n"
- name: attributes on several lines
  key: server.xml
  text: "<Service>\n  <Connector port=\"80\"\n             old=\"1\"\n             timeout=\"20\" />\n</Service>\n"
  entry: |
    mergeKeys: {Service.Connector: "@port"}
    patch: |
      Service:
        Connector:
        - {"@port": "80", "@old": null, "@threads": 5}
        - {$patch: add, "@port": "443", "@secure": true}
  want: |
    <Service>
      <Connector port="80"
                 timeout="20"
                 threads="5" />
      <Connector port="443"
                 secure="true" />
    </Service>
- name: attributes in columns
  key: logback.xml
  text: "<c>\n  <logger name=\"a\"      level=\"INFO\"/>\n  <logger name=\"longer\" level=\"INFO\"/>\n</c>\n"
  entry: |
    patch: '[{op: add, path: /c/logger/-, value: {"@name": db, "@level": WARN}}]'
  want: "<c>\n  <logger name=\"a\"      level=\"INFO\"/>\n  <logger name=\"longer\" level=\"INFO\"/>\n  <logger name=\"db\"     level=\"WARN\"/>\n</c>\n"
- name: text gains an attribute, and attributes gain text
  key: a.xml
  text: &ports "<a>\n  <port>9000</port>\n  <host from_env='H' />\n  <users/>\n</a>\n"
  entry: |
    set: {a.port.@replace: 1, a.host.#text: db}
  want: "<a>\n  <port replace='1'>9000</port>\n  <host from_env='H'>db</host>\n  <users/>\n</a>\n"
- name: a patch's attribute keeps the text
  key: a.xml
  text: *ports
  entry: |
    patch: 'a: {port: {"@replace": 1}}'
  want: "<a>\n  <port replace='1'>9000</port>\n  <host from_env='H' />\n  <users/>\n</a>\n"
- name: an empty element gains children
  key: a.xml
  text: *ports
  entry: "set: {a.users.bob: admin}"
  want: |
    <a>
      <port>9000</port>
      <host from_env='H' />
      <users>
        <bob>admin</bob>
      </users>
    </a>
- name: a value replaces the whole element
  key: a.xml
  text: *ports
  entry: "set: {a.host: db}"
  want: "<a>\n  <port>9000</port>\n  <host>db</host>\n  <users/>\n</a>\n"
- name: text gains no elements
  key: a.xml
  text: *ports
  entry: "patch: 'a: {port: {tcp: 1}}'"
  message: |-
    inlay.yaml:4: ConfigMap app: data.[a.xml].a.port
      an XML element cannot get both text and elements
      remove the one to add the other, or use type: diff
- name: CDATA and comments stay around new text
  key: a.xml
  text: "<a><q><![CDATA[a < b]]></q><n>1<!-- ms --></n></a>"
  entry: "set: {a.q: 'x[y[0]]>1', a.n: 2}"
  want: "<a><q><![CDATA[x[y[0]]]]><![CDATA[>1]]></q><n>2<!-- ms --></n></a>"
- name: text in the place of elements keeps the comments that they do not own
  key: a.xml
  text: "<a>\n  <!-- loose -->\n\n  <!-- of b -->\n  <b/>\n</a>\n"
  entry: "set: {a: x}"
  want: "<a><!-- loose -->x</a>\n"
- name: JSON within an element
  key: a.xml
  text: "<a><json>{\"url\": \"a?b&#38;c\", \"n\": 1}</json></a>"
  entry: "set: {a.json.n: 2}"
  want: "<a><json>{\"url\": \"a?b&#38;c\", \"n\": 2}</json></a>"
- name: another encoding gets references
  key: a.xml
  text: "<?xml version=\"1.0\" encoding=\"ISO-8859-1\"?>\n<a>x</a>\n"
  entry: "set: {a: 5 €}"
  want: "<?xml version=\"1.0\" encoding=\"ISO-8859-1\"?>\n<a>5 &#8364;</a>\n"
- name: mixed text does not stop an edit beside it
  key: a.xml
  text: &mixed "<!DOCTYPE a SYSTEM 'a.dtd'>\n<a>\n  &more;\n  <b>1</b>\n  <c/>\n</a>\n"
  entry: "patch: 'a: {b: 2, c: null, d: 3}'"
  want: "<!DOCTYPE a SYSTEM 'a.dtd'>\n<a>\n  &more;\n  <b>2</b>\n  <d>3</d>\n</a>\n"
- name: mixed text cannot be edited
  key: a.xml
  text: *mixed
  entry: "set: {a.#text: x}"
  message: |-
    inlay.yaml:4: ConfigMap app: data.[a.xml].a
      text that is mixed with elements cannot be edited
      use type: diff or replace
- name: a name cannot break out of its tag
  key: a.xml
  text: *ports
  entry: |
    patch: 'a: {"b x=''1''": 1}'
  message: |-
    inlay.yaml:4: ConfigMap app: data.[a.xml].a."b x='1'"
      the key is not a name that XML allows
      a name starts with a letter or _, and goes on with letters, digits and _ - . or one :
- name: a second root element
  key: a.xml
  text: *ports
  entry: "set: {port: 1}"
  message: |-
    inlay.yaml:4: ConfigMap app: data.[a.xml]
      an XML document has one root element, and this would have 2
      a selector starts with the root element's name
- name: XML has no null
  key: a.xml
  text: *ports
  entry: "patch: '[{op: replace, path: /a/port, value: null}]'"
  message: |-
    inlay.yaml:4: ConfigMap app: data.[a.xml].a.port
      an XML element cannot be null
      write "" for an empty one, or remove it

# HCL.
- name: a new attribute joins the column, and a new block the file's habits
  key: config.hcl
  text: &vault |
    ui = true

    # Plain HTTP.
    listener "tcp" {
        address     = "[::]:8200"
        tls_disable = 1
    }

    storage "inmem" {}
  entry: |
    patch: |
      listener: {mode: 0644}
      seal: {$patch: add, "@": awskms, region: eu, kms_key_id: abc, retries: [1, 2]}
  want: |
    ui = true

    # Plain HTTP.
    listener "tcp" {
        address     = "[::]:8200"
        tls_disable = 1
        mode        = 420
    }

    storage "inmem" {}

    seal "awskms" {
        region     = "eu"
        kms_key_id = "abc"
        retries    = [1, 2]
    }
- name: a second block goes after the last of its name
  key: config.hcl
  text: *vault
  entry: |
    mergeKeys: {listener: "@"}
    patch: 'listener: [{$patch: add, "@": unix, address: /run/v}]'
  want: |
    ui = true

    # Plain HTTP.
    listener "tcp" {
        address     = "[::]:8200"
        tls_disable = 1
    }

    listener "unix" {
        address = "/run/v"
    }

    storage "inmem" {}
- name: an empty block gets labels and an attribute
  key: config.hcl
  text: *vault
  entry: "set: {storage.@: raft a, storage.path: /data}"
  want: |
    ui = true

    # Plain HTTP.
    listener "tcp" {
        address     = "[::]:8200"
        tls_disable = 1
    }

    storage "raft" "a" {
        path = "/data"
    }
- name: a block goes with its comment
  key: config.hcl
  text: *vault
  entry: "type: merge\npatch: 'listener: []'"
  want: "ui = true\n\n\nstorage \"inmem\" {}\n"
- name: a block on one line is opened for a second attribute
  key: a.hcl
  text: "a { b = 1 } # c\n"
  entry: "set: {a.d: 2}"
  want: "a {\n  b = 1\n  d = 2\n} # c\n"
- name: a new list of mappings is blocks only with labels
  key: a.hcl
  text: "a = 1\n"
  entry: |
    patch: '{objects: [{x: 1, y.z: 2}], rule: [{"@": "", x: 1}, {x: 2}]}'
  want: "a = 1\nobjects = [\n  {\n    x = 1\n    \"y.z\" = 2\n  },\n]\nrule {\n  x = 1\n}\nrule {\n  x = 2\n}\n"
- name: a new mapping is an object where its name is one elsewhere
  key: a.hcl
  text: "a {\n  labels = { x = 1 }\n}\nb {\n}\n"
  entry: "patch: 'b: {labels: {$patch: add, y: 2}}'"
  want: "a {\n  labels = { x = 1 }\n}\nb {\n  labels = {\n    y = 2\n  }\n}\n"
- name: objects keep their commas or their lack of them
  key: a.hcl
  text: "a = {\n  x = 1 # c\n}\nb = { \"x\": 1 }\nc = [\n  1, // one\n  2\n]\n"
  entry: "patch: '{a: {y: 2}, b: {y: {$patch: add, z: 3}}, c: [{$patch: replace}, 2, 3]}'"
  want: "a = {\n  x = 1 # c\n  y = 2\n}\nb = { \"x\": 1, \"y\": { z = 3 } }\nc = [\n  2,\n  3\n]\n"
- name: a heredoc stays one, and opens as a document
  key: a.hcl
  text: &heredoc "job {\n  data = <<-EOT\n    port: 1\n    home: $${HOME}\n  EOT\n}\n"
  entry: "set: {job.data.port: 2}"
  want: |
    job {
      data = <<-EOT
        port: 2
        home: $${HOME}
      EOT
    }
- name: a text cannot break out of its heredoc
  key: a.hcl
  text: *heredoc
  entry: 'set: {job.data: "EOT\nx = 1\n"}'
  want: "job {\n  data = \"EOT\\nx = 1\\n\"\n}\n"
- name: a part of a reference cannot be replaced
  key: a.hcl
  text: &template "image = \"docker.io/${name}\"\nall = [for x in y : x]\n"
  below: image
  entry: "replace: {text: name, with: other}"
  message: |-
    inlay.yaml:4: ConfigMap app: data.[a.hcl].image
      this is an expression and no string, and the replacement would turn it into one
      to change its source, end into at the file
- name: an expression that looks like YAML is not edited as that
  key: a.hcl
  text: *template
  entry: "set: {all.0: z}"
  message: |-
    inlay.yaml:4: ConfigMap app: data.[a.hcl].all
      this is an expression, and a change to a part of it would turn it into a literal string
      replace the whole value, or use type: diff
- name: a name cannot break out of its place
  key: config.hcl
  text: *vault
  entry: "patch: '\"a = 1 #\": 2'"
  message: |-
    inlay.yaml:4: ConfigMap app: data.[config.hcl]."a = 1 #"
      the key is not a name that HCL allows
      a name starts with a letter or _, and goes on with letters, digits, _ and -
- name: one value over several blocks
  key: a.hcl
  text: "path \"a\" {}\npath \"b\" {}\n"
  entry: "set: {path: {x: 1}}"
  message: |-
    inlay.yaml:4: ConfigMap app: data.[a.hcl].path
      the name stands 2 times, and one value would replace them all
      line 1: a mapping with @=a
      line 2: a mapping with @=b
      select one by its index or with a filter, or give a list to replace them all
- name: Alloy's strings have no templates, and its objects need commas
  key: config.alloy
  text: &alloy "loki.write \"a\" {\n\tregex = `\\d+`\n\tlabels = {}\n\tto = [loki.b.receiver, loki.c.receiver]\n}\n"
  below: "[loki.write]"
  entry: "set: {regex: '\\w+', labels.pod: '${1}'}"
  want: "loki.write \"a\" {\n\tregex = `\\w+`\n\tlabels = {\n\t\tpod = \"${1}\",\n\t}\n\tto = [loki.b.receiver, loki.c.receiver]\n}\n"
- name: a copied expression stays one, and a new value is a literal
  key: config.alloy
  text: *alloy
  below: "[loki.write]"
  entry: |
    patch: |
      - {op: copy, from: /to/0, path: /first}
      - {op: replace, path: /to/1, value: loki.d.receiver}
  want: "loki.write \"a\" {\n\tregex = `\\d+`\n\tlabels = {}\n\tto = [loki.b.receiver, \"loki.d.receiver\"]\n\tfirst = loki.b.receiver\n}\n"
- name: Alloy's labels are names
  key: config.alloy
  text: *alloy
  below: "[loki.write]"
  entry: "set: {'@': my-loki}"
  message: |-
    inlay.yaml:4: ConfigMap app: data.[config.alloy].[loki.write].@
      Alloy does not allow the label "my-loki"
      a label has letters, digits and _
- name: a change of dialect that would change a string
  key: a.hcl
  text: "a = \"$${x}\"\n"
  entry: "patch: 'loki.write: {$patch: add}'"
  message: |-
    inlay.yaml:4: ConfigMap app: data.[a.hcl]
      only dotted block names tell Alloy from HCL here, and with this change the strings would be read by the other's rules
      use a key that ends in .alloy, or type: diff
- name: a replacement does not turn an expression into a string
  key: a.hcl
  text: "host = \"db.old\"\nurl  = lower(\"db.old\")\n"
  below: "*"
  entry: "replace: {text: .old, with: .new}"
  message: |
    inlay.yaml:4: ConfigMap app: data.[a.hcl].url
      this is an expression and no string, and the replacement would turn it into one
      to change its source, end into at the file
- name: a word that an earlier entry has set is a string to a replacement
  input: "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata:\n  a.hcl: |\n    host = \"a\"\n"
  patches: |
    - target: {name: a}
      set: {"data.[a.hcl].host": old}
    - target: {name: a}
      into: data.[a.hcl].host
      replace: {text: old, with: new}
  changes: [['"a"', '"new"']]
- name: a prefix that nothing declares
  key: a.xml
  text: &prefixes "<a>\n  <b xmlns:xi=\"urn:x\"><xi:c/></b>\n</a>\n"
  entry: |
    set: {"a.xi:include": ""}
  message: |
    inlay.yaml:4: ConfigMap app: data.[a.xml].a.xi:include
      nothing declares the prefix xi
      set @xmlns:xi to its namespace, on this element or one around it
- name: a prefix that is declared around its use, or with it
  key: a.xml
  text: *prefixes
  entry: |
    options: {create: true}
    set: {"a.b.@xi:d": 1, "a.@xml:lang": en, "a.n:e": {"@xmlns:n": "urn:n"}}
  want: "<a xml:lang=\"en\">\n  <b xmlns:xi=\"urn:x\" xi:d=\"1\"><xi:c/></b>\n  <n:e xmlns:n=\"urn:n\"/>\n</a>\n"
- name: a prefix that the file already uses without a declaration
  key: a.xml
  text: "<log4j:configuration>\n  <a/>\n</log4j:configuration>\n"
  entry: |
    set: {"log4j:configuration.log4j:b": x}
  want: "<log4j:configuration>\n  <a/>\n  <log4j:b>x</log4j:b>\n</log4j:configuration>\n"
- name: renamed elements and attributes keep their places
  key: a.xml
  text: "<a x='1' y='2'>\n  <b>1</b >\n  <c/>\n  <b/>\n</a>\n"
  entry: |
    patch: "[{op: move, from: /a/b, path: /a/long}, {op: move, from: /a/@x, path: /a/@z}]"
  want: "<a z='1' y='2'>\n  <long>1</long >\n  <c/>\n  <long/>\n</a>\n"
- name: renamed blocks and attributes keep their places
  key: a.hcl
  text: "a = { \"k\" = x.y, j = 2 }\nb \"l\" {}\nc = 1\n"
  entry: |
    patch: "[{op: move, from: /a/k, path: /a/m}, {op: move, from: /a, path: /y}, {op: move, from: /b, path: /z}]"
  want: "y = { \"m\" = x.y, j = 2 }\nz \"l\" {}\nc = 1\n"
