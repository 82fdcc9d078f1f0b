package api

import (
	"context"
	"sync"
	"time"
)

const (
	firstGlance = 20 * time.Millisecond
	// A job that takes longer than quickJob loses little to the polls that all jobs share.
	quickJob = 2 * time.Second
)

// jobPace remembers how long the last job of each command took, since the next one will take about as long.
type jobPace struct {
	mu   sync.Mutex
	last map[string]time.Duration
}

// nextGlance is the time to ask for a job by itself, when it is likely to have ended. It is nil if the shared polls will do.
func (p *jobPace) nextGlance(ctx context.Context, command string, age time.Duration) <-chan time.Time {
	p.mu.Lock()
	defer p.mu.Unlock()
	last := p.last[command]
	step := last / 16
	if ctx.Value(hurriedKey{}) == nil {
		if step = last / 4; last == 0 || last > quickJob {
			return nil
		}
	}
	// Asking a step earlier than last time lets the pace come down again.
	expected := last - step
	if age < expected && last <= quickJob {
		return time.After(expected - age)
	}
	if wait := max((age-expected)/2, step, firstGlance); age >= expected && wait < pollInterval(max(age, firstPoll)) {
		return time.After(wait)
	}
	return nil
}

// knows reports whether nextGlance has an earlier job to go by.
func (p *jobPace) knows(command string) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.last[command] > 0
}

// note takes the age at which a job was asked for, and found to have ended.
func (p *jobPace) note(command string, age time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.last == nil {
		p.last = map[string]time.Duration{}
	}
	// One slow job must not slow down the next.
	if last := p.last[command]; last > 0 {
		age = min(age, last*5/4)
	}
	p.last[command] = age
}
