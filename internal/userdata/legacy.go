package userdata

import (
	"encoding/base64"
	"regexp"
)

var sha1Digest = regexp.MustCompile(`^[0-9a-f]{40}$`)

// LooksLikeLegacyHash reports whether a value in state has the form of the SHA-1 that 0.6.0 kept.
func LooksLikeLegacyHash(stored string) bool {
	return sha1Digest.MatchString(stored)
}

// LegacyHash is what 0.6.0 kept in state: the SHA-1 of the argument as written, undecoded.
func LegacyHash(argument string) string {
	return Content(argument).Hash()
}

// SentByLegacy is the content that 0.6.0 delivered for an argument. It took
// whatever is valid base64 for base64, so "test" arrived as three bytes.
func SentByLegacy(argument string) Content {
	if decoded, err := base64.StdEncoding.DecodeString(argument); err == nil {
		return decoded
	}
	return Content(argument)
}
