package api

import (
	"encoding/json"
	"net/http"
	"time"
)

var (
	Backoff       = backoff
	PollInterval  = pollInterval
	RequestedWait = requestedWait
	Signature     = signature
)

const Outage = outage

func Rows(reply json.RawMessage) []json.RawMessage {
	p, _ := parsePage(reply)
	return p.rows
}

// FailingSince backdates the start of an outage, which saves waiting for one.
func (c *Client) FailingSince(at time.Time) { c.health.failed(at) }

// SendThrough takes the network's place, so that a test can run on a fake clock.
func (c *Client) SendThrough(transport http.RoundTripper) { c.http.Transport = transport }
