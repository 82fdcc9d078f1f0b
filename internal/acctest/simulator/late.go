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
func (s *Server) countAnswer() {
	s.late.mu.Lock()
	s.late.answered++
	answered := s.late.answered
	s.late.mu.Unlock()
	s.actOnLateCalls(answered)
}

func (s *Server) actOnAllLateCalls() { s.actOnLateCalls(math.MaxInt) }

func (s *Server) actOnLateCalls(answered int) {
	s.late.mu.Lock()
	defer s.late.mu.Unlock()
	var waiting []lateCall
	for _, call := range s.late.held {
		if call.due > answered {
			waiting = append(waiting, call)
		} else {
			s.act(call.Call, Fault{})
		}
	}
	s.late.held = waiting
}
