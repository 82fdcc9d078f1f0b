package simulator

import (
	"crypto/hmac"
	"crypto/sha1"
	"encoding/base64"
	"maps"
	"net/url"
	"slices"
	"strings"
	"time"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
)

const maxEnforcedExpiry = 15 * time.Minute

// javaEscapes turns Go's query escaping into that of Java's URLEncoder, with %20 for a space.
var javaEscapes = strings.NewReplacer("+", "%20", "%2A", "*", "~", "%7E")

// authenticate returns the account that signed the request, or nil.
func (s *Server) authenticate(params url.Values, enforceExpiry bool) *cloud.Account {
	var signed []string
	protocol := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(params)) {
		lower, value := strings.ToLower(name), params.Get(name)
		if cloud.IsProtocolParam(lower) {
			protocol[lower] = value
		}
		if lower != "signature" {
			signed = append(signed, name+"="+javaEscapes.Replace(url.QueryEscape(value)))
		}
	}
	if !inTime(protocol["signatureversion"], protocol["expires"], enforceExpiry) {
		return nil
	}
	for _, user := range cloud.Users.All(s.cloud) {
		keys := user.KeysOf(protocol["apikey"])
		if keys.APIKey == "" {
			continue
		}
		mac := hmac.New(sha1.New, []byte(keys.SecretKey))
		mac.Write([]byte(strings.ToLower(strings.Join(signed, "&"))))
		if base64.StdEncoding.EncodeToString(mac.Sum(nil)) == protocol["signature"] {
			return user.Owner
		}
	}
	return nil
}

func inTime(signatureVersion, expires string, enforce bool) bool {
	if signatureVersion != "3" {
		return !enforce
	}
	deadline, ok := cloud.ParseTime(expires, time.UTC, time.RFC3339, cloud.ZonedLayout)
	left := time.Until(deadline)
	return ok && left >= 0 && (!enforce || left <= maxEnforcedExpiry)
}
