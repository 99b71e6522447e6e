package directive

import "testing"

const (
	noValue   = " refuses this directive without a value\n  remove the directive, or write '\"\"' for an empty string"
	noRemark  = " has no comment beside a value, and would take it for more arguments\n  leave the comment out, or put quotes around the argument"
	noList    = " reads only the last line of a parameter, so it cannot take a list\n  set the whole value as text, such as a,b"
	twoRules  = "RewriteCond a b\nRewriteRule 1 -\nRewriteCond c d\nRewriteRule 2 -\n"
	twoZones  = "timezone = 's3'\nTimeZone = 's3b'\n"
	laterACLs = "frontend f\n  acl a path /a\n  http-request deny if a\n  acl b path /b\n  use_backend x if b\n"
)

// factCases are about what the programs make of a text: order, case, limits and overrides.
var factCases = map[*Dialect][]editCase{
	Nginx: {
		{"a module", "pid p;\n# on events\nevents {}\nhttp {}\n", "load_module = [a, b]", "pid p;\nload_module a;\nload_module b;\n# on events\nevents {}\nhttp {}\n"},
		{"a format above a server that logs", "gzip on;\nserver {\n  access_log f;\n}\n", "log_format = s $uri", "gzip on;\nlog_format s $uri;\nserver {\n  access_log f;\n}\n"},
		{"a log below its format", "access_log a;\nlog_format s $uri;\n", "access_log|1 + b s ;; access_log|1 + c", "access_log a;\naccess_log c;\nlog_format s $uri;\naccess_log b s;\n"},
		{"one more deny", "deny 1;\ndeny all;\n", "deny|2 + 2", "deny 1;\ndeny 2;\ndeny all;\n"},
		{"deny all below the allows", "deny 1;\nallow 2;\nroot r;\n", "deny|1 + all", "deny 1;\nallow 2;\ndeny all;\nroot r;\n"},
		{"an order within a new block", "", "l = {deny: all, allow: [1, 2]}", "l {\n    allow 1;\n    allow 2;\n    deny all;\n}\n"},
		{"an order within a line", "l { deny all; }\n", "l|allow = 1", "l { allow 1; deny all; }\n"},
		{"above a conditional", "{{ if .A }}\nx 1;\ndeny all;\n{{ end }}\n", "allow = 1", "allow 1;\n{{ if .A }}\nx 1;\ndeny all;\n{{ end }}\n"},
		{"not below a conditional deny", "{{ if .A }}\nallow 1;\ndeny all;\n{{ end }}\n", "allow|1 + 2", "allow 2;\n{{ if .A }}\nallow 1;\ndeny all;\n{{ end }}\n"},
		{"a reordering is the patch's own", "deny 1;\ndeny all;\n", "deny|0 > deny|1", "deny all;\ndeny 1;\n"},
		{"a rewrite above a return", "return 404;\n", "rewrite = ^/a /b", "rewrite ^/a /b;\nreturn 404;\n"},
		{"a method above keepalive", "server a;\nkeepalive 8;\n", "least_conn = ''", "server a;\nleast_conn;\nkeepalive 8;\n"},
		{"a rename keeps its place", "a 1;\n# on b\nb 2; # why\nb 3;\nc 4;\n", "b > z", "a 1;\n# on b\nz 2; # why\nz 3;\nc 4;\n"},
		{"a module's own flag", "own_flag;\n", "other_flag = ''", "own_flag;\nother_flag;\n"},

		{"a format that comes too late", "server {\n}\nlog_format s3 $uri;\n", "server|access_log = f s3", "server\n  this would stand above the log_format of line 3, which it needs\n  move one of the two, with type: diff"},
		{"no value", "root s3;\n", "root = ''", "root\n  nginx" + noValue},
		{"no arguments", "", "location = {root: s3}", "location\n  nginx refuses this block without arguments\n  give them under \"@\""},
		{"a bare condition", "", `if = {"@": $s3}`, "if\n  nginx takes a condition only in parentheses\n  write it as \"@\": ($name = value)"},
	},
	Corefile: {
		{"a zone above the root", ". {\n  forward . a\n}\n", ".|forward|1 + corp b", ". {\n  forward corp b\n  forward . a\n}\n"},
		{"an import at the top", ". {\n}\n", "import = more/*", ". {\n}\nimport more/*\n"},
		{"a snippet of directives", "log\nown {\n}\n", "cache = 30", "log\nown {\n}\ncache 30\n"},

		{"a directive at the top", ". {\n}\n", "cache = s3", "cache" + outside},
		{"a plugin's block at the top", ". {\n}\n", "cache = {prefetch: s3}", "cache" + outside},
		{"a server that becomes a directive", "a {\n}\nb {\n}\n", "a = s3", "a" + outside},
		{"no value", ". {\n  forward . s3\n}\n", ".|forward = ''", "[.].forward\n  CoreDNS" + noValue},
	},
	HAProxy: {
		{"an acl above all rules", laterACLs, "frontend|acl|2 + c path /c", "frontend f\n  acl a path /a\n  acl c path /c\n  http-request deny if a\n  acl b path /b\n  use_backend x if b\n"},
		{"rules below their acl", laterACLs, "frontend|http-request|1 + deny if !b ;; frontend|http-request|2 + allow if a", "frontend f\n  acl a path /a\n  http-request deny if a\n  acl b path /b\n  http-request deny if !b\n  http-request allow if a\n  use_backend x if b\n"},
		{"a rule above a last one", "frontend f\n  http-request deny\n", "frontend|http-request|1 + allow if { path /a }", "frontend f\n  http-request allow if { path /a }\n  http-request deny\n"},
		{"defaults above the proxies", "global\n\nbackend b\n  server s a\n", "defaults = {mode: http} ;; backend|default-server = check", "global\n\ndefaults\n  mode http\n\nbackend b\n  default-server check\n  server s a\n"},
		{"variables", "global\n", `global|a = '"${A-b} $C \$" ''$'' $ \x41'`, "global\n    a \"${A-b} $C \\$\" '$' $ \\x41\n"},

		{"a rule above its acl", laterACLs, "frontend|http-request|0 + deny if b s3", "frontend.http-request.0\n  this would stand above the acl of line 4, which it needs\n  move one of the two, with type: diff"},
		{"a $ that is no variable", "global\n", `global|a = '"s3$"'`, "global.a\n  HAProxy takes a $ between double quotes only as the start of a variable\n  write \\$, or use single quotes"},
		{"half an escape", "global\n", `global|a = 's3\xZ'`, "global.a\n  HAProxy takes \\x only with two hexadecimal digits\n  write \\\\x, or use single quotes"},
		{"an empty argument", "global\n", `global|a = '"" s3'`, "global.a\n  HAProxy ignores the rest of a line from an empty argument on\n  leave the argument out"},
		{"a directive that ends like a block", "global\n", "a = 's3 {'", "a" + outside},
		{"no value", "global\n", "global|maxconn = ''", "global.maxconn\n  HAProxy" + noValue},
	},
	FluentBit: {
		{"two spellings are one name", "[Filter]\n  Add a\n  add b\n", "FILTER|ADD|2 + c ;; filter|add|1 = d", "[Filter]\n  Add a\n  add d\n  Add c\n"},
	},
	Fluentd: {
		{"above the match for all", "<match a>\n</match>\n\n<match **>\n</match>\n", `match|2 + {"@": b}`, "<match a>\n</match>\n\n<match b>\n</match>\n\n<match **>\n</match>\n"},
		{"above the match for its tags", "<match x>\n</match>\n<match y a.**>\n</match>\n", `filter = {"@": a.b.*}`, "<match x>\n</match>\n<filter a.b.*>\n</filter>\n<match y a.**>\n</match>\n"},
		{"a match below its filters", "<match x>\n</match>\n<filter a>\n</filter>\n", `match|1 + {"@": "**"}`, "<match x>\n</match>\n<filter a>\n</filter>\n<match **>\n</match>\n"},
		{"a new array", "", "k = [a, 1, true]", "k [\"a\", 1, true]\n"},
		{"an array is edited", "k [1,  \"x\"] # c\n", "k|2 + 3 ;; k|1 = y", "k [1,  \"y\",  3] # c\n"},
		{"an array of objects", "k [{\"a\": 1}]\n", "k|0|a = 2", "k [{\"a\": 2}]\n"},
		{"an array is emptied", "k [1]\n", "k = []", "k []\n"},
		{"includes repeat", "@include a\n", "@include|1 + b", "@include a\n@include b\n"},
		{"Ruby has its own escapes", "", `k = '"\t\. #{/\d/}"'`, "k \"\\t\\. #{/\\d/}\"\n"},

		{"a second line", "k s3\n", "k|1 + b", "k\n  Fluentd" + noList + ` or '["a", "b"]'`},
		{"a list over text", "k s3\n", "k = [a]", "k\n  Fluentd" + noList + ` or '["a", "b"]'`},
		{"an array with a comment", "k [ # c\n\"s3\"]\n", "k = [a]", "k\n  the array is not plain JSON, so it cannot be edited as a list\n  select an item by its index, or set the whole value as text"},
		{"an unknown escape", "", `k = '"s3\d"'`, "k\n  Fluentd refuses an unknown escape between double quotes\n  use single quotes, or double the backslash"},
		{"a reserved name", "<match>\n</match>\n", "match|@tpye = s3", "match.@tpye\n  Fluentd keeps the names that start with @ for itself\n  it knows @type, @id, @label, @log_level and @include"},
	},
	Apache: {
		{"a path above a wider one", "ProxyPass /x a\nproxypass / b\n", "ProxyPass|2 + /api c", "ProxyPass /x a\nProxyPass /api c\nproxypass / b\n"},
		{"a condition with its new rule", twoRules, "RewriteRule|2 + 3 - ;; rewritecond|2 + e f", twoRules + "RewriteCond e f\nRewriteRule 3 -\n"},
		{"a condition for the only rule", "RewriteRule 1 -\n", "RewriteCond = a b", "RewriteCond a b\nRewriteRule 1 -\n"},
		{"a rule goes with its condition", twoRules, "RewriteRule|0 - ;; RewriteCond|0 -", "RewriteCond c d\nRewriteRule 2 -\n"},
		{"quotes and marks within words", "", `H = 'it''s #fff "a # \" b"'`, "H it's #fff \"a # \\\" b\"\n"},

		{"a condition for no one rule", twoRules, "RewriteCond|2 + s3 f", "RewriteCond.2\n  a RewriteCond applies only to the next RewriteRule, and it is unclear which one is meant\n  add it in one entry with its new RewriteRule, or use type: diff"},
		{"a rule leaves its condition", twoRules, "RewriteRule|0 -", "the RewriteCond of line 1 is for the RewriteRule of line 2, and would come to apply to another\n  remove it with its RewriteRule, or use type: diff"},
		{"an open quote", "", `H = 'set "s3'`, "H\n  Apache would read an open quote up to the end of the line\n  close the quote, or put the whole argument in the other kind of quotes"},
		{"a comment", "Listen 80\n", "Listen = 's3 # why'", "Listen\n  Apache" + noRemark},
		{"two new spellings", "", "L = {Header: s3, header: b}", "L\n  Header and header are the same name to Apache"},
	},
	Conf: {
		{"marks that are no comment", "", "requirepass = '#a' ;; user = 'a on #5e88' ;; masterauth = =b", "requirepass #a\nuser a on #5e88\nmasterauth =b\n"},
		{"another program's flags", "rtcsync\n", "noclientlog = ''", "rtcsync\nnoclientlog\n"},

		{"a name that is a template", "flag\n", "{{a}} = ''", "{{a}}\n  conf" + oneWord},
		{"no value", "save s3\n", "save = ''", "save\n  Redis" + noValue},
		{"a comment", "", "maxmemory = 's3 #why'", "maxmemory\n  Redis" + noRemark},
		{"assignments", "a 1\nb.c = s3\n", "?", "not valid conf at line 2: the line is a key, = and a value, and not a name with its arguments\n  the line reads: b.c = s3\n  for such a file give format: ini"},
	},
	PostgreSQL: {
		{"the last of two", twoZones, "timezone|1 = CET", "timezone = 's3'\nTimeZone = 'CET'\n"},
		{"one line for two", twoZones, "timezone = [CET]", "timezone = 'CET'\n"},
		{"includes repeat", "include 'a'\n", "include|1 + b.conf", "include 'a'\ninclude 'b.conf'\n"},

		{"the first of two", twoZones, "timezone|0 = CET", "timezone.0\n  line 2 sets TimeZone again, and only the last line counts\n  select that line, with the index -1"},
		{"a second line", "a = s3\n", "A|1 + b", "a\n  PostgreSQL" + noList + ", or change it with replace"},
		{"a new list", "", "a = [s3, b]", "a\n  PostgreSQL" + noList + ", or change it with replace"},
	},
}

func TestFacts(t *testing.T) { checkCases(t, factCases) }
