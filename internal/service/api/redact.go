package api

import (
	"cmp"
	"html"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

const (
	// The CLI takes a word in square brackets for a colour, and prints nothing of it.
	hidden     = "(hidden)"
	maxExcerpt = 200
	// Hiding a shorter value would mangle ordinary words.
	minSecretLength = 4
)

var (
	secretParam = regexp.MustCompile(`(?i)apikey|signature$|secret|password$|privatekey|psk|^userdata$`)
	// This also catches a value that a gateway cut short or encoded in its own way.
	quotedSecret = regexp.MustCompile(`(?i)(apikey|signature|secretkey|password|psk|userdata)(=|%3D|%253D|&#61;|&#x3D;|\\u003d|"\s*:\s*\[?")[^\s"<]*`)
	pageTitle    = regexp.MustCompile(`(?is)<title[^>]*>(.*?)</title>`)
	markup       = regexp.MustCompile(`(?s)<[^>]*>`)
)

// redact hides the keys, the request's secrets and those given to Hide in text that came from outside.
func (c *Client) redact(text string, params url.Values) string {
	secrets := slices.Concat(secretsIn(params), c.secrets.allDeclared(), []string{c.config.APIKey, c.config.SecretKey})
	// A secret that is part of another must not break that one up first.
	slices.SortFunc(secrets, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	for _, secret := range slices.Compact(secrets) {
		// Base64 padding is the part that is escaped in the most ways, and tells nothing.
		if secret = strings.TrimRight(secret, "="); len(secret) < minSecretLength {
			continue
		}
		escaped := url.QueryEscape(secret)
		for _, form := range []string{secret, escaped, url.QueryEscape(escaped), strings.ReplaceAll(secret, "/", `\/`)} {
			text = strings.NewReplacer(form, hidden, strings.ToLower(form), hidden).Replace(text)
		}
	}
	return quotedSecret.ReplaceAllString(text, "$1="+hidden)
}

// excerpt is the gist of a page that is not CloudStack's.
func (c *Client) excerpt(body []byte, params url.Values) string {
	if title := pageTitle.FindSubmatch(body); title != nil {
		body = title[1]
	}
	text := c.redact(html.UnescapeString(string(markup.ReplaceAll(body, []byte(" ")))), params)
	words := strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || !unicode.IsPrint(r) })
	if runes := []rune(strings.Join(words, " ")); len(runes) > maxExcerpt {
		return string(runes[:maxExcerpt]) + "..."
	}
	return strings.Join(words, " ")
}

// loggable names every parameter, but shows only values that cannot be secrets.
func loggable(params url.Values) string {
	var shown []string
	for _, name := range slices.Sorted(maps.Keys(params)) {
		identifies := strings.HasSuffix(name, "id") || strings.HasSuffix(name, "ids") || name == "name" || name == "page"
		if identifies && !strings.Contains(name, "[") {
			name += "=" + params.Get(name)
		}
		shown = append(shown, name)
	}
	return strings.Join(shown, " ")
}
