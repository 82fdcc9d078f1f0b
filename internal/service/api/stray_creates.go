package api

import (
	"context"
	"fmt"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"
)

// awaitStrayCreates waits for the caller's pending jobs of a class whose objects this
// client has not claimed, and returns those objects' IDs. If the class is empty, it does nothing.
func (c *Client) awaitStrayCreates(ctx context.Context, class string) (ids []string, _ error) {
	if class == "" {
		return nil, nil
	}
	err := c.awaitJobs(ctx, func(job *cloudstack.AsyncJob) bool {
		stray := strings.Contains(job.Cmd, class) && !c.Made(job.Jobinstanceid)
		if stray {
			ids = append(ids, job.Jobinstanceid)
		}
		return stray
	})
	switch {
	case err == nil || IsUnavailable(err):
		return ids, nil
	case len(ids) > 0:
		return nil, fmt.Errorf("the server is still making %s: %w", strings.Join(ids, ", "), err)
	}
	return nil, err
}

// AwaitJobsOfClass waits for the caller's pending jobs of a class, for a kind whose jobs name no object.
func (c *Client) AwaitJobsOfClass(ctx context.Context, class string) error {
	c.wrote.Store(true)
	_, err := c.awaitStrayCreates(ctx, class)
	return err
}
