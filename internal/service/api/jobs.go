package api

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/apache/cloudstack-go/v2/cloudstack"
)

const (
	jobPending = 0
	jobFailed  = 2
	earlyPoll  = 100 * time.Millisecond
	firstPoll  = 250 * time.Millisecond
)

// pollInterval is short for young jobs, most of which end soon, and grows so
// that a ten-minute job costs some forty polls.
func pollInterval(age time.Duration) time.Duration {
	switch {
	case age < earlyPoll:
		return earlyPoll
	case age < firstPoll:
		return max(firstPoll-age, firstGlance)
	case age < 10*time.Second:
		return max(age/6, 2*firstPoll)
	}
	return min(age/3, 30*time.Second)
}

// bounded applies the provider's timeout to a wait that has no deadline.
func (c *Client) bounded(ctx context.Context) (context.Context, context.CancelFunc) {
	if _, has := ctx.Deadline(); has {
		return context.WithCancel(ctx)
	}
	return context.WithTimeout(ctx, c.jobTimeout(ctx))
}

// DefaultJobTimeout bounds a wait that nothing else does.
const DefaultJobTimeout = 15 * time.Minute

type defaultJobTimeoutKey struct{}

// WithDefaultJobTimeout takes the place of DefaultJobTimeout for one operation, unless the limit is zero.
func WithDefaultJobTimeout(ctx context.Context, limit time.Duration) context.Context {
	return context.WithValue(ctx, defaultJobTimeoutKey{}, limit)
}

func (c *Client) jobTimeout(ctx context.Context) time.Duration {
	ofOperation, _ := ctx.Value(defaultJobTimeoutKey{}).(time.Duration)
	return cmp.Or(c.config.JobTimeout, ofOperation, DefaultJobTimeout)
}

// Poll calls done until it reports true or fails, for states that no job announces.
// A failure to reach the API does not end the wait.
func (c *Client) Poll(ctx context.Context, done func(context.Context) (bool, error)) error {
	ctx, cancel := c.bounded(ctx)
	defer cancel()
	// Something is changing, so nothing read earlier may answer.
	c.wrote.Store(true)
	for started := time.Now(); ; {
		finished, err := done(ctx)
		if finished || err != nil && !IsUndelivered(err) {
			return err
		}
		if stop := sleep(ctx, pollInterval(time.Since(started))); stop != nil {
			return withLastFailure(stop, err)
		}
	}
}

func withLastFailure(stop, last error) error {
	if last == nil {
		return stop
	}
	return fmt.Errorf("%w; the last poll failed: %s", stop, last.Error())
}

// wait returns a job's result, or its failure as an Error.
func (c *Client) wait(ctx context.Context, command, jobID string) (json.RawMessage, error) {
	ctx, cancel := c.bounded(ctx)
	defer cancel()
	job, _, err := c.outcome(ctx, command, jobID)
	if err != nil {
		return nil, fmt.Errorf("waiting for %s, whose job %s may still be running: %w", command, jobID, err)
	}
	c.invalidate(command)
	if job.Jobstatus != jobFailed {
		return job.Jobresult, nil
	}
	failure := c.jobFailure(command, job)
	failure.JobID = jobID
	return nil, failure
}

func (c *Client) jobFailure(command string, job *cloudstack.AsyncJob) *Error {
	failure := &Error{Command: command, Code: job.Jobresultcode}
	if json.Unmarshal(job.Jobresult, failure) != nil {
		failure.Text = string(job.Jobresult)
	}
	failure.Text = c.Redact(failure.Text)
	return failure
}

// outcome waits until a job has ended. Failed polls say nothing about the job, so they never end the wait.
func (c *Client) outcome(ctx context.Context, command, jobID string) (*cloudstack.AsyncJob, json.RawMessage, error) {
	watched := c.jobs.add(ctx, c, jobID, c.pace.knows(command))
	defer c.jobs.remove(watched)
	var lastFailure error
	for {
		select {
		case <-watched.worthAsking:
		case <-c.pace.nextGlance(ctx, command, time.Since(watched.since)):
		case <-ctx.Done():
			return nil, nil, withLastFailure(ContextError(ctx), lastFailure)
		}
		age := time.Since(watched.since)
		job, body, err := c.queryJob(ctx, jobID)
		switch {
		case jobForgotten(err):
			return nil, nil, err
		case err == nil && job.Jobstatus != jobPending:
			c.pace.note(command, age)
			return job, body, nil
		case ctx.Err() == nil:
			lastFailure = err
		}
	}
}

func (c *Client) queryJob(ctx context.Context, jobID string) (*cloudstack.AsyncJob, json.RawMessage, error) {
	body, err := c.send(ctx, Request{Command: "queryAsyncJobResult", effect: Reads}.With("jobid", jobID))
	if err != nil {
		return nil, nil, err
	}
	job, err := decodeRow[cloudstack.AsyncJob](body)
	return job, body, err
}

// jobForgotten reports a job that the server does not know. It keeps them for a day.
func jobForgotten(err error) bool {
	return neverExisted(err, "jobid")
}

// pendingJobs lists the caller's jobs that have not ended.
func (c *Client) pendingJobs(ctx context.Context) (map[string]*cloudstack.AsyncJob, error) {
	jobs, err := List[cloudstack.AsyncJob](ctx, c, Read(SDK.Asyncjob.ListAsyncJobs, &cloudstack.ListAsyncJobsParams{}))
	pending := map[string]*cloudstack.AsyncJob{}
	for _, job := range jobs {
		if job.Jobstatus == jobPending {
			pending[job.JobID] = job
		}
	}
	return pending, err
}

// jobWatcher follows all awaited jobs with one listing, and tells each waiter
// when its job has left that list.
type jobWatcher struct {
	mu      sync.Mutex
	watched map[*watchedJob]bool
	// arrivals is nil while no loop runs.
	arrivals chan struct{}
	// unlisted is set once the role has been refused the listing.
	unlisted atomic.Bool
}

type watchedJob struct {
	id          string
	since, due  time.Time
	worthAsking chan struct{}
	// leastAge spares the early polls for a job whose waiter knows when to ask.
	leastAge time.Duration
}

func signal(to chan struct{}) {
	select {
	case to <- struct{}{}:
	default:
	}
}

func (w *jobWatcher) add(ctx context.Context, c *Client, jobID string, paced bool) *watchedJob {
	w.mu.Lock()
	defer w.mu.Unlock()
	now := time.Now()
	job := &watchedJob{id: jobID, since: now, due: now.Add(firstPoll), worthAsking: make(chan struct{}, 1)}
	if len(w.watched) == 0 {
		w.watched = map[*watchedJob]bool{}
	}
	if paced {
		job.leastAge, job.due = firstPoll, now.Add(pollInterval(firstPoll))
	} else if len(w.watched) == 0 {
		// The early poll serves the jobs that start along with this one too.
		job.due = now.Add(earlyPoll)
		signal(job.worthAsking)
	}
	w.watched[job] = true
	if w.arrivals == nil {
		w.arrivals = make(chan struct{}, 1)
		go w.run(context.WithoutCancel(ctx), c, w.arrivals)
	}
	signal(w.arrivals)
	return job
}

func (w *jobWatcher) remove(job *watchedJob) {
	w.mu.Lock()
	defer w.mu.Unlock()
	delete(w.watched, job)
	signal(w.arrivals)
}

func (w *jobWatcher) awaits(jobID string) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	for job := range w.watched {
		if job.id == jobID {
			return true
		}
	}
	return false
}

func (w *jobWatcher) run(ctx context.Context, c *Client, changes <-chan struct{}) {
	for {
		due, more := w.nextDue()
		if !more {
			return
		}
		select {
		case <-changes:
			continue
		case <-time.After(time.Until(due)):
		}
		jobs := w.reschedule()
		var pending map[string]*cloudstack.AsyncJob
		if len(jobs) > 1 && !w.unlisted.Load() {
			// Without the listing, which a role may lack, every waiter asks for itself.
			var err error
			pending, err = c.pendingJobs(ctx)
			w.unlisted.Store(IsUnavailable(err))
		}
		for _, job := range jobs {
			if pending[job.id] == nil {
				signal(job.worthAsking)
			}
		}
	}
}

func (w *jobWatcher) nextDue() (due time.Time, more bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for job := range w.watched {
		if !more || job.due.Before(due) {
			due, more = job.due, true
		}
	}
	if !more {
		w.arrivals = nil
	}
	return due, more
}

func (w *jobWatcher) reschedule() (jobs []*watchedJob) {
	w.mu.Lock()
	defer w.mu.Unlock()
	now := time.Now()
	for job := range w.watched {
		job.due = now.Add(pollInterval(max(now.Sub(job.since), job.leastAge)))
		jobs = append(jobs, job)
	}
	return jobs
}
