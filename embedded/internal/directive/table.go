package directive

// This file is the table of dialects. The regular expressions match a line as
// [line.text] spells it. Each row names where its facts come from. In
// programs_test.go the real programs judge all but Fluentd and Fluent Bit.

// Nginx follows ngx_conf_file.c, and the manuals of the access, log, map, geo, rewrite and upstream modules.
var Nginx = &Dialect{
	name: "nginx", scan: scanNginx, blocks: braces, terminator: ";", codeSuffix: "_by_lua_block", separator: " ", indentation: "    ",
	advice: "put quotes around an argument that holds ; { } or #, and close every quote",
	order: []precedence{
		{upper: all(`^load_module `), lower: all(` \{$`)},
		{upper: all(`^log_format `), lower: all(`^access_log |^include .*\*`), deep: true},
		{upper: captured(`^log_format (\S+)`), lower: captured(`^access_log \S+ (\S+)`), deep: true, reason: declares},
		{upper: all(`^(allow|deny) `), lower: all(`^(allow|deny) ["']?all["']?$`), reason: catches},
		{upper: all(`^(if|rewrite|set) `), lower: all(`^return `), reason: catches},
		{upper: all(`^(hash|ip_hash|least_conn|least_time|random)( |$)`), lower: all(`^keepalive `)},
		{upper: all(`^(hostnames|ranges)$`), lower: all(`.`)},
	},
	limits: []limit{
		needsValue(like(`^\S+$`).except(`^(break|empty_gif|f4f|flv|hls|hostnames|internal|ip_hash|least_conn|mp4|ntlm|random|ranges|` +
			`proxy_recursive|stub_status|volatile|api|fair|health_check|sticky|zone_sync|check_status|vhost_traffic_status_(zone|display))$`)),
		needsArguments(`^(geo|if|limit_except|location|map|split_clients|upstream) \{$`),
		{like(`^if .* \{$`).except(`^if \(.*\) \{$`), "takes a condition only in parentheses", `write it as "@": ($name = value)`},
		{hasLongNginxWord, "takes no argument of 4,096 bytes or more", "put its parts into variables, with set or map"},
	},
}

// Corefile follows the Caddyfile parser that CoreDNS uses, and the manuals of the acl, forward and import plugins.
var Corefile = &Dialect{
	name: "Corefile", program: "CoreDNS", scan: scanCorefile, blocks: braces, optionalBlocks: true, separator: " ", indentation: "    ",
	advice: "put double quotes around an argument that holds #, close every quote, and write a block as a mapping",
	order: []precedence{
		{upper: captured(`^\((\S+)\) \{$`), lower: captured(`^import (\S+)$`), deep: true, reason: declares},
		{upper: all(`^forward `).except(`^forward \. `), lower: all(`^forward \. `), reason: catches},
		{upper: all(`^(allow|block|drop|filter)( |$)`), lower: all(`^(allow|block|drop|filter)$`), reason: catches},
	},
	limits: []limit{needsValue(like(`^(bind|file|forward|grpc|import|rewrite|root)$`))},
	// A block at the top is a server, unless it has the name of a plugin.
	needsSection: unlike(`^import | \{$`).or(like(`^(acl|auto|cache|dnssec|errors|etcd|file|forward|grpc|header|health|hosts|` +
		`k8s_external|kubernetes|loadbalance|log|ready|rewrite|secondary|template|transfer|view) `)),
}

// HAProxy follows sections 2, 4 and 7 of its configuration manual, and parse_line in tools.c.
var HAProxy = &Dialect{
	name: "HAProxy", scan: scanHAProxy, blocks: keywords, separator: " ", indentation: "    ",
	sections: []string{
		"global", "defaults", "frontend", "backend", "listen", "acme", "cache", "crt-store", "fcgi-app", "http-errors",
		"log-forward", "log-profile", "mailers", "peers", "program", "resolvers", "ring", "traces", "userlist",
		"spoe-agent", "spoe-group", "spoe-message",
	},
	advice: "put quotes around an argument that holds #, and close every quote",
	order: []precedence{
		{upper: all(`^global \{$`), lower: all(` \{$`).except(`^global `)},
		{upper: all(`^defaults .*\{$`), lower: all(`^(backend|frontend|listen) .*\{$`)},
		{upper: all(`^default-server `), lower: all(`^server(-template)? `)},
		{upper: all(`^acl `), lower: all(`^(http-(request|response|after-response)|tcp-(request|response)|redirect|use_backend|use-server) | (if|unless) `)},
		{upper: captured(`^acl (\S+)`), lower: about(` (if|unless) `, captured(` !*(\S+)`)), reason: declares},
		// A rule without a condition that ends the search hides the later ones of its kind.
		{upper: captured(`^(use_backend|http-request|tcp-request \w+) `), reason: catches, lower: captured(
			`^(use_backend) [^ %]+$|^(http-request) (?:allow|deny|reject|tarpit)(?: (?:deny_)?status \d+)?$|^(tcp-request \w+) (?:accept|reject)$`)},
	},
	limits: []limit{
		needsValue(like(`^(acl|bind|chroot|cookie|default_backend|errorfile|group|http-(check|request|response|reuse)|log|log-format|maxconn|` +
			`mode|nameserver|nbthread|option|pidfile|redirect|retries|server|stats|tcp-(check|request|response)|timeout|use_backend|user)$`)),
		needsArguments(`^\S+ \{$`).except(`^(defaults|global|crt-store|traces) `),
		{unlike(haproxyWithVariables), "takes a $ between double quotes only as the start of a variable", `write \$, or use single quotes`},
		{unlike(haproxyWithEscapes), `takes \x only with two hexadecimal digits`, `write \\x, or use single quotes`},
		{hasEmptyHAProxyWord, "ignores the rest of a line from an empty argument on", "leave the argument out"},
		{hasManyHAProxyWords, "takes at most 64 words on a line", "spread the values over several lines of the name"},
	},
	needsSection: unlike(` \{$`),
}

// FluentBit follows the reader of the classic format, src/config_format/flb_cf_fluentbit.c.
// Keys are looked up in any letter case, in src/flb_kv.c.
var FluentBit = &Dialect{
	name: "Fluent Bit", scan: scanFluentBit, blocks: brackets, separator: " ", indentation: "    ",
	advice:       "a value is the rest of its line",
	ignoresCase:  true,
	limits:       []limit{{like(`^\S+$`), "refuses a key without a value", "remove the key instead"}},
	needsSection: unlike(`^@| \{$`),
}

// Fluentd follows lib/fluent/config/v1_parser.rb and literal_parser.rb. An event
// goes through the filters above the first match that takes its tag, and no further.
var Fluentd = &Dialect{
	name: "Fluentd", scan: scanFluentd, blocks: tags, separator: " ", indentation: "  ",
	advice:     "put quotes around the whole value, unless it is valid JSON",
	lastCounts: true, includes: []string{"@include", "include"}, arrays: true,
	order: []precedence{
		{upper: about(`^(filter|match) .*\{$`, widerTagPatterns), lower: about(`^match .*\{$`, tagPatterns), reason: catches},
	},
	limits: []limit{
		needsValue(like(`^@(id|include|label|log_level|type)$`)),
		needsArguments(`^(label|worker) \{$`),
		{
			like(`^\S+ "`).except(`^\S+ "(?:[^\\]|\\[^[:alnum:]]|\\[bfnrt]|#\{.*\})*$`),
			"refuses an unknown escape between double quotes", "use single quotes, or double the backslash",
		},
		{like(`^\S+ [\[{]`).except(`^(?:[^\\]|\\["\\/bfnrtu])*$| \{$`), "drops the backslash of an unknown escape in JSON", "double the backslash"},
		{
			like(`^@`).except(`^@(id|include|label|log_level|type)( |$)`).within(`^(|filter|match|source|system)$`),
			"keeps the names that start with @ for itself", "it knows @type, @id, @label, @log_level and @include",
		},
	},
}

// Apache follows ap_getword_conf in util.c, and the manuals of the core, alias, proxy and rewrite modules.
var Apache = &Dialect{
	name: "Apache", scan: scanApache, blocks: tags, joinsLines: true, separator: " ", indentation: "  ",
	advice:      "a backslash at the end would join the next line",
	ignoresCase: true,
	order: []precedence{
		{
			upper: captured(`(?i)^LoadModule (\w+)_module `), deep: true, reason: declares,
			lower: captured(`(?i)^IfModule "?!?(?:(\w+)_module|mod_(\w+)\.c)`),
		},
		{upper: captured(`(?i)^Define (\S+)`), lower: captured(`\$\{([^}]+)\}|(?i:^IfDefine) !?(\S+)`), deep: true, reason: declares},
		{upper: prefixes(captured(`(?i)^ProxyPass "?(/[^" ]*)`)), lower: captured(`(?i)^ProxyPass "?(/[^" ]*)`), reason: catches},
		{upper: prefixes(captured(`(?i)^(?:Script)?Alias "?(/[^" ]*)`)), lower: captured(`(?i)^(?:Script)?Alias "?(/|/[^" ]*/)"? `), reason: catches},
	},
	guards: &guards{name: "RewriteCond", guarded: "RewriteRule"},
	limits: []limit{
		needsValue(like(`^\S+$`).except(`(?i)^SSLRequireSSL$`)),
		needsArguments(`(?i)^((Directory|Files|Location|Proxy)(Match)?|(Else)?If\w*|Limit(Except)?|VirtualHost) \{$`),
		{unlike(`^(?:` + apacheWord + `)*$`), "would read an open quote up to the end of the line", "close the quote, or put the whole argument in the other kind of quotes"},
		noComment(like(`^(?:` + apacheWord + `)*#(?: |$)`)),
	},
}

// Conf follows Redis's loadServerConfigFromString in config.c, and sdssplitargs in sds.c.
var Conf = &Dialect{
	name: "conf", program: "Redis", scan: scanConf, separator: " ",
	advice:      "close every quote, and put a blank after it",
	ignoresCase: true,
	limits: []limit{
		needsValue(like(`^\S+$`)),
		// A password may start with #, and in a user's rules that marks a password's hash.
		noComment(like(`^` + redisText + ` #(?: |$)`).or(like(`^\S+ ` + redisText + ` #`).except(`(?i)^(sentinel|user) `))),
	},
}

// PostgreSQL follows guc-file.l, and "Setting Parameters" in its manual.
var PostgreSQL = &Dialect{
	name: "PostgreSQL", scan: scanPostgreSQL, separator: " = ",
	quoting:     &quoting{mark: '\'', spell: pgSpell, isPlain: func(value string) bool { return pgPlain().MatchString(value) }},
	ignoresCase: true,
	lastCounts:  true, includes: []string{"include", "include_dir", "include_if_exists"},
}
