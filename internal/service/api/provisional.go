package api

import (
	"context"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"
)

// provisionalPrefix and a job's ID stand in state for an object that only that job's result will name.
const provisionalPrefix = "job:"

// IsProvisional reports an ID that names the job which makes an object.
func IsProvisional(id string) bool {
	return strings.HasPrefix(id, provisionalPrefix)
}

// Settle returns the ID that a provisional one stands for. That is the same while the job runs, and
// nothing if the job failed or the server has forgotten it. idOf finds the object in the job's result.
func Settle[T any](ctx context.Context, c *Client, id string, idOf func(*T) string) (string, error) {
	jobID, provisional := strings.CutPrefix(id, provisionalPrefix)
	if !provisional {
		return id, nil
	}
	job, _, err := c.queryJob(ctx, jobID)
	switch {
	case jobForgotten(err):
		return "", nil
	case err != nil:
		return "", err
	case job.Jobstatus == jobPending:
		return id, nil
	case job.Jobstatus == jobFailed:
		return "", nil
	}
	// What was read before the job ended lacks the object.
	c.wrote.Store(true)
	_, id, err = identify(job.Jobresult, idOf)
	return id, err
}

// AwaitProvisional waits for the job that an ID names, if it is provisional.
func (c *Client) AwaitProvisional(ctx context.Context, id string) error {
	jobID, provisional := strings.CutPrefix(id, provisionalPrefix)
	if !provisional {
		return nil
	}
	ctx, cancel := c.bounded(ctx)
	defer cancel()
	if _, _, err := c.outcome(ctx, "", jobID); !jobForgotten(err) {
		return err
	}
	return nil
}

// AwaitJobsOn waits for the jobs on an object that an earlier run left pending.
func (c *Client) AwaitJobsOn(ctx context.Context, id string) error {
	c.wrote.Store(true)
	return c.awaitJobs(ctx, func(job *cloudstack.AsyncJob) bool { return job.Jobinstanceid == id })
}
