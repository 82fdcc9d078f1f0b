package api

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"
)

// open takes a reply out of its envelope, or says what answered in CloudStack's place.
func (c *Client) open(req Request, params url.Values, reply httpReply) (json.RawMessage, error) {
	key, body := soleField(reply.body)
	// Another service's JSON must never pass for an empty list. createLBStickinessPolicy answers under its bare name.
	ours := strings.HasSuffix(key, "response") || strings.EqualFold(key, req.Command)
	if body == nil || (!ours && (req.reads() || reply.status != http.StatusOK)) {
		return nil, c.foreignReply(req, params, reply)
	}
	refusal := &Error{Command: req.Command}
	if !bytes.Contains(body, []byte(`"errorcode"`)) || json.Unmarshal(body, refusal) != nil || refusal.Code == 0 {
		if reply.status == http.StatusOK && req.answers(key, body) {
			return body, nil
		}
		return nil, c.foreignReply(req, params, reply)
	}
	refusal.Text = c.redact(refusal.Text, params)
	if refusal.Code == http.StatusTooManyRequests || gatewayFailure(refusal.Code) {
		return nil, undelivered(req, refusal.Code, reply.header, refusal)
	}
	return nil, refusal
}

// soleField returns the field of a JSON object that holds just one object.
func soleField(raw []byte) (string, json.RawMessage) {
	var fields map[string]json.RawMessage
	if json.Unmarshal(raw, &fields) == nil && len(fields) == 1 {
		for key, value := range fields {
			if value[0] == '{' {
				return key, value
			}
		}
	}
	return "", nil
}

func gatewayFailure(status int) bool {
	return status >= http.StatusBadGateway && status <= http.StatusGatewayTimeout
}

func (c *Client) foreignReply(req Request, params url.Values, reply httpReply) error {
	body := bytes.TrimSpace(reply.body)
	if reply.status == http.StatusOK && (len(body) == 0 || body[0] == '{' && !json.Valid(body)) {
		cause := fmt.Errorf("the reply from %s was cut short: it is not complete JSON", c.endpoint.Host)
		return &deliveryError{command: req.Command, cause: cause, reached: true, transient: true}
	}
	what := "something that is not a CloudStack API reply"
	if key, _ := soleField(body); reply.status == http.StatusOK && strings.HasSuffix(key, "response") {
		cause := fmt.Errorf("%s answered with a %.60q that is not this command's reply", c.endpoint.Host, key)
		return &deliveryError{command: req.Command, cause: cause, reached: true, transient: true}
	}
	if bytes.HasPrefix(body, []byte("<")) {
		what = "an HTML page instead of a CloudStack API reply"
	}
	cause := fmt.Sprintf("%s answered HTTP %d with %s", c.endpoint.Redacted(), reply.status, what)
	// A successful reply may hold anything, such as another command's secrets.
	if gist := c.excerpt(body, params); gist != "" && (reply.status != http.StatusOK || body[0] == '<') {
		cause += fmt.Sprintf(" (%q)", gist)
	}
	if target, err := url.Parse(reply.header.Get("Location")); err == nil && target.String() != "" {
		target.RawQuery, target.Fragment = "", ""
		cause += ", redirecting to " + c.redact(target.Redacted(), params)
	}
	switch {
	case reply.status >= http.StatusInternalServerError || reply.status == http.StatusTooManyRequests:
	case strings.HasSuffix(c.endpoint.Path, apiPath):
		cause += ". Check `api_url`, and whether a proxy or a login page stands before the API"
	default:
		cause += ". `api_url` lacks the API's path, which normally is " + apiPath
	}
	return undelivered(req, reply.status, reply.header, errors.New(cause))
}

func undelivered(req Request, status int, header http.Header, cause error) *deliveryError {
	return &deliveryError{
		command: req.Command,
		cause:   cause,
		// A gateway's 5xx does not say whether it had passed the request on.
		reached:    status >= http.StatusInternalServerError || status == http.StatusOK,
		transient:  status >= http.StatusInternalServerError || status == http.StatusTooManyRequests,
		throttled:  status == http.StatusTooManyRequests,
		retryAfter: requestedWait(header, cause.Error()),
	}
}

func requestedWait(header http.Header, text string) time.Duration {
	if match := throttleWait.FindStringSubmatch(text); match != nil {
		if ms, err := strconv.Atoi(match[1]); err == nil {
			return time.Duration(ms) * time.Millisecond
		}
	}
	if seconds, err := strconv.Atoi(header.Get("Retry-After")); err == nil {
		return time.Duration(seconds) * time.Second
	}
	if date, err := http.ParseTime(header.Get("Retry-After")); err == nil {
		return time.Until(date)
	}
	return 0
}
