package simulator

import (
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"sync"

	"github.com/google/uuid"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
)

// proxy passes calls on to another server.
type proxy struct {
	endpoint string
	// doomed holds the Fault of each job that is to fail, by the job's ID.
	doomed sync.Map
}

// StartProxy serves a Front before a real server. Of the options it takes Listen, Latency and TLS.
//
// A job that fails without acting never reaches the server. So it leaves nothing behind,
// and the object that its first reply names does not exist.
func StartProxy(endpoint string, options Options) (*Front, error) {
	return startFront(options, (&proxy{endpoint: endpoint}).act)
}

type jobStatus struct {
	JobID      string     `json:"jobid"`
	ObjectID   string     `json:"id,omitempty"`
	Status     int        `json:"jobstatus,omitempty"`
	ResultCode int        `json:"jobresultcode,omitempty"`
	Result     cloud.Body `json:"jobresult,omitempty"`
}

func (p *proxy) act(call Call, fault Fault) answer {
	if doom, found := p.doomed.Load(call.Params.Get("jobid")); found {
		return p.failJob(call, doom.(Fault))
	}
	if declared := catalog().Commands[call.Command]; fault.JobCode == 0 || declared == nil || !declared.Async() {
		return p.forward(call)
	}
	result := answer{status: http.StatusOK, body: cloud.Encode(jobStatus{JobID: uuid.NewString(), ObjectID: uuid.NewString()})}
	if fault.AfterActing {
		result = p.forward(call)
	}
	var job jobStatus
	if json.Unmarshal(result.body, &job) == nil && job.JobID != "" {
		p.doomed.Store(job.JobID, fault)
	}
	return result
}

// failJob reports the failure once the server has done the job's work, if it was to do it.
func (p *proxy) failJob(query Call, fault Fault) answer {
	if fault.AfterActing {
		var job jobStatus
		if result := p.forward(query); json.Unmarshal(result.body, &job) != nil || job.Status == 0 {
			return result
		}
	}
	const failed = 2
	_, cause := cloud.Refusal(cloud.APIError(fault.JobCode, "%s", fault.JobText), true)
	job := jobStatus{JobID: query.Params.Get("jobid"), Status: failed, ResultCode: cloud.CodeInternal, Result: cause}
	return answer{status: http.StatusOK, body: cloud.Encode(job)}
}

func (p *proxy) forward(call Call) answer {
	target, form := p.endpoint, call.Params.Encode()
	if call.Method == http.MethodGet {
		target, form = target+"?"+form, ""
	}
	request, err := http.NewRequest(call.Method, target, strings.NewReader(form))
	if err != nil {
		return unreachable(err)
	}
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded; charset=UTF-8")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return unreachable(err)
	}
	defer response.Body.Close()
	var envelope map[string]json.RawMessage
	if err := json.NewDecoder(response.Body).Decode(&envelope); err != nil {
		return unreachable(err)
	}
	for key, body := range envelope {
		return answer{status: response.StatusCode, body: body, key: key}
	}
	return unreachable(io.ErrUnexpectedEOF)
}

func unreachable(err error) answer {
	return refusal(cloud.APIError(http.StatusBadGateway, "the server behind the test's proxy gave no reply: %v", err), true)
}
