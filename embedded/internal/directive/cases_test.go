package directive

const (
	nginxAdvice  = " would not stay in its place\n  put quotes around an argument that holds ; { } or #, and close every quote"
	lineBreak    = "\n  the value cannot hold a line break\n  for a name that stands several times, give a list"
	oneWord      = " cannot hold this name\n  a name is one word, and the arguments of a block go under \"@\""
	outside      = "\n  a directive cannot stand outside a section\n  put the section's name before it in the selector"
	cannotGo     = "\n  this cannot be removed without changing what a conditional or an @INCLUDE next to it applies to\n  use type: diff"
	overSeveral  = "\n  select one by its index or with a filter, or give a list to replace them all"
	luaHandler   = "content_by_lua_block {\n  local t = {'}', \"}\", [==[ ]] } ]==]} -- }\n  --[[ }\n  ]] ngx.say(#t)\n}\n"
	twoLocations = "s {\n  # first\n  location /a {\n    x 1;  # why\n  }\n\n  location /b {\n    y   2;\n  }\n}\n"
)

var nginxCases = []editCase{
	{"the shape", "a 1;\nl /x { b; }\na \"2;\" 3;\nl {}\n", "?", `{"a":["1","\"2;\" 3"],"l":[{"@":"/x","b":""},{}]}`},
	{"words", "r a#b ${c}d e} \\; '\\'';\nif ($a = \"b\") { x; }\nl ~ \"a{2}\"{}\n", "?", `{"r":"a#b ${c}d e} \\; '\\''","if":{"@":"($a = \"b\")","x":""},"l":{"@":"~ \"a{2}\""}}`},
	{"a map", "map $a $b {\n  \"\" x;\n  ~^/(a|b) y;\n  @ z;\n}\n", `map|"" = w ;; map|default = 0`, "map $a $b {\n  \"\" w;\n  ~^/(a|b) y;\n  @ z;\n  default 0;\n}\n"},
	{"a value of several lines", "f m 'a' # c\n  'b';\n", `f = "m 'x'\n  'y'"`, "f m 'x'\n  'y';\n"},
	{"Lua is kept", luaHandler + "a 1;\n", "a = 2", luaHandler + "a 2;\n"},
	{"Lua is text", "set_by_lua_block $a { return 1 }\n", `set_by_lua_block = "$a {\n  return 2\n}" ;; init_by_lua_block = "{ f() }"`, "set_by_lua_block $a {\n  return 2\n}\ninit_by_lua_block { f() }\n"},
	{"placeholders", "s {\n  ${MORE}\n  listen {{ .Port }};\n  {{ if .TLS }}\n  ssl on;\n  {{ end }}\n}\n", "s|a = 1 ;; s|ssl|1 + off", "s {\n  ${MORE}\n  listen {{ .Port }};\n  {{ if .TLS }}\n  ssl on;\n  {{ end }}\n  ssl off;\n  a 1;\n}\n"},
	{"values come and go", "a;\nb  1; # c\nc 80;\n", `a = true ;; b = "" ;; c = 80`, "a true;\nb; # c\nc 80;\n"},
	{"arguments come and go", "a {\n}\nb x {\n}\nc x {\n}\n", `a|@ = y ;; b|@ - ;; c|@ = ""`, "a y {\n}\nb {\n}\nc {\n}\n"},
	{"a column", "a {\n\troot      /x;\n\tautoindex on;\n}\n", "a|gzip = on ;; a|server_tokens = off", "a {\n\troot      /x;\n\tautoindex on;\n\tgzip      on;\n\tserver_tokens off;\n}\n"},
	{"items", "h a;\nx 1;\nh b;\nx 2;\ny 1;\n", "h|2 + d ;; h|1 + c ;; h|0 + e ;; x = [3] ;; y = []", "h e;\nh a;\nh c;\nx 3;\nh b;\nh d;\n"},
	{"one of two goes", "a 1;\n# on 2\na 2;\n  # more\n# on b\nb;\n", "a|1 -", "a 1;\n# on b\nb;\n"},
	{"the heading stays", "# head\na 1;\nb 2;\n", "a -", "# head\nb 2;\n"},
	{"a block like its neighbours", twoLocations, `s|location|2 + {"@": /c, z: 3, if: {"@": ($a), return: 1}}`, twoLocations[:len(twoLocations)-2] + "\n  location /c {\n    z   3;\n    if ($a) {\n      return 1;\n    }\n  }\n}\n"},
	{"a block moves with its comments", twoLocations, "s|location|0 > t ;; t|x = 5", "s {\n\n  location /b {\n    y   2;\n  }\n}\n# first\nt /a {\n  x 5;  # why\n}\n"},
	{"items swap", "# head\n\n# one\na 1; # 1\n# two\na 2;\n", "a|0 > a|1", "# head\n\n# two\na 2;\n# one\na 1; # 1\n"},
	{"a brace on its own line", "a\n{\n\tb 1;\n}\n", "c = {d: 2}", "a\n{\n\tb 1;\n}\nc\n{\n\td 2;\n}\n"},
	{"a block on one line", "l { a 1; b 2; c 3; }\n", "l|a|0 + 0 ;; l|b - ;; l|d = {e: 4}", "l { a 0; a 1; c 3; d { e 4; } }\n"},
	{"a line is emptied", "x;\na; b; # c\nl { a; }\n", "a - ;; b - ;; l|a -", "x;\nl { }\n"},
	{"empty blocks", "h {\n  e {}\n  f {\n    # none\n  }\n}\n", "h|e|a = 1 ;; h|f|a = 1", "h {\n  e {\n    a 1;\n  }\n  f {\n    # none\n    a 1;\n  }\n}\n"},
	{"an empty text", "", "a = {b: [1, 2]}", "a {\n    b 1;\n    b 2;\n}\n"},
	{"mixed line ends", "a 1;\nb 1;\r\n", "a|1 + 2 ;; b|1 + 2", "a 1;\na 2;\nb 1;\r\nb 2;\r\n"},
	{"a block for a directive", "a 1; # c\nb { x; }\n", `a = {"@": 1, y: 2} ;; b = 3`, "a 1 { # c\n    y 2;\n}\nb 3;\n"},

	{"a semicolon", "a 1;\n", `a = "s3; b"`, "a\n  the value \"s3; b\"" + nginxAdvice},
	{"a brace", "a 1;\n", `b = "s3 } c {"`, "b\n  the value \"s3 } c {\"" + nginxAdvice},
	{"a comment", "a 1;\n", `a = "s3 #"`, "a\n  the value \"s3 #\"" + nginxAdvice},
	{"an open quote", "a 1;\nb '';\n", `a = "'s3"`, "a\n  the value \"'s3\"" + nginxAdvice},
	{"a backslash", "a 1;\n", `a = 's3\'`, "a\n  the value \"s3\\\\\"" + nginxAdvice},
	{"a template in a plain file", "a 1;\n", `a = "{{ s3 }}"`, "a\n  the value \"{{ s3 }}\"" + nginxAdvice},
	{"arguments that open a block", "a {}\n", `a|@ = "s3 {"`, "a.@\n  the value \"s3 {\"" + nginxAdvice},
	{"a line break", "a 1;\n", `a = [1, "s3\nb"]`, "a.1" + lineBreak},
	{"a blank at the end", "a 1;\n", `a = "s3 "`, "a\n  the value cannot start or end with white space\n  put quotes into the value if it is meant"},
	{"a NUL", "a 1;\n", `a = "s3\0"`, "a\n  the value cannot hold a control character"},
	{"a name of two words", "a 1;\n", "location␣/x = {}", "\"location /x\"\n  nginx" + oneWord},
	{"a name that is a comment", "a 1;\n", "#b = s3", "#b\n  nginx" + oneWord},
	{"Lua that ends early", "a 1;\n", `a_by_lua_block = "{ s3 } b; c { }"`, "a_by_lua_block\n  the value must be text that ends with the Lua code in its braces"},
	{"one over several", "a s3;\nl /s3 {}\na 2;\n", "a = 3", "a\n  the name stands 2 times, and one value would replace them all\n  line 1: \"s3\"\n  line 3: \"2\"" + overSeveral},
	{"one over several blocks", "l /s3 {}\nl {}\n", "l = {}", "l\n  the name stands 2 times, and one value would replace them all\n  line 1: a mapping with @=/s3\n  line 2: a mapping" + overSeveral},
	{"a block that drops a value", "a s3;\n", "a = {b: 1}", "a\n  this is a directive, and a block in its place would lose its value \"s3\"\n  give the block's arguments under \"@\", or \"@\": \"\" for none"},
	{"null", "a 1;\n", "a = null", "a\n  a directive's value cannot be null\n  write \"\" for an empty one, or remove it"},
	{"a list in a list", "a 1;\n", "a = [[s3]]", "a.0\n  a directive's value cannot be a list"},
	{"a list of arguments", "a {}\n", "a|@ = [s3]", "a.@\n  a block's arguments cannot be a list"},
	{"arguments of the file", "a 1;\n", "@ = s3", "@\n  only a block has arguments, and this is the top of the file"},
	{"no semicolon", "a {\n  b s3\n}\n", "?", "not valid nginx at line 2: the directive does not end with ;\n  the line reads: b s3"},
	{"an open block", "a;\nb s3 {\nc;\n", "?", "not valid nginx at line 2: the block is not closed\n  the line reads: b s3 {"},
	{"a brace too many", "a;\n}\n", "?", "not valid nginx at line 2: no block is open that could be closed here\n  the line reads: }"},
	{"two semicolons", "a s3;;\n", "?", "not valid nginx at line 1: a ; has no name before it\n  the line reads: a s3;;"},
	{"a quote without an end", "a;\nb \"s3;\n", "?", "not valid nginx at line 2: a quote is not closed\n  the line reads: b \"s3;"},
	{"a lone carriage return", "a;\n# b\rc;\n", "?", "not valid nginx at line 2: a carriage return has no line feed after it\n  the line reads: # b"},
}

const corefileAdvice = " would not stay in its place\n  put double quotes around an argument that holds #, close every quote, and write a block as a mapping"

var corefileCases = []editCase{
	{"the shape", "(s) {\n  log\n}\na:53,\nb:53\n{\n  import s\n  forward . {$UP} # c\n  t \"{{ .Name }} #\" x#y\n}\n", "?", `{"(s)":{"log":""},"a:53,":{"@":"b:53","import":"s","forward":". {$UP}","t":"\"{{ .Name }} #\" x"}}`},
	{"a directive gains a block", ". {\n  cache 30 # why\n  log\n}\n", ".|cache|prefetch = 10 ;; .|log|class = error", ". {\n  cache 30 { # why\n    prefetch 10\n  }\n  log {\n    class error\n  }\n}\n"},
	{"a block on one line", ". {\n  a { }\n  b { c 1 }\n}\n", ".|a|x = 1 ;; .|b|y = 2", ". {\n  a {\n    x 1\n  }\n  b { c 1\n    y 2\n  }\n}\n"},
	{"a placeholder after a brace", ". {\n  k {\n  }FEDERATIONS\n}STUBDOMAINS\n", ".|log = ''", ". {\n  k {\n  }FEDERATIONS\n  log\n}STUBDOMAINS\n"},
	{"a zone apart", "a {\n\tlog\n}\n\nb {\n\tlog\n}\n", `c = {errors: ""}`, "a {\n\tlog\n}\n\nb {\n\tlog\n}\n\nc {\n\terrors\n}\n"},

	{"a brace", ". {\n  a\n}\n", `.|a = "s3 }"`, "[.].a\n  the value \"s3 }\"" + corefileAdvice},
	{"a brace in quotes", ". {\n  a\n}\n", `.|a = 's3 "}"'`, "[.].a\n  the value \"s3 \\\"}\\\"\"" + corefileAdvice},
	{"a brace after a wide blank", ". {\n  a\n}\n", `.|a = "s3\u00A0}"`, "[.].a\n  the value \"s3\\u00a0}\"" + corefileAdvice},
	{"a comment within a word", ". {\n  a\n}\n", ".|a = s3#b", "[.].a\n  the value \"s3#b\"" + corefileAdvice},
	{"a comma that joins zones", "a\nb {\n}\n", `a = "s3,"`, "a\n  the value \"s3,\"" + corefileAdvice},
	{"an open block", ". {\n  health {\n}\n", "?", "not valid Corefile at line 1: the block is not closed\n  the line reads: . {"},
}

const conditionals = "global\n  a 1\n.if defined(X)\n  b 1\n.else\n  b 2\n.endif\n.if defined(Y)\nbackend y\n  c 1\n.endif\n"

var haproxyCases = []editCase{
	{"the shape", "  global#c\na\\ b \\#1 '\\' \"\\\"#\" # c\nbackend w\n.notice x\n no option y\n", "?", `{"global":{"a\\ b":"\\#1 '\\' \"\\\"#\""},"backend":{"@":"w","no":"option y"}}`},
	{"a section after its kind", "backend a\n\tmode  tcp\n\t# off\n\nfrontend f\n\tbind :1\n", `backend|1 + {"@": b, mode: http}`, "backend a\n\tmode  tcp\n\t# off\n\nbackend b\n\tmode  http\n\nfrontend f\n\tbind :1\n"},
	{"an empty section", "global\ndefaults\n  a 1\n", "global|daemon = ''", "global\n  daemon\ndefaults\n  a 1\n"},
	{"a section goes", "global\n# on a\nbackend a\n  x 1\n\n  y 1\n  # z 1\n# on b\nbackend b\n", "backend|0 -", "global\n# on b\nbackend b\n"},
	{"nothing new is conditional", conditionals, `global|b|2 + 3 ;; global|d = 1 ;; backend|0|e = 1 ;; backend|1 + {"@": z}`, "global\n  a 1\n.if defined(X)\n  b 1\n.else\n  b 2\n.endif\n  b 3\n  d 1\n.if defined(Y)\nbackend y\n  c 1\n  e 1\n.endif\nbackend z\n"},
	{"conditionals stay balanced", conditionals, "global - ;; backend -", ".if defined(Y)\n.endif\n"},

	{"half a conditional", "backend a\n.if X\n  x 1\nbackend b\n.endif\n", "backend|0 -", "backend" + cannotGo},
	{"a comment", "global\n  a 1\n", "global|a = s3#", "global.a\n  the value \"s3#\" would not stay in its place\n  put quotes around an argument that holds #, and close every quote"},
	{"a directive that starts a section", "global\n", "global|backend = s3", "global.backend\n  the name starts a section, which is a mapping at the top of the file"},
	{"a directive at the top", "global\n", "maxconn = s3", "maxconn" + outside},
	{"a section in a section", "global\n", "global|tune = {a: s3}", "global.tune\n  a value cannot be a mapping, since sections do not nest\n  a name with dots is written whole: .[storage.path]"},
	{"a name like a conditional", "global\n", "global|.if = s3", "global.[.if]\n  HAProxy" + oneWord},
	{"an open quote", "global\n  a 's3\n  b '\n", "?", "not valid HAProxy at line 2: a quote is not closed\n  the line reads: a 's3"},
}

var fluentBitCases = []editCase{
	{"the shape", "@SET a=1\n[A]\n  k v # w\n  [g]\n    k \"x\n  j ${a}\n@INCLUDE x.conf\n[A]\n", "?", `{"@SET":"a=1","A":[{"k":"v # w","g":{"k":"\"x"},"j":"${a}"},{}],"@INCLUDE":"x.conf"}`},
	{"a section in columns", "[OUTPUT]\n  Name   es\n  Match  *\n\n@INCLUDE a\n", "OUTPUT|1 + {Name: stdout, Format: json} ;; @INCLUDE|1 + b", "[OUTPUT]\n  Name   es\n  Match  *\n\n[OUTPUT]\n  Name   stdout\n  Format json\n\n@INCLUDE a\n@INCLUDE b\n"},
	{"a command within a section", "[A]\n  k 1\n@SET x=1\n  j 1\n", "A|j = 2 ;; A|l = 3", "[A]\n  k 1\n@SET x=1\n  j 2\n  l 3\n"},

	{"a command that would be lost", "[A]\n  k 1\n@SET x=1\n  j 1\n", "A -", "A" + cannotGo},
	{"no value", "[A]\n  k 1\n", "A|k = ''", "A.k\n  Fluent Bit refuses a key without a value\n  remove the key instead"},
	{"another case", "[A]\n  Flush 1\n", "a|flush = 2", "[A]\n  Flush 2\n"},
	{"a key at the top", "[A]\n", "Flush = s3", "Flush" + outside},
	{"arguments", "[A]\n", "A|@ = s3", "A.@\n  a Fluent Bit section has no arguments"},
	{"a key that is not indented", "[A]\nk s3\n", "?", "not valid Fluent Bit at line 2: a key must be indented below a [SECTION]\n  the line reads: k s3"},
	{"uneven keys", "[A]\n  k 1\n   j s3\n", "?", "not valid Fluent Bit at line 3: the line is not indented like the keys of a [SECTION] above it\n  the line reads: j s3"},
}

const fluentdAdvice = " would not stay in its place\n  put quotes around the whole value, unless it is valid JSON"

var fluentdCases = []editCase{
	{"the shape", "@include a.conf\n<match a.** b> # c\n  @type x # c\n  channel #ops\n  k a#b it's\n  copy\n  <buffer []>\n  </buffer>\n</match>\n", "?", `{"@include":"a.conf","match":{"@":"a.** b","@type":"x","channel":"#ops","k":"a#b it's","copy":"","buffer":{"@":"[]"}}}`},
	{"Ruby in quotes", "h \"#{ENV[\"A\"] || '}'} #\" # c\n\"a b\" 'c\n#d'\n", "?", `{"h":"\"#{ENV[\"A\"] || '}'} #\"","\"a b\"":"'c\n#d'"}`},
	{"JSON over lines", "<s>\n  j [\n    \"]#\", # c\n    {\"a\": 1}\n  ]\n</s>\n", `s|k = '{"a": "\\d"}'`, "<s>\n  j [\n    \"]#\", # c\n    {\"a\": 1}\n  ]\n  k {\"a\": \"\\\\d\"}\n</s>\n"},
	{"a block", "<a>\n    k 1\n</a>\n", `a|b = {"@": "x,y", j: 2}`, "<a>\n    k 1\n    <b x,y>\n        j 2\n    </b>\n</a>\n"},
	{"a block is renamed", "<match x> # c\n  k 1\n</match>\n", "match > filter", "<filter x> # c\n  k 1\n</filter>\n"},

	{"a comment", "k 1\n", "k = 's3 # b'", "k\n  the value \"s3 # b\"" + fluentdAdvice},
	{"brackets that are no JSON", "k 1\n", "k = '[s3]'", "k\n  the value \"[s3]\"" + fluentdAdvice},
	{"arguments that end the tag", "<a>\n</a>\n", "a|@ = s3>", "a.@\n  the value \"s3>\"" + fluentdAdvice},
	{"a comment that would be a value", "k 1 # c\n", "k = ''", "k\n  without a value, Fluentd would take the comment on this line for one\n  write '\"\"' for an empty string"},
	{"a name that closes", "<a>\n</a>\n", "a|</a> = ''", "a.</a>\n  Fluentd" + oneWord},
	{"the wrong tag", "<a>\n<b s3>\n</a>\n", "?", "not valid Fluentd at line 3: the tag does not close the <b> of line 2\n  the line reads: </a>"},
	{"open JSON", "a 1\nk [\"s3\"\n", "?", "not valid Fluentd at line 2: the JSON value is not closed\n  the line reads: k [\"s3\""},
}

var apacheCases = []editCase{
	{"the shape", "A \\\n  b \\\n  c # d\n# e \\\nhidden\n<If \"%{X} > 1\">\n  B\n</if>\n", "?", `{"A":"b \\\n  c # d","If":{"@":"\"%{X} \u003e 1\"","B":""}}`},
	{"a joined line goes whole", "X 1\nA b \\\n  c\nY 1\n", "A -", "X 1\nY 1\n"},
	{"a comment that hides a line", "A 1\n# b \\\n\n\n", "B = 2", "A 1\n# b \\\n\nB 2\n\n"},
	{"a block", "<VirtualHost *:80>\n\tServerName \n</VirtualHost>\n", `VirtualHost|ServerName = a ;; VirtualHost|Location = {"@": /, Require: all granted}`, "<VirtualHost *:80>\n\tServerName a \n\t<Location />\n\t\tRequire all granted\n\t</Location>\n</VirtualHost>\n"},

	{"a backslash", "A 1\nB 1\n", `A = 's3\'`, "A\n  the value \"s3\\\\\" would not stay in its place\n  a backslash at the end would join the next line"},
	{"a name that opens", "A 1\n", "<B = s3>", "<B\n  Apache" + oneWord},
	{"an open tag", "<A s3\n</A>\n", "?", "not valid Apache at line 1: the tag does not end with >\n  the line reads: <A s3"},
}

var confCases = []editCase{
	{"the shape", "user a on #5e88\n  save \"\"\nflag\n", "?", `{"user":"a on #5e88","save":"\"\"","flag":""}`},
	{"below the last comments", "a 1\n# b 2\n\n", "c = \"'it\\\\'s' {x}\"", "a 1\n# b 2\nc 'it\\'s' {x}\n\n"},
	{"only comments", "# head\n", "a = 1", "# head\na 1\n"},

	{"a line break", "a 1\n", `a = "s3\nb 2"`, "a" + lineBreak},
	{"an open quote", "a 1\n", "a = s3's", "a\n  the value \"s3's\" would not stay in its place\n  close every quote, and put a blank after it"},
	{"a mapping", "a 1\n", "b = {c: s3}", "b\n  a value cannot be a mapping, since conf has no blocks\n  a name with dots is written whole: .[auto_explain.log_analyze]"},
}

var postgresqlCases = []editCase{
	{"the shape", "a=1#c\nb 'it''s \\'#\\101\\n' # c\nc.d = -1.5\ne = ${X}\ninclude 'x'\n", "?", `{"a":"1","b":"it's '#A\n","c.d":"-1.5","e":"${X}","include":"x"}`},
	{"quotes stay or come", "a = 'x'\nb = 1\t# c\ninclude 'x'\n", `a = 5 ;; b = "" ;; c = 4MB ;; d = 1.5GB ;; e = a.b ;; f = a.b.c ;; g = "/x\\\n"`, "a = '5'\nb = ''\t# c\ninclude 'x'\nc = 4MB\nd = '1.5GB'\ne = 'a.b'\nf = a.b.c\ng = '/x\\\\\\n'\n"},
	{"a file that quotes everything", "a = '1'\n", "b = 2", "a = '1'\nb = '2'\n"},
	{"the comments of a parameter", "a = 1\n\nb = 2\t# one\n\t# two\n#c = 3\n", "b -", "a = 1\n\n#c = 3\n"},

	{"a name", "a = 1\n", "b-c = s3", "b-c\n  PostgreSQL" + oneWord},
	{"no quotes", "a = s3 b\n", "?", "not valid PostgreSQL at line 1: the value needs single quotes\n  the line reads: a = s3 b"},
	{"no value", "a =\n", "?", "not valid PostgreSQL at line 1: the parameter has no value\n  the line reads: a ="},
}
