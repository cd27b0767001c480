package config

import "regexp"

// postgresURL allows one @, before the host: with any other, part of a password would be read as something else.
var postgresURL = regexp.MustCompile(`^postgres(ql)?://([^@/?#]*@)?[^@]*$`)

func (c *Config) validateIndex(found *problems) {
	if c.Index != "" && !postgresURL.MatchString(string(c.Index)) {
		found.add("index", "must be a URL such as postgres://user:password@host:5432/database, with any @, /, ? or # in the password percent-encoded")
	}
}
