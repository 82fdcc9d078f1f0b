package simulator

import (
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
)

// Call is one request that arrived over HTTP.
type Call struct {
	Command, Method string
	Params          url.Values
	Status          int // 0 until the reply starts, and for a dropped connection

	session string
}

// Arguments returns the command's own parameters as name, value pairs, which lets Do repeat the call.
func (c Call) Arguments() (pairs []string) {
	for name := range c.Params {
		if !slices.Contains([]string{"command", "apikey", "response", "signatureversion", "expires", "signature"}, strings.ToLower(name)) {
			pairs = append(pairs, name, c.Params.Get(name))
		}
	}
	return pairs
}

type callLog struct {
	mu    sync.Mutex
	calls []*Call

	replyBytes atomic.Int64
}

// ReplyBytes is the size of all replies since the start or the last ResetCalls.
func (f *Front) ReplyBytes() int64 { return f.calls.replyBytes.Load() }

// Calls returns the requests since the start or the last ResetCalls, in arrival order.
func (f *Front) Calls() []Call {
	f.calls.mu.Lock()
	defer f.calls.mu.Unlock()
	calls := make([]Call, len(f.calls.calls))
	for i, call := range f.calls.calls {
		calls[i] = *call
	}
	return calls
}

// ResetCalls empties the call log.
func (f *Front) ResetCalls() {
	f.calls.mu.Lock()
	defer f.calls.mu.Unlock()
	f.calls.calls = nil
	f.calls.replyBytes.Store(0)
}

func (l *callLog) add(call Call) (setStatus func(int)) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.calls = append(l.calls, &call)
	return func(status int) {
		l.mu.Lock()
		defer l.mu.Unlock()
		if call.Status == 0 {
			call.Status = status
		}
	}
}

// statusRecorder logs a reply's status before the client can see it.
type statusRecorder struct {
	http.ResponseWriter
	record func(status int)
}

func (w *statusRecorder) WriteHeader(status int) {
	w.record(status)
	w.ResponseWriter.WriteHeader(status)
}

func (w *statusRecorder) Write(data []byte) (int, error) {
	w.record(http.StatusOK)
	return w.ResponseWriter.Write(data)
}

// Flush lets a fault's handler send part of a reply.
func (w *statusRecorder) Flush() { _ = http.NewResponseController(w.ResponseWriter).Flush() }

// Unwrap serves http.ResponseController.
func (w *statusRecorder) Unwrap() http.ResponseWriter { return w.ResponseWriter }
