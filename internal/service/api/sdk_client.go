package api

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"time"

	"github.com/apache/cloudstack-go/v2/cloudstack"
)

// WaitingClient returns an SDK client, for code that wants one, whose requests
// go through c: signed, limited, retried, logged and redacted alike. It waits for jobs.
// A command that effects lacks counts as Writes.
func (c *Client) WaitingClient(ctx context.Context, effects map[string]Effect) *cloudstack.CloudStackClient {
	// The SDK loses a new object's ID when a wait is cut short, so none is.
	client := sdkClient(cloudstack.NewAsyncClient, relay{client: c, effects: effects, ctx: context.WithoutCancel(ctx)})
	client.AsyncTimeout(int64(cmp.Or(c.config.JobTimeout, DefaultJobTimeout) / time.Second))
	return client
}

type relay struct {
	client  *Client
	effects map[string]Effect
	ctx     context.Context //nolint:containedctx // The SDK's requests carry none, and the logger lives in it.
}

// RoundTrip reports every failure as a CloudStack error reply: the SDK would
// put the request's parameters into the text of any other.
func (r relay) RoundTrip(sdkRequest *http.Request) (*http.Response, error) {
	req, err := parseSDKRequest(sdkRequest)
	if err != nil {
		return nil, err
	}
	req.effect = r.effects[req.Command]
	status := http.StatusOK
	body, err := r.forward(req)
	if err != nil {
		status = http.StatusInternalServerError
		if body, err = json.Marshal(asRefusal(req, err)); err != nil {
			return nil, err
		}
	}
	envelope, err := json.Marshal(map[string]json.RawMessage{"response": body})
	if err != nil {
		return nil, err
	}
	return &http.Response{StatusCode: status, Body: io.NopCloser(bytes.NewReader(envelope))}, nil
}

func (r relay) forward(req Request) (json.RawMessage, error) {
	if req.Command != "queryAsyncJobResult" {
		body, err := r.client.send(r.ctx, req)
		// Given a count without rows, the SDK would report a deletion, or panic.
		if first, unread := parsePage(body); err == nil && unread == nil && req.reads() && !req.Params.Has("page") {
			err = first.checkFilled(req, 0)
		}
		return body, err
	}
	// The SDK counts whole seconds, and gives up at the first pending answer past its timeout.
	ctx, cancel := context.WithTimeout(r.ctx, r.client.jobTimeout(r.ctx)+time.Second)
	defer cancel()
	job, body, err := r.client.outcome(ctx, "", req.Params.Get("jobid"))
	if errors.Is(err, ErrTimeout) {
		return json.RawMessage(`{"jobstatus":0}`), nil
	}
	if err == nil && job.Jobstatus == jobFailed {
		return json.Marshal(map[string]any{"jobstatus": jobFailed, "jobresulttype": "object", "jobresult": r.client.jobFailure(req.Command, job)})
	}
	return body, err
}

func asRefusal(req Request, err error) *Error {
	if _, lost := lostAnswer(err); lost && !req.reads() {
		return &Error{Text: err.Error() + ". The request may have taken effect: before you apply again," +
			" look for what it would have made or changed (" + loggable(req.Params) + ")"}
	}
	if refusal, ok := errors.AsType[*Error](err); ok {
		return &Error{Code: refusal.Code, CSCode: refusal.CSCode, Text: refusal.Text + refusal.advice()}
	}
	return &Error{Text: err.Error()}
}
