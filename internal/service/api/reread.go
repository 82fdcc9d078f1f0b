package api

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
)

// maxRereads spreads over two to four seconds.
const maxRereads = 4

// reread repeats a listing that crashes inside the server, as many do while something that they list is being deleted.
func (c *Client) reread(ctx context.Context, req Request) (json.RawMessage, error) {
	for retries := 0; ; retries++ {
		body, err := c.send(ctx, req)
		if !isCrash(err) || retries >= min(maxRereads, c.config.MaxRetries) || sleep(ctx, backoff(retries)) != nil {
			return body, err
		}
	}
}

// isCrash reports a failure that the server does not explain.
func isCrash(err error) bool {
	failure, ok := errors.AsType[*Error](err)
	return ok && failure.Code == codeInternal && (failure.Text == "" || strings.HasPrefix(failure.Text, "Internal error executing command"))
}
