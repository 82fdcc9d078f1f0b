package acctest

import (
	"context"
	"encoding/json"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest/simulator"
	"terraform-provider-cloudstack/internal/service/api"
)

// Do runs a command behind the provider's back, and waits for it. params are name, value pairs.
func (c *Cloud) Do(command string, params ...string) json.RawMessage {
	c.t.Helper()
	reply, err := c.try(command, params...)
	if err != nil {
		c.t.Fatalf("%s %v: %v", command, params, err)
	}
	return reply
}

func (c *Cloud) try(command string, params ...string) (json.RawMessage, error) {
	if c.Server != nil {
		return c.Server.Do(c.role, command, params...)
	}
	config := api.Config{
		URL: c.Env["CLOUDSTACK_API_URL"], APIKey: c.Env["CLOUDSTACK_API_KEY"], SecretKey: c.Env["CLOUDSTACK_SECRET_KEY"],
		JobTimeout: 15 * time.Minute, Insecure: slices.Contains([]string{"1", "true"}, c.Env["CLOUDSTACK_INSECURE"]),
	}
	if name := c.Env["CLOUDSTACK_CA_FILE"]; name != "" {
		var err error
		if config.ExtraRoots, err = os.ReadFile(name); err != nil {
			return nil, err
		}
	}
	client, err := api.New(config)
	if err != nil {
		return nil, err
	}
	sdk, p := client.WaitingClient(context.Background(), nil), &cloudstack.CustomServiceParams{}
	for pair := range slices.Chunk(params, 2) {
		p.SetParam(pair[0], pair[1])
	}
	var reply json.RawMessage
	var job struct{ JobID string }
	custom, _ := sdk.Custom.(*cloudstack.CustomService)
	if err := custom.CustomRequest(command, p, &reply); err != nil {
		return nil, err
	}
	if err := json.Unmarshal(reply, &job); err != nil || job.JobID == "" {
		return reply, err
	}
	return sdk.GetAsyncJobResult(job.JobID, int64(config.JobTimeout.Seconds()))
}

// Make runs a command that creates an object, and returns the object's ID.
func (c *Cloud) Make(command string, params ...string) string {
	c.t.Helper()
	reply := c.Do(command, params...)
	if made := objects[api.Named](reply); len(made) == 1 {
		return made[0].ID
	}
	c.t.Fatalf("%s made no single object: %s", command, reply)
	return ""
}

// IDOf returns the ID of the one object that a list command finds by name.
func (c *Cloud) IDOf(command, name string, params ...string) string {
	c.t.Helper()
	return One[api.Named](c, command, append(params, "name", name)...).ID
}

// List returns what the server lists.
func List[T any](c *Cloud, command string, params ...string) []T {
	c.t.Helper()
	return objects[T](c.Do(command, params...))
}

// One returns the single object that the server lists.
func One[T any](c *Cloud, command string, params ...string) T {
	c.t.Helper()
	found := List[T](c, command, params...)
	if len(found) != 1 {
		c.t.Fatalf("%s %v found %d objects, want 1", command, params, len(found))
	}
	return found[0]
}

// objects takes a reply's list, or its one wrapped object.
func objects[T any](reply json.RawMessage) (found []T) {
	var fields map[string]json.RawMessage
	must(json.Unmarshal(reply, &fields))
	for _, value := range fields {
		if value[0] == '{' {
			value = slices.Concat([]byte("["), value, []byte("]"))
		}
		if value[0] == '[' {
			var rows []json.RawMessage
			must(json.Unmarshal(value, &rows))
			found = make([]T, len(rows))
			for i, row := range rows {
				// The SDK mistypes a few fields; the others are decoded regardless.
				_ = json.Unmarshal(row, &found[i])
			}
		}
	}
	return found
}

// Changes returns the commands that changed something since ResetCalls, in order.
func (c *Cloud) Changes() (commands []string) {
	for _, call := range c.Calls() {
		if !Reads(call) {
			commands = append(commands, call.Command)
		}
	}
	return commands
}

// Reads reports a call that changes nothing.
func Reads(call simulator.Call) bool {
	return slices.ContainsFunc([]string{"list", "query", "get"}, func(verb string) bool { return strings.HasPrefix(call.Command, verb) })
}
