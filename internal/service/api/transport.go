package api

import (
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"regexp"
	"strings"
	"sync/atomic"
	"time"

	"github.com/hashicorp/terraform-plugin-log/tflog"
)

const (
	apiPath        = "/client/api"
	maxReplyBytes  = 64 << 20
	maxGETUserData = 4096
	// An endpoint that has never answered gets less time than one known to be alive.
	firstReplyTimeout = 30 * time.Second
	replyTimeout      = 60 * time.Second
)

// admitsGET matches the commands that a server which enforces POST is sure to take by GET.
var admitsGET = regexp.MustCompile(`^(get|list|query|find)`)

var errReplyTooLarge = fmt.Errorf("the reply is larger than the limit of %d MiB", maxReplyBytes>>20)

// attempt signs and sends a request once, and returns the body inside its envelope.
func (c *Client) attempt(ctx context.Context, req Request) (json.RawMessage, error) {
	if size := len(req.Params.Get("userdata")); c.config.GETOnly && size > maxGETUserData {
		return nil, fmt.Errorf("the user data is %d characters in base64, and a GET request carries at most %d:"+
			" turn the provider's `http_get_only` off", size, maxGETUserData)
	}
	if err := c.throttle.await(ctx); err != nil {
		return nil, err
	}
	if err := sleep(ctx, c.limiter.Reserve().Delay()); err != nil {
		return nil, err
	}
	limit := c.replyLimit(ctx, req)
	bounded, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	var connected atomic.Bool
	bounded = httptrace.WithClientTrace(bounded, &httptrace.ClientTrace{
		GotConn: func(httptrace.GotConnInfo) { connected.Store(true) },
	})

	started := time.Now()
	params := c.signed(req, started)
	reply, err := c.exchange(bounded, c.endpoint, req, params)
	if moved := c.movedTo(reply); moved != nil {
		reply, err = c.exchange(bounded, moved, req, params)
	}
	tflog.Debug(ctx, "CloudStack request", map[string]any{
		"command": req.Command, "parameters": loggable(req.Params),
		"status": reply.status, "duration_ms": time.Since(started).Milliseconds(),
	})
	if err == nil {
		return c.open(req, params, reply)
	}

	failure := &deliveryError{command: req.Command, reached: connected.Load()}
	switch {
	case ctx.Err() != nil:
		failure.cause = ContextError(ctx)
	case bounded.Err() != nil && req.awaitsReply():
		failure.cause = fmt.Errorf("%s sent no complete reply: %w", c.endpoint.Host, ErrTimeout)
	case bounded.Err() != nil:
		failure.cause = fmt.Errorf("%s sent no complete reply within the limit of %s", c.endpoint.Host, limit)
		failure.transient = true
	default:
		var cause string
		cause, failure.transient = c.explainNetworkError(err, failure.reached)
		failure.cause = errors.New(c.redact(cause, params))
	}
	return nil, failure
}

// awaitsReply reports a change that gets its operation's whole time: a
// synchronous command does all its work before it answers.
func (r Request) awaitsReply() bool {
	return !r.reads() && !r.recoverable
}

func (c *Client) replyLimit(ctx context.Context, req Request) time.Duration {
	deadline, bounded := ctx.Deadline()
	switch {
	case req.awaitsReply() && bounded:
		return time.Until(deadline)
	case req.awaitsReply():
		return c.jobTimeout(ctx)
	case c.health.everAnswered():
		return replyTimeout
	}
	return firstReplyTimeout
}

type httpReply struct {
	status int
	header http.Header
	body   []byte
}

func (c *Client) exchange(ctx context.Context, endpoint *url.URL, req Request, params url.Values) (httpReply, error) {
	target, query := *endpoint, strings.ReplaceAll(params.Encode(), "+", "%20")
	method, body := http.MethodPost, io.Reader(strings.NewReader(query))
	if req.reads() && admitsGET.MatchString(req.Command) || c.config.GETOnly {
		method, body, target.RawQuery = http.MethodGet, nil, query
	}
	r, err := http.NewRequestWithContext(ctx, method, target.String(), body)
	if err != nil {
		return httpReply{}, err
	}
	r.Header.Set("User-Agent", c.config.UserAgent)
	if method == http.MethodPost {
		r.Header.Set("Content-Type", "application/x-www-form-urlencoded; charset=UTF-8")
	} else if !req.reads() {
		// net/http silently resends a GET on a broken connection, unless it has a body.
		r.Body = io.NopCloser(strings.NewReader(""))
	}
	response, err := c.http.Do(r)
	if err != nil {
		return httpReply{}, err
	}
	defer response.Body.Close()
	reply := httpReply{status: response.StatusCode, header: response.Header}
	reply.body, err = io.ReadAll(io.LimitReader(response.Body, maxReplyBytes+1))
	if len(reply.body) > maxReplyBytes {
		err = errReplyTooLarge
	}
	return reply, err
}

// movedTo returns where a redirect points, if a signed request may follow it:
// to the same API on the same host, and never from HTTPS to HTTP.
func (c *Client) movedTo(reply httpReply) *url.URL {
	if reply.status/100 != 3 {
		return nil
	}
	target, err := c.endpoint.Parse(reply.header.Get("Location"))
	if err != nil || target.Hostname() != c.endpoint.Hostname() ||
		!strings.HasSuffix(strings.TrimSuffix(target.Path, "/"), "/api") ||
		(target.Scheme != "https" && target.Scheme != c.endpoint.Scheme) {
		return nil
	}
	target.RawQuery = ""
	return target
}

func (c *Client) explainNetworkError(err error, connected bool) (cause string, transient bool) {
	// A url.Error quotes the whole signed address.
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err
	}
	host := c.endpoint.Host
	if certificate, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return fmt.Sprintf("the TLS certificate of %s is not trusted (%v). Name its authority's certificate in `ca_file`,"+
			" or set `insecure = true` to skip the check", host, certificate.Err), false
	}
	if lookup, ok := errors.AsType[*net.DNSError](err); ok && lookup.IsNotFound {
		return fmt.Sprintf("the host %s is unknown: check `api_url`", lookup.Name), false
	}
	switch {
	case errors.Is(err, http.ErrSchemeMismatch):
		return host + " speaks plain HTTP, but `api_url` says https", false
	case errors.Is(err, errReplyTooLarge):
		return err.Error(), false
	case connected:
		return fmt.Sprintf("the connection to %s was dropped before the reply was complete (%v)", host, err), true
	}
	return fmt.Sprintf("cannot connect to %s (%v)", host, err), true
}
