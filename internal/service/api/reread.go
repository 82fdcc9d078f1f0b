package api

import "context"

// maxRereads spreads over two to four seconds.
const maxRereads = 4

// Reread repeats a read that fails inside the server, as some do while parts of what they list are deleted.
func Reread[T any](ctx context.Context, c *Client, read func() (T, error)) (T, error) {
	for retries := 0; ; retries++ {
		result, err := read()
		if !IsServerFailure(err) || retries >= min(maxRereads, c.config.MaxRetries) || sleep(ctx, backoff(retries)) != nil {
			return result, err
		}
	}
}
