package provider_test

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/simulator"
)

// record has a released build write the stored state, and stores the calls that it made.
func record(t *testing.T, binary string) {
	cloud := acctest.New(t, recordedCloud)
	tape := &recorder{t: t, server: cloud.Server, jobs: map[string]*exchange{}}
	proxy := httptest.NewServer(tape)
	defer proxy.Close()
	cloud.Env["CLOUDSTACK_API_URL"] = proxy.URL + "/client/api"

	w := cloud.WorkspaceServedBy(binary).Configure(stored(t, "stack.tf"))
	w.Apply("-parallelism=1", "-var=finished=false", "-var=owed_offering=Small Instance")

	mend := cloud.Inject(simulator.Fault{Match: simulator.Command("startVirtualMachine"), JobCode: 533, JobText: "Insufficient capacity"})
	if output, succeeded := w.Try("apply", "-auto-approve", "-var=finished=false"); succeeded {
		t.Fatalf("the start did not fail:\n%s", output)
	}
	mend()

	for _, address := range []string{"cloudstack_network.imported", "cloudstack_instance.imported"} {
		id := w.Object(address).Text("id")
		w.Run("state", "rm", address)
		w.Run("import", address, id)
	}

	drift := map[string]string{"id": w.Object("cloudstack_instance.drifted").Text("id"), "userdata": base64.StdEncoding.EncodeToString([]byte("#!/bin/drifted"))}
	tape.exchanges = append(tape.exchanges, &exchange{recordedCall{Command: "updateVirtualMachine", Params: drift},
		cloud.Do("updateVirtualMachine", "id", drift["id"], "userdata", drift["userdata"])})
	w.Apply("-refresh-only")
	w.PlansEmpty()

	state := w.Read(acctest.StateFile)
	for _, objects := range w.State() {
		for _, object := range objects {
			state += strings.Join(slices.Collect(maps.Values(privateKeys(object.Private))), "\n")
		}
	}
	var lines []string
	for _, call := range tape.calls(state) {
		line, err := json.Marshal(call)
		must(t, err)
		lines = append(lines, string(line))
	}
	must(t, os.WriteFile(filepath.Join(releasedDir, "calls.json"), []byte("[\n"+strings.Join(lines, ",\n")+"\n]\n"), 0o600))
	must(t, os.WriteFile(filepath.Join(releasedDir, "state.json"), []byte(w.Read(acctest.StateFile)), 0o600))
}

// exchange is a call and its reply or its job's result, which is nil after a failure.
type exchange struct {
	recordedCall
	reply json.RawMessage
}

// recorder is a proxy, since the simulator's call log has no replies.
type recorder struct {
	t      *testing.T
	server *simulator.Server

	mu        sync.Mutex
	exchanges []*exchange
	jobs      map[string]*exchange
}

func (r *recorder) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	r.mu.Lock()
	defer r.mu.Unlock()
	status, body, err := r.forward(request)
	if err != nil {
		r.t.Error(err)
		return
	}
	w.WriteHeader(status)
	_, _ = w.Write(body)
	if status == http.StatusOK {
		r.note(request.Form, acctest.Members(body)[strings.ToLower(request.Form.Get("command"))+"response"])
	}
}

func (r *recorder) forward(request *http.Request) (status int, body []byte, err error) {
	if err := request.ParseForm(); err != nil {
		return 0, nil, err
	}
	// Each change gets a date of its own, so that a date stands for one event.
	if !acctest.Reads(simulator.Call{Command: request.Form.Get("command")}) {
		r.server.Advance(time.Minute)
	}
	reply, err := http.PostForm(r.server.URL(), request.Form)
	if err != nil {
		return 0, nil, err
	}
	defer reply.Body.Close()
	body, err = io.ReadAll(reply.Body)
	return reply.StatusCode, body, err
}

func (r *recorder) note(form url.Values, reply json.RawMessage) {
	fields := acctest.Object{Attributes: acctest.Members(reply)}
	switch command := form.Get("command"); command {
	case "listAsyncJobs":
	case "queryAsyncJobResult":
		if fields.Text("jobstatus") == "1" {
			r.jobs[form.Get("jobid")].reply = fields.Attributes["jobresult"]
		}
	default:
		made := &exchange{recordedCall{Command: command, Params: map[string]string{}}, reply}
		for name := range form {
			if !slices.Contains([]string{"command", "response", "apikey", "signature", "signatureversion", "expires"}, strings.ToLower(name)) {
				made.Params[name] = form.Get(name)
			}
		}
		if job := fields.Text("jobid"); job != "" {
			made.reply, r.jobs[job] = nil, made
		}
		r.exchanges = append(r.exchanges, made)
	}
}

// calls keeps the changes, and the reads that first showed a value which the state or a call needs.
func (r *recorder) calls(state string) (kept []recordedCall) {
	needed, seen := bytes.NewBufferString(state), map[string]bool{}
	for _, made := range r.exchanges {
		must(r.t, json.NewEncoder(needed).Encode(made.Params))
	}
	for _, made := range r.exchanges {
		// What the provider sent before the server showed it is the configuration's, and stays.
		for value := range maps.Values(made.Params) {
			for _, given := range chosenValue.FindAllString(value, -1) {
				seen[given] = true
			}
		}
		made.Chosen = map[string]string{}
		reply := leaves(made.reply, "", map[string]string{})
		for _, path := range slices.Sorted(maps.Keys(reply)) {
			if value := reply[path]; value != "" && chosenValue.FindString(value) == value && !seen[value] && strings.Contains(needed.String(), value) {
				made.Chosen[path], seen[value] = value, true
			}
		}
		if made.reply != nil && (len(made.Chosen) > 0 || !acctest.Reads(simulator.Call{Command: made.Command})) {
			kept = append(kept, made.recordedCall)
		}
	}
	return kept
}
