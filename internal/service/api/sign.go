package api

import (
	"crypto/hmac"
	"crypto/sha1" //nolint:gosec // The API's signature is HMAC-SHA1.
	"encoding/base64"
	"maps"
	"net/url"
	"slices"
	"strings"
	"time"
)

// A server that enforces timestamps refuses one over 15 minutes ahead, so this
// allows for a clock that is five minutes fast or ten slow.
const signatureLife = 10 * time.Minute

// The server encodes values as Java does, which differs from Go in these three.
var javaEscapes = strings.NewReplacer("+", "%20", "%2A", "*", "~", "%7E")

func (c *Client) signed(req Request, now time.Time) url.Values {
	params := req.With("command", req.Command).Params
	params.Set("response", "json")
	params.Set("apiKey", c.config.APIKey)
	params.Set("signatureversion", "3")
	params.Set("expires", now.UTC().Add(signatureLife).Format("2006-01-02T15:04:05-0700"))
	params.Set("signature", signature(params, c.config.SecretKey))
	return params
}

func signature(params url.Values, secret string) string {
	pairs := make([]string, 0, len(params))
	for _, name := range slices.Sorted(maps.Keys(params)) {
		pairs = append(pairs, name+"="+javaEscapes.Replace(url.QueryEscape(params.Get(name))))
	}
	mac := hmac.New(sha1.New, []byte(secret))
	mac.Write([]byte(strings.ToLower(strings.Join(pairs, "&"))))
	return base64.StdEncoding.EncodeToString(mac.Sum(nil))
}

// SignsWith reports whether an API key is the client's own.
func (c *Client) SignsWith(apiKey string) bool {
	return apiKey == c.config.APIKey
}
