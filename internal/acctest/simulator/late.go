package simulator

import (
	"math"
	"sync"
)

// lateCalls holds the requests that the server has yet to act on, though their senders have had a failure.
type lateCalls struct {
	mu       sync.Mutex
	answered int
	held     []lateCall
}

type lateCall struct {
	Call
	due int
}

func (l *lateCalls) hold(call Call, by int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.held = append(l.held, lateCall{call, l.answered + by})
}

// countAnswer acts on the held requests that have waited for this answer.
func (f *Front) countAnswer() {
	f.late.mu.Lock()
	f.late.answered++
	answered := f.late.answered
	f.late.mu.Unlock()
	f.actOnLateCalls(answered)
}

// ActOnLateCalls lets all the requests that are held back reach the server.
func (f *Front) ActOnLateCalls() { f.actOnLateCalls(math.MaxInt) }

func (f *Front) actOnLateCalls(answered int) {
	f.late.mu.Lock()
	defer f.late.mu.Unlock()
	var waiting []lateCall
	for _, call := range f.late.held {
		if call.due > answered {
			waiting = append(waiting, call)
		} else {
			f.act(call.Call, Fault{})
		}
	}
	f.late.held = waiting
}
