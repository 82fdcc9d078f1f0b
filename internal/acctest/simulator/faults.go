package simulator

import (
	"net/http"
	"slices"
	"sync"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
)

// Fault spoils the requests that it matches. Set one of Code, JobCode, Handler and Drop.
type Fault struct {
	// Match is called once per request, in arrival order, until the fault is spent. Nil matches
	// every call. It may use any method of the server but Inject.
	Match       func(Call) bool
	Times       int  // how often it fires; 0 means always
	AfterActing bool // the server acts first, and then the reply or the job's result is spoiled
	// Late, with a spoiled reply, holds the request back. The server acts on it once it has
	// answered that many more, or at FinishJobs.
	Late int

	// A CloudStack error reply.
	Code int
	Text string

	// The submit succeeds and the job fails without effect; a deploy leaves the instance in Error.
	// Synchronous commands pass unharmed.
	JobCode int
	JobText string

	Handler http.HandlerFunc // answers instead of the server
	Drop    bool             // the connection is closed with no reply
}

func (f Fault) spoilsReply() bool { return f.Code != 0 || f.Handler != nil || f.Drop }

// Command matches the calls of any of the named commands.
func Command(names ...string) func(Call) bool {
	return func(call Call) bool { return slices.Contains(names, call.Command) }
}

type faultList struct {
	mu     sync.Mutex
	active []*Fault
}

// Inject adds a fault. Where several match one request, the oldest fires.
func (f *Front) Inject(fault Fault) (remove func()) {
	l := &f.faults
	l.mu.Lock()
	defer l.mu.Unlock()
	l.active = append(l.active, &fault)
	return func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.active = cloud.Without(l.active, &fault)
	}
}

// ClearFaults removes all faults.
func (f *Front) ClearFaults() {
	f.faults.mu.Lock()
	defer f.faults.mu.Unlock()
	f.faults.active = nil
}

// pick returns the fault that fires for a call, or the zero Fault.
func (l *faultList) pick(call Call) Fault {
	l.mu.Lock()
	defer l.mu.Unlock()
	var fired *Fault
	for _, fault := range l.active {
		if matches := fault.Match == nil || fault.Match(call); matches && fired == nil {
			fired = fault
		}
	}
	if fired == nil {
		return Fault{}
	}
	if fired.Times--; fired.Times == 0 {
		l.active = cloud.Without(l.active, fired)
	}
	return *fired
}
