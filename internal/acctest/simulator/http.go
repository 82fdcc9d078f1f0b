package simulator

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
)

const (
	apiPath        = "/client/api"
	maxRequestLine = 8192 // Jetty's request header size
	maxRequestBody = 8 << 20
)

// answer is a reply that is ready to be written.
type answer struct {
	status int
	body   cloud.Body
	rows   int
	cookie *http.Cookie
	// key names the reply, if not after the command.
	key string
}

func (f *Front) serve(w http.ResponseWriter, request *http.Request) {
	if strings.TrimSuffix(request.URL.Path, "/") != apiPath {
		writePage(w, http.StatusNotFound)
		return
	}
	call, err := readCall(w, request)
	if err != nil {
		writePage(w, http.StatusBadRequest)
		return
	}
	recorder := &statusRecorder{ResponseWriter: w, record: f.calls.add(call)}
	fault := f.faults.pick(call)
	if !f.pause(request.Context(), f.options.Latency) {
		return
	}
	if len(request.RequestURI) > maxRequestLine {
		writePage(recorder, http.StatusRequestURITooLong)
		return
	}

	var result answer
	if !fault.spoilsReply() || fault.AfterActing {
		result = f.act(call, fault)
		f.pause(request.Context(), time.Duration(result.rows)*f.options.RowCost)
	}
	f.calls.replyBytes.Add(int64(len(result.body)))
	if f.countAnswer(); fault.Late > 0 {
		f.late.hold(call, fault.Late)
	}
	switch {
	case fault.Drop:
		panic(http.ErrAbortHandler)
	case fault.Handler != nil:
		fault.Handler(recorder, request)
	case fault.Code != 0:
		writeAnswer(recorder, call.Command, refusal(cloud.APIError(fault.Code, "%s", fault.Text), true))
	default:
		writeAnswer(recorder, call.Command, result)
	}
}

// readCall decodes a request and leaves its body readable for a fault's handler.
func readCall(w http.ResponseWriter, request *http.Request) (Call, error) {
	form, err := io.ReadAll(http.MaxBytesReader(w, request.Body, maxRequestBody))
	if err != nil {
		return Call{}, err
	}
	request.Body = io.NopCloser(bytes.NewReader(form))
	if err := request.ParseForm(); err != nil {
		return Call{}, err
	}
	request.Body = io.NopCloser(bytes.NewReader(form))
	call := Call{Command: request.Form.Get("command"), Method: request.Method, Params: request.Form}
	if cookie, err := request.Cookie(sessionCookie); err == nil {
		call.session = cookie.Value
	}
	return call, nil
}

// pause reports whether the whole time passed with the client still waiting.
func (f *Front) pause(ctx context.Context, duration time.Duration) bool {
	if duration <= 0 {
		return true
	}
	select {
	case <-time.After(duration):
		return true
	case <-ctx.Done():
	case <-f.closing:
	}
	return false
}

func refusal(err error, toAdmin bool) answer {
	status, reply := cloud.Refusal(err, toAdmin)
	if status == cloud.CodeUnavailable {
		return answer{status: status, body: reply, key: "errorresponse"}
	}
	return answer{status: status, body: reply}
}

func writeAnswer(w http.ResponseWriter, command string, result answer) {
	if declared := catalog().Commands[command]; declared != nil {
		if declared.Envelope == command {
			result.key = cmp.Or(result.key, command)
		}
		command = cmp.Or(declared.Envelope, command)
	}
	head := append(append([]byte{'{'}, cloud.Encode(cmp.Or(result.key, strings.ToLower(command)+"response"))...), ':')
	if result.cookie != nil {
		http.SetCookie(w, result.cookie)
	}
	w.Header().Set("Content-Type", "application/json;charset=utf-8")
	w.Header().Set("Content-Length", strconv.Itoa(len(head)+len(result.body)+1))
	w.WriteHeader(result.status)
	for _, part := range []json.RawMessage{head, result.body, {'}'}} {
		if _, err := w.Write(part); err != nil {
			return
		}
	}
}

// writePage answers as the servlet container does, before the API sees the request.
func writePage(w http.ResponseWriter, status int) {
	w.Header().Set("Content-Type", "text/html;charset=iso-8859-1")
	w.WriteHeader(status)
	_, _ = fmt.Fprintf(w, "<html>\n<head><title>Error %[1]d %[2]s</title></head>\n<body><h2>HTTP ERROR %[1]d %[2]s</h2></body>\n</html>\n",
		status, http.StatusText(status))
}
