package api_test

import (
	"flag"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"terraform-provider-cloudstack/internal/acctest/simulator"
	"terraform-provider-cloudstack/internal/service"
	"terraform-provider-cloudstack/internal/service/api"
)

func TestMain(m *testing.M) {
	// A seed on the command line is parsed later, and wins.
	if err := flag.Set("rapid.seed", "1"); err != nil {
		log.Fatal(err)
	}
	m.Run()
}

const apiPath = "/client/api"

// client is the service, whose objects exercise the protocol, and its connection.
type client struct {
	*service.Client
	api *api.Client
}

// rig is a client and the simulator that it talks to.
type rig struct {
	*simulator.Server
	t      *testing.T
	client client
	config api.Config
	role   simulator.Role
}

func newRig(t *testing.T, options simulator.Options, role simulator.Role) *rig {
	t.Helper()
	t.Parallel()
	server, err := simulator.Start(options)
	must(t, err)
	t.Cleanup(server.Close)
	keys := server.Keys(role)
	config := api.Config{URL: server.URL(), APIKey: keys.APIKey, SecretKey: keys.SecretKey, MaxRetries: 3}
	return &rig{server, t, connect(t, config), config, role}
}

func connect(t *testing.T, config api.Config) client {
	t.Helper()
	config.JobTimeout = time.Minute
	connection, err := api.New(config)
	must(t, err)
	return client{service.New(connection), connection}
}

// stub returns a client of a server that is not CloudStack.
func stub(t *testing.T, config api.Config, handler http.HandlerFunc) client {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	config.URL = server.URL + apiPath
	return connect(t, config)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func expect[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s = %v, want %v", what, got, want)
	}
}

// id runs a command behind the client's back, and returns the ID of its first object.
func (r *rig) id(command string, params ...string) string {
	r.t.Helper()
	reply, err := r.Do(r.role, command, params...)
	must(r.t, err)
	if rows := api.Rows(reply); len(rows) > 0 {
		reply = rows[0]
	}
	object, err := api.Decode[api.Named](reply)
	must(r.t, err)
	return object.ID
}

func (r *rig) volumes(count int, params ...string) (ids []string) {
	params = append(params, "zoneid", r.id("listZones", "name", simulator.Zone), "diskofferingid", r.id("listDiskOfferings", "name", simulator.SmallDisk))
	for i := range count {
		ids = append(ids, r.id("createVolume", append(params, "name", fmt.Sprint("v", i))...))
	}
	return ids
}

func (r *rig) count(command string) (n int) {
	for _, call := range r.Calls() {
		if call.Command == command {
			n++
		}
	}
	return n
}
