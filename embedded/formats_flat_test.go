package embedded_test

import "strings"

var iniEdits = []formatCase{
	{"by section", "k=1\n[a]\nk=1\n[b.c]\nk : 1\n", "k = 2 ;; b.c/k = 1.10", "k=2\n[a]\nk=1\n[b.c]\nk : 1.10\n"},
	{"a number that is there", "a = 80\nb = true\n", "a = 80 ;; b = true", "a = 80\nb = true\n"},
	{"comments and quotes stay", "a = x ; one\nb = 'y' # two\nc = \"\"\"#z\"\"\"\n", "a = p ;; b = q ;; c = r", "a = p ; one\nb = 'q' # two\nc = \"\"\"r\"\"\"\n"},
	{"values that need quotes", "", `a = "x ; y" ;; b = " x" ;; c = 'x\' ;; d = '"x"' ;; e = x#y`, "a = \"x ; y\"\nb = \" x\"\nc = \"x\\\"\nd = '\"x\"'\ne = \"x#y\"\n"},
	{"a mark that was bare", "a = x;y\n", "a = x;z", "a = x;z\n"},
	{"Grafana's quotes", "a = \"\"\"#x\"\"\"\nb = 1\n", "b = y#z", "a = \"\"\"#x\"\"\"\nb = \"\"\"y#z\"\"\"\n"},
	{"empty values", "a =\nb = ; why\nc = 1\n", `a = x ;; b = y ;; c = "" ;; d = ""`, "a = x\nb = y ; why\nc = \nd =\n"},
	{"an empty value before a comment", "a = x ; why\n", `a = ""`, "a = \"\" ; why\n"},
	{"no-break spaces", "a\u00A0=\u00A01\n", "a = 2", "a\u00A0=\u00A02\n"},
	{"bare keys", "[m]\nport=1\nlog-bin # why\nskip\n", `m/log-bin = x ;; m/fast = "" ;; m/n = 2`, "[m]\nport=1\nlog-bin=x # why\nskip\nfast\nn=2\n"},
	{"a directive stays", "[m]\n!include /a\nk = 1\n", "m/k -", "[m]\n!include /a\n"},
	{"a continued value", "a = x \\\n  y=1\nb = c:\\\nc = 1\n", "a = z ;; b = d", "a = z\nb = d\nc = 1\n"},
	{"repeats elsewhere", "[m]\nload = a\nload = b\nk = 1\n[n]\n[n]\n", "m/k - ;; m/j = 2", "[m]\nload = a\nload = b\nj = 2\n[n]\n[n]\n"},
	{"a key like its neighbours", "[a]\n  port    = \"1\"\n  datadir = \"x\"\n;k = 1\n\n[b]\n", "a/user = 2", "[a]\n  port    = \"1\"\n  datadir = \"x\"\n  user    = \"2\"\n;k = 1\n\n[b]\n"},
	{"a first key", "; head\n[a]\n\n[b]\nk=1\n", "x = 1 ;; a/y = 2", "; head\nx=1\n\n[a]\ny=2\n\n[b]\nk=1\n"},
	{"a section", "[a]\nk=1\n;j=2\n\n", "b = {k: 2} ;; c = {}", "[a]\nk=1\n;j=2\n\n[b]\nk=2\n\n[c]\n\n"},
	{"a section with no gap", "[a]\n[b]\n", "c = {k: 2}", "[a]\n[b]\n[c]\nk = 2\n"},
	{"a section for another", "[a]\nk=1\n\n[b]\nk=1\n", "b - ;; c = {k: 2}", "[a]\nk=1\n\n[c]\nk=2\n"},
	{"an empty text", "", "a = {k: 1} ;; x = 1", "x = 1\n\n[a]\nk = 1\n"},
	{"a removed section takes its comments", "; head\n[a]\nk=1\n# on b\n[b]\n; on k\nk=1\n\nj=2\n[c]\n", "a - ;; b -", "; head\n[c]\n"},
	{"a key and a section swap", "a=1\n[b]\nk=1\n", "a = {k: 1} ;; b = 2", "b=2\n[a]\nk=1\n"},

	{"one more of a key", "[m]\nload=a\nk = 1\n", "m/load = [a, b, 3]", "[m]\nload=a\nload=b\nload=3\nk = 1\n"},
	{"an item at each index", "x=0\n# on a\nl=a\nk=1\nl='b'\nj=2\n", "l/2 + z ;; l/1 + y ;; l/0 + x", "x=0\nl=x\n# on a\nl=a\nl=y\nk=1\nl='b'\nl='z'\nj=2\n"},
	{"one item of several", "l=a\nk=1\nl=b ; why\nl=c\n", "l/1 = x ;; l/0 -", "k=1\nl=x ; why\nl=c\n"},
	{"an item moves with its comments", "x=0\n# on a\nl='a' ; why\nl=b\nl=c\n", "l/0 > 2", "x=0\nl=b\nl=c\n# on a\nl='a' ; why\n"},
	{"a list of one", "l=a\nl=b\nk=1\n", "l = [b] ;; k = [2]", "l=b\nk=2\n"},
	{"an empty list", "l=a\nk=1\nl=b\nj=2\n", "l = [] ;; k = [] ;; n = []", "j=2\n"},
	{"a new key that repeats", "[m]\nk=1\n", "m/l = [a, b] ;; n = {l: [c, d]}", "[m]\nk=1\nl=a\nl=b\n\n[n]\nl=c\nl=d\n"},
	{"a repeated section removed", "[m]\nk=1\n[n]\n[m]\nk=2\n", "m -", "[n]\n"},
	{"a renamed section", "x=0\n# on a\n[a] ; beside\n# on k\nk='1'\n[b]\n", "a > c", "x=0\n# on a\n[c] ; beside\n# on k\nk='1'\n[b]\n"},

	{"indented lines go with their value", "[a]\nh = one\n  two\ni =\n  one\n  # two\n  https://three\nj = \"x\"\n  y\nz = 1\n", "a/h - ;; a/i = only ;; a/j = w", "[a]\ni = only\nj = w\nz = 1\n"},
	{"indented lines take lines", "h = one\n\ttwo\ni =\n    one\n", `h = "one\nsix\nten" ;; i = "\none\ntwo"`, "h = one\n\tsix\n\tten\ni =\n    one\n    two\n"},
	{"indented lines are renamed", "h =\n  one\n  two\nz = 1\n", "h > g", "g =\n  one\n  two\nz = 1\n"},
	{"a new key below indented lines", "h =\n  one\n", "z = 1", "h =\n  one\nz = 1\n"},
	{"a deeper key is no model", "h = x\n  a:1\n", "z = 1", "h = x\n  a:1\nz = 1\n"},
	{"lines that continue nothing", "a = 1\n  b = 2\n  c\nd\n  e\nf = 1\n\n  g\n", "b - ;; d - ;; f -", "a = 1\n\n  c\n  e\n\n  g\n"},
	{"a bare key gets a value above a deeper one", "a\n  b\n", "a = 1", "a = 1\n\n  b\n"},
	{"a backslash meets a bare key", "a = c:\\\nb = 1\nverbose\n", "b -", "a = c:\\\n\nverbose\n"},
	{"a byte order mark that comes to stand first", "a = 1\n\uFEFFb = 2", "a -", "\uFEFF\uFEFFb = 2"},
	{"text after triple quotes", "a = \"\"\"x\"\"\"y ; why\n", `a = '"""'`, "a = '\"\"\"' ; why\n"},
	{"a key of several words", "log level = 1\n", "log = x", "log level = 1\nlog = x\n"},
	{"a line in another syntax replaced", "k = 1\nFlush  5\n", "Flush␣␣5 - ;; Flush = 1", "k = 1\nFlush = 1\n"},
}

var grafanaEdits = []formatCase{
	{"a mark in a value", "a = 1\n", "a = x#y", "a = \"\"\"x#y\"\"\"\n"},
	{"a new key below a backslash", "a = c:\\\n", "b = 1", "a = c:\\\n\nb = 1\n"},
}

var pythonEdits = []formatCase{
	{"quotes would be text", "a = 1\n", `a = x#y;z ;; b = 'c:\' ;; c = '"x" y'`, "a = x#y;z\nb = c:\\\nc = \"x\" y\n"},
}

var mysqlEdits = []formatCase{
	{"a semicolon is text", "[m]\n; head\na=SET a=1 ; SET b=2\n", "m/a = SET c=3 ;; m/b = x ; y", "[m]\n; head\na=SET c=3\nb=x ; y\n"},
	{"a comment needs no blank", "[m]\na=x#why\nb#why\nc=#why\n", "m/a = y ;; m/b = 1 ;; m/c = 2", "[m]\na=y#why\nb=1 #why\nc=2 #why\n"},
	{"escapes are read", "[m]\na=c:\\\\new\\sx\\d\nb='it\\'s #1'\n", `m/a = 'c:\new x\d' ;; m/b = "it's #1"`, "[m]\na=c:\\\\new\\sx\\d\nb='it\\'s #1'\n"},
	{"escapes are written", "[m]\na='x'\nb=x\n", `m/a = 'c:\new\' ;; m/b = "x\nadmin=1"`, "[m]\na='c:\\\\new\\\\'\nb=x\\nadmin=1\n"},
	{"values that need quotes", "[m]\n", `m/a = x#y ;; m/b = it's ;; m/c = "'\"" ;; m/d = voilà ;; m/e = " x"`, "[m]\na = \"x#y\"\nb = \"it's\"\nc = \"'\\\"\"\nd = \"voilà\"\ne = \" x\"\n"},
	{"values that need none", "[m]\n", "m/a = SET x='#' ;; m/b = \"`x`\"", "[m]\na = SET x='#'\nb = `x`\n"},
	{"a switch and an empty value", "[m]\nport=1\n[n]\nlog-bin\n", `m/skip_name_resolve = "" ;; m/a = "" ;; n/sql_mode = "" ;; n/b = ""`, "[m]\nport=1\nskip_name_resolve\na=\n[n]\nlog-bin\nsql_mode=\nb\n"},
	{"no line continues", "[m]\na=x\\\n  skip\n", "m/a = y", "[m]\na=y\n  skip\n"},
	{"a colon is text", "[m]\na:b=1\n", "m/a:b = 2", "[m]\na:b=2\n"},
	{"a directive stays", "[m]\nk=1\n!includedir /a\n", "m/k - ;; m/j = 2", "[m]\nj=2\n!includedir /a\n"},
	{"OpenSSL's keys above the sections", "HOME = .\n[ req ]\n", "dir = x ;; req/k = 1", "HOME = .\ndir = x\n[ req ]\nk = 1\n"},
}

var mysqlFaults = []formatCase{
	{"a key above the sections", "[mysqld]\nport=1\n", "port = s3", "port\n  MySQL refuses an option above the first section\n  name its section too, such as mysqld"},
	{"a colon for a separator", "[m]\nport: s3\n", "m/port = 2", "m.port\n  line 2 starts with this key, but not in INI's syntax\n  the text there reads: port: s3\n  MySQL needs = after an option's name; mend the line with type: diff"},
	{"a long line", "[m]\nk=1\n", "m/k = s3" + strings.Repeat("x", 4091), "m.k\n  the line would have 4095 bytes, and MySQL splits one of more than 4094 in two"},
	{"a NUL", "[m]\n", `m/k = "s3\0"`, "m.k\n  an INI value cannot hold a NUL"},
	{"a key with a quote", "[m]\n", "m/a'b = s3", "m.\"a'b\"\n  an INI key cannot hold \"'\""},
}

var iniFaults = []formatCase{
	{"a line break", "[a]\nk = 1\n", `a/k = "s3\nadmin = true"`, "a.k\n  an INI value cannot hold a line break or a NUL"},
	{"a list in a list", "", "a = [x, [s3]]", "a.1\n  an INI value cannot be a list"},
	{"a line break in an item", "a = x\n", `a = [x, "s3\n"]`, "a.1\n  an INI value cannot hold a line break or a NUL"},
	{"one value over several", "[m]\nl = s3\nk = 1\nl = b\n", "m/l = c", "m.l\n  the name stands 2 times, and one value would replace them all\n  line 2: \"s3\"\n  line 4: \"b\"\n  select one by its index or with a filter, or give a list to replace them all"},
	{"a key among indented lines", "h = one\n  two\n", `h = "s3\nadmin = true"`, "h\n  a line of the value would not read as a part of it\n  no line after the first can be empty, hold = or :, or start with [, and none can hold a comment or have blanks around it"},
	{"Fluent Bit", "[SERVICE]\n    Flush  s3\n", "SERVICE/flush = 1", "SERVICE.flush\n  line 2 starts with this key, but not in INI's syntax\n  the text there reads: Flush  s3\n  give format: fluentbit, or use type: diff"},
	{"a new key in Fluent Bit", "[SERVICE]\n    Flush  s3\n", "SERVICE/Grace = 1", "SERVICE.Grace\n  no line here is in INI's syntax, from line 2 on\n  the text there reads: Flush  s3\n  give format: fluentbit, or use type: diff"},
	{"Redis", "port 1\nbind s3:1\n", "bind = x", "bind\n  line 2 starts with this key, but not in INI's syntax\n  the text there reads: bind s3:1\n  give format: conf, or use type: diff"},
	{"nginx", "user s3;\nhttp {\n  server {\n    listen 80;\n  }\n}\n", "user = x", "user\n  line 1 starts with this key, but not in INI's syntax\n  the text there reads: user s3;\n  give format: nginx, or use type: diff"},
	{"null", "a = 1\n", "a = null", "a\n  an INI value cannot be null\n  write \"\" for an empty one, or remove it"},
	{"a tag", "a = 1\n", "a = !s3 1", "a\n  an INI value cannot have the tag !s3"},
	{"nested sections", "", "a = {b: {c: s3}}", "a.b\n  an INI value cannot be a mapping\n  sections do not nest, and a name with dots is one key: .[auth.github]"},
	{"a key with =", "", "a=b = s3", "\"a=b\"\n  an INI key cannot hold \"=\""},
	{"a key like a header", "", "[a] = s3", "\"[a]\"\n  an INI key cannot start with \"[\""},
	{"a section with a line break", "", "a⏎b = {}", "\"a\\nb\"\n  an INI section's name cannot hold \"\\n\""},
	{"an open header", "k = 1\n[s3\n", "", "not valid INI at line 2: a section's header must end with ]\n  the text there reads: [s3"},
	{"no key", "= s3\n", "", "not valid INI at line 1: the value has no key\n  the text there reads: = s3"},
	{"open quotes", "a = \"\"\"s3\n", "", "not valid INI at line 1: the quotes are never closed\n  the text there reads: a = \"\"\"s3"},
}

var propertiesEdits = []formatCase{
	{"three separators", "a=1\nb : 1\nc\t1\n", "a = 2 ;; b = 2 ;; c = =2 ;; d = 2", "a=2\nb : 2\nc\t\\=2\nd\t2\n"},
	{"no comment beside a value", "a=1 # x\n", `a = "2 # y"`, "a=2 # y\n"},
	{"escaped keys", "a\\ b\\:c=1\n\\u0064=1\n", "a␣b:c = 2 ;; d = 2 ;; #e␣f= = 2", "a\\ b\\:c=2\n\\u0064=2\n\\#e\\ f\\==2\n"},
	{"no way out of a value", "a=1\n", `a = " x\nb=2\\"`, "a=\\ x\\nb=2\\\\\n"},
	{"ASCII stays ASCII", "a=1\n", "a = é😀", "a=\\u00E9\\uD83D\\uDE00\n"},
	{"UTF-8 stays UTF-8", "a=ü\n", "b = é", "a=ü\nb=é\n"},
	{"escapes and lines stay", "a=http\\://one,\\\n  http\\://two\n", "a = http://one,http://six", "a=http\\://one,\\\n  http\\://six\n"},
	{"a tab that comes to stand first", "a=x\ty\\:\n", `a = "\ty:"`, "a=\\\ty\\:\n"},
	{"a value below its key", "a = \\\n  x\n", "a = y ;; b = z", "a = \\\n  y\nb = z\n"},
	{"a continued entry removed", "x=1\n! on a\na=1,\\\n  # 2\nb=2\n", "a -", "x=1\nb=2\n"},
	{"a comment does not continue", "# x\\\na=1\n", "a = 2", "# x\\\na=2\n"},
	{"a backslash at the end", "a=1\\\n", "b = 2", "a=1\\\n\nb=2\n"},
	{"a key without a value", "a: 1\nb\n", `b = 2 ;; c = ""`, "a: 1\nb: 2\nc:\n"},
	{"old Mac lines", "a=1\rb=2\r", "a - ;; c = 3", "b=2\rc=3\r"},
	{"only comments", "# head\n", "a.b = 1", "# head\na.b=1\n"},
	{"a repeated key removed", "a=1\nb=2\n# on a\na=3\nc=4\n#---\na=5\n", "a - ;; c = 5", "b=2\nc=5\n#---\n"},
	{"a renamed key", "x=1\n# on a\na=\\u00e9,\\\n  b\nc=2\n", "a > z", "x=1\n# on a\nz=\\u00e9,\\\n  b\nc=2\n"},
	{"a new key in the first document", "a=1\n\n!--- \nb=2\n#---\nc=3\n", "z = 1", "a=1\nz=1\n\n!--- \nb=2\n#---\nc=3\n"},
	{"an empty first document", "#---\nb=2\n", "z = 1", "z=1\n#---\nb=2\n"},
	{"a divider stays", "a=1\n#---\nb=2\nc=3\n!---\n# on d\nd=4\n", "a - ;; b - ;; d -", "#---\nc=3\n!---\n"},
	{"no comment comes above a divider", "# head\na=1\n#---\nb=2\n", "a -", "# head\n\n#---\nb=2\n"},
	{"comments that divide nothing", "a=1\n#----\n #---\n#--- x\nb=2\n", "b - ;; z = 1", "a=1\nz=1\n"},
}

var propertiesFaults = []formatCase{
	{"a comment would start a document", "a=1\n#---\nb=s3\n\n# on c\nc=3\n", "b -", "b\n  without this key a comment would follow the #--- at line 2, and Spring would join the two documents\n  remove the key and that comment together, with type: diff"},
	{"a list", "", "a = [s3]", "a\n  a properties value cannot be a list"},
	{"a mapping", "", "a = {b: s3}", "a\n  a properties value cannot be a mapping\n  keys are flat, and one with dots is written whole: .[server.port]"},
	{"a list at the root", "", ". = [s3]", "a properties file cannot be a list"},
	{"a short escape", "a=1\nb=s3\\u12\n", "", "not valid properties at line 2: \\u must be followed by four hexadecimal digits\n  the text there reads: b=s3\\u12"},
}

var envEdits = []formatCase{
	{"export, quotes and comments stay", "export A=1 # one\nB='x' # two\nC=\"x\"\n", "A = 2 ;; B = $y ;; C = z", "export A=2 # one\nB='$y' # two\nC=\"z\"\n"},
	{"a key like its neighbours", "  export A='x'\n", "B = 2", "  export A='x'\n  export B='2'\n"},
	{"values that need quotes", "", "A = x y ;; B = x;y ;; C = x#y ;; D = http://x/?a=1", "A='x y'\nB='x;y'\nC='x#y'\nD=http://x/?a=1\n"},
	{"single quotes in the place of escapes", "A=\"x\"\nB=\"x\"\nC=x\n", `A = $2y$10 ;; B = '{"a":"\d"}' ;; C = "x\ny"`, "A='$2y$10'\nB='{\"a\":\"\\d\"}'\nC='x\ny'\n"},
	{"no needless escape", "", `A = "it's c:\\dir 5$"`, "A=\"it's c:\\dir 5$\"\n"},
	{"escaped line breaks stay so", "A=\"x\\ny\"\n", `A = "p\nq"`, "A=\"p\\nq\"\n"},
	{"a blank that was shielded", "A=$(date +%s)\nB=x\\ y\nC=${X:-a b}\n", "A = a b ;; B = a b ;; C = a b", "A='a b'\nB='a b'\nC='a b'\n"},
	{"braces after export", "export A=1\nB=1\n", "A = '{a,b}' ;; B = '{a,b}'", "export A='{a,b}'\nB={a,b}\n"},
	{"a renamed key", "X=1\n# on A\nA=$HOME/x # why\nB=\"a\\$\"\nC='1'\n", "A > Z ;; B > C", "X=1\n# on A\nZ=$HOME/x # why\nC=\"a\\$\"\n"},
	{"a copied value", "X=1\n# on A\nA=\"${H} $(x)\" # why\n", "A & Z", "X=1\n# on A\nA=\"${H} $(x)\" # why\nZ=\"${H} $(x)\"\n"},
	{"a copy over the same text", "A=$H\nB='$H'\n", "A & B", "A=$H\nB=$H\n"},
	{"a repeated key removed", "A=1\nB=2\nexport A=3\n", "A -", "B=2\n"},
	{"a new key below a backslash", "A=x\\\n", "B = 1", "A=x\\\n\nB=1\n"},
	{"no way out of a value", "A='x'\n", "A = \"'\\\"\\nB=$(x)`y`\\\\\"", "A=\"'\\\"\nB=\\$(x)\\`y\\`\\\\\"\n"},
	{"blanks that were bare", "A=-Xms1g -Xmx1g\n", "A = -Xms1g -Xmx2g", "A=-Xms1g -Xmx2g\n"},
	{"references stay, and none is added", "A=${H}/a\nB=\"$H/a\"\n", "A = ${H}/b ;; B = $H/$X", "A=${H}/b\nB=\"$H/\\$X\"\n"},
	{"many lines", "A=\"x\nB=y\"\nC='x\ny'\n", `A = "p\nq" ;; C -`, "A=\"p\nq\"\n"},
	{"empty values", "A=\nB= # why\nexport C\n", `A = 1 ;; B = 2 ;; C = 3 ;; D = ""`, "A=1\nB=2 # why\nexport C=3\nexport D=\n"},
	{"a key named export", "export=1\n", "export = 2", "export=2\n"},
	{"a removed key takes its comments", "# head\nA=1\n# on B\nB=2\nC=3\n", "A - ;; B -", "# head\nC=3\n"},
}

var envFaults = []formatCase{
	{"a key with a blank", "", "A␣B = s3", "\"A B\"\n  an env key is made of letters, digits, _, . and -"},
	{"a NUL", "", `A = "s3\0"`, "A\n  an env value cannot hold a NUL"},
	{"a command", "A=1\necho s3\n", "", "not valid env at line 2: a line must read KEY=value\n  the text there reads: echo s3"},
	{"an open quote", "A='s3\nB=1\n", "", "not valid env at line 1: the quote is never closed\n  the text there reads: A='s3"},
	{"a quote that a later one closes", "A=\"s3\nB=\"1\"\n", "", "not valid env at line 1: the quote is closed on a later line, and text follows it\n  the text there reads: A=\"s3"},
}

var textEdits = []formatCase{
	{"each step", "a\n# b\nc\nd\n", "0 = 1.10 ;; 2 - ;; 3 + e ;; 0 + true", "true\n1.10\n# b\nd\ne\n"},
	{"the last line removed", "a\nb\n", "1 -", "a\n"},
	{"all lines removed", "a\nb\n", ". = []", ""},
	{"an empty last line", "a", `1 + ""`, "a\n\n"},
	{"an empty text", "", "0 + a", "a\n"},
	{"mixed line ends", "a\r\nb\nc\r\n", ". = [a, x, b, y, z]", "a\r\nx\r\nb\ny\r\nz\r\n"},
}

var textFaults = []formatCase{
	{"a line break", "a\n", `0 = "s3\nb"`, "0\n  a line of text cannot hold a line break\n  make each line an item of the list"},
	{"a mapping for a line", "a\n", "0 = {k: s3}", "0\n  a line of text cannot be a mapping\n  quote a line that holds a colon or braces"},
	{"a mapping at the root", "a\n", ". = {k: s3}", "a text, which is a list of lines, cannot be a mapping"},
}
