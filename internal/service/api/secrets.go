package api

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"io"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
)

const (
	// Shorter lines of user data are keywords, whose hiding would mangle the server's words.
	minSecretLine   = 6
	maxUnpackedSize = 4 << 20
)

// sentSecrets holds the secrets of all requests so far. A job may quote
// those of an earlier one: a start hands the router the user data and the password.
type sentSecrets struct {
	mu     sync.Mutex
	values url.Values
	// declared holds those that were given to Hide.
	declared []string
}

// Hide keeps values out of all later errors. It is for secrets that travel in parameters whose names do not show them to be secret.
func (c *Client) Hide(secrets ...string) {
	c.secrets.mu.Lock()
	defer c.secrets.mu.Unlock()
	c.secrets.declared = append(c.secrets.declared, secrets...)
}

func (s *sentSecrets) allDeclared() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.declared)
}

func (s *sentSecrets) remember(params url.Values) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for name := range params {
		if secretParam.MatchString(name) || name == "url" {
			if s.values == nil {
				s.values = url.Values{}
			}
			s.values.Add(name, params.Get(name))
		}
	}
}

// Redact hides every secret that has been sent in the text of a job's outcome. Errors of this package have been through it.
func (c *Client) Redact(text string) string {
	c.secrets.mu.Lock()
	sent := maps.Clone(c.secrets.values)
	c.secrets.mu.Unlock()
	return c.redact(text, sent)
}

// secretsIn returns the secret values, and user data also as its guest reads it: whole, and line by line.
func secretsIn(params url.Values) (secrets []string) {
	for name, values := range params {
		if name == "url" {
			for _, value := range values {
				_, passwords := SplitPasswords(value)
				secrets = append(secrets, passwords...)
			}
		}
		if !secretParam.MatchString(name) {
			continue
		}
		secrets = append(secrets, values...)
		if name != "userdata" {
			continue
		}
		for _, value := range values {
			content := decodeUserData(value)
			secrets = append(secrets, strings.TrimSpace(content))
			for line := range strings.Lines(content) {
				if line = strings.TrimSpace(line); len(line) >= minSecretLine {
					secrets = append(secrets, line)
				}
			}
		}
	}
	return secrets
}

// A Ceph key may hold a slash, which net/url would take for the start of the path.
var (
	userInfo      = regexp.MustCompile(`://[^:/@?]*:([^@?]+)@`)
	passwordQuery = regexp.MustCompile(`(?i)\?(?:.*&)?password=([^&]+).*`)
)

// SplitPasswords returns a URL without its credentials, and the passwords among them.
func SplitPasswords(address string) (bare string, passwords []string) {
	for _, form := range []struct {
		credentials *regexp.Regexp
		without     string
	}{{passwordQuery, ""}, {userInfo, "://"}} {
		if found := form.credentials.FindStringSubmatch(address); found != nil {
			address, passwords = strings.Replace(address, found[0], form.without, 1), append(passwords, found[1])
		}
	}
	return address, passwords
}

// decodeUserData returns as much as can be decoded.
func decodeUserData(encoded string) string {
	content, _ := base64.StdEncoding.DecodeString(encoded)
	if packed, err := gzip.NewReader(bytes.NewReader(content)); err == nil {
		content, _ = io.ReadAll(io.LimitReader(packed, maxUnpackedSize))
	}
	return string(content)
}
