package live_test

import (
	"context"
	"encoding/json"
	"net/http"
	"strings"
	"testing"
	"time"

	"terraform-provider-cloudstack/internal/acctest/live"
	"terraform-provider-cloudstack/internal/acctest/simulator"
	"terraform-provider-cloudstack/internal/service/api"
)

const enforcePOST = "enforce.post.requests.and.timestamps"

var stock = live.InventoryIn(func(string) string { return "" })

func start(t *testing.T, options simulator.Options) *simulator.Server {
	t.Helper()
	server, err := simulator.Start(options)
	check(t, err)
	t.Cleanup(server.Close)
	return server
}

func connect(t *testing.T, server *simulator.Server, keys live.Keys) *live.Client {
	t.Helper()
	env := map[string]string{"CLOUDSTACK_API_URL": server.URL(), "CLOUDSTACK_API_KEY": keys.APIKey, "CLOUDSTACK_SECRET_KEY": keys.SecretKey}
	client, err := live.Connect(func(name string) string { return env[name] })
	check(t, err)
	return client
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func fails(t *testing.T, err error, message string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), message) {
		t.Errorf("got the error %v, want %q", err, message)
	}
}

func TestANewServerIsPrepared(t *testing.T) {
	for release, settings := range map[string]map[string]string{
		"4.20.2.0": simulator.On(simulator.DynamicScaling), "4.22.0.0": simulator.On(simulator.DynamicScaling, enforcePOST),
	} {
		t.Run(release, func(t *testing.T) {
			server := start(t, simulator.Options{Version: release, Settings: settings, Keyless: true, JobTime: 50 * time.Millisecond})
			admin := actor{t, server, simulator.Admin, nil}
			admin.do("deleteProject", "id", admin.idOf("listProjects", stock.Project))
			server.Inject(simulator.Fault{Times: 2, Handler: func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusServiceUnavailable) }})
			check(t, live.AwaitAPI(t.Context(), server.URL()))
			if calls := len(server.Calls()); calls != 3 {
				t.Errorf("the wait ended after %d calls, want 3", calls)
			}

			keys, err := live.FetchKeys(t.Context(), server.URL(), "admin", "password")
			check(t, err)
			if again, err := live.FetchKeys(t.Context(), server.URL(), "admin", "password"); again != keys || err != nil {
				t.Errorf("a second fetch replaced the keys, or failed: %v", err)
			}
			client := connect(t, server, keys)
			check(t, client.Prepare(t.Context(), stock))
			check(t, client.Prepare(t.Context(), stock))

			admin.idOf("listProjects", stock.Project)
			for name, want := range map[string]string{simulator.UsersMayExpunge: "false", simulator.DynamicScaling: "false"} {
				if reply := admin.do("listConfigurations", "name", name); !strings.Contains(string(reply), `"value":"`+want+`"`) {
					t.Errorf("%s is not %s: %s", name, want, reply)
				}
			}
		})
	}
}

func TestPreparingSaysWhatIsWrong(t *testing.T) {
	server := start(t, simulator.Options{})
	_, err := live.FetchKeys(t.Context(), server.URL(), "admin", "wrong")
	fails(t, err, "failed to authenticate user")
	fails(t, connect(t, server, live.Keys(server.Keys(simulator.User))).Prepare(t.Context(), stock), "is not available for the account")

	soon := func() context.Context {
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		t.Cleanup(cancel)
		return ctx
	}
	fails(t, live.AwaitAPI(soon(), server.URL()+"/elsewhere"), "gave up waiting for the API")
	elsewhere := live.InventoryIn(func(name string) string { return map[string]string{"CLOUDSTACK_TEST_ZONE": "Moon"}[name] })
	fails(t, connect(t, server, live.Keys(server.Keys(simulator.Admin))).Prepare(soon(), elsewhere), "it is not ready in Moon")
}

// actor runs commands inside the simulator, apart from the client under test.
type actor struct {
	t      *testing.T
	server *simulator.Server
	role   simulator.Role
	scope  []string
}

func (a actor) do(command string, params ...string) json.RawMessage {
	a.t.Helper()
	reply, err := a.server.Do(a.role, command, params...)
	if err != nil {
		a.t.Fatalf("%s: %v", command, err)
	}
	return reply
}

// rows returns the objects that a command lists, or the one that it makes.
func (a actor) rows(command string, params ...string) (rows []api.Named) {
	a.t.Helper()
	var fields map[string]json.RawMessage
	check(a.t, json.Unmarshal(a.do(command, params...), &fields))
	for _, value := range fields {
		var one api.Named
		if json.Unmarshal(value, &one) == nil {
			return []api.Named{one}
		}
		if json.Unmarshal(value, &rows) == nil {
			break
		}
	}
	return rows
}

func (a actor) idOf(command, name string, params ...string) string {
	a.t.Helper()
	rows := a.rows(command, append(params, "name", name)...)
	if len(rows) != 1 {
		a.t.Fatalf("%s found %d called %s", command, len(rows), name)
	}
	return rows[0].ID
}
