package api

import (
	"encoding/json"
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
