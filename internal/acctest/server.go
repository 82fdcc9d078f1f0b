package acctest

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"terraform-provider-cloudstack/internal/acctest/live"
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
	return c.TryAs(c.role, command, params...)
}

// TryAs is Do in any role, for a command that may be refused. A fault's Match may call it.
func (c *Cloud) TryAs(role simulator.Role, command string, params ...string) (json.RawMessage, error) {
	switch {
	case c.Server != nil:
		return c.Server.Do(role, command, params...)
	case c.lodging != nil:
		return c.lodging.do(role, command, params)
	}
	// The test's own context has ended by the time that its cleanups run.
	return c.remote.Do(context.Background(), command, params...)
}

// Make runs a command that creates an object, and returns the object's ID.
func (c *Cloud) Make(command string, params ...string) string {
	c.t.Helper()
	reply := c.Do(command, params...)
	if made := Rows[api.Named](reply); len(made) == 1 {
		return made[0].ID
	}
	c.t.Fatalf("%s made no single object: %s", command, reply)
	return ""
}

// IDOf returns the ID of the one object that has the name. Some list commands find parts of names too.
func (c *Cloud) IDOf(command, name string, params ...string) string {
	c.t.Helper()
	found := List[api.Named](c, command, append(params, "name", name)...)
	if len(found) > 1 {
		found = slices.DeleteFunc(found, func(row api.Named) bool { return !strings.EqualFold(row.Name, name) })
	}
	if len(found) != 1 {
		c.t.Fatalf("%s %v found %d objects called %q, want 1", command, params, len(found), name)
	}
	return found[0].ID
}

// Offered returns the ID of something that not every cloud has. It skips the test on a live cloud that lacks it, or the command.
func (c *Cloud) Offered(command, name string) string {
	c.t.Helper()
	if _, err := c.try(command); err == nil {
		for _, row := range List[api.Named](c, command) {
			if row.Name == name {
				return row.ID
			}
		}
	}
	if c.Server != nil {
		c.t.Fatalf("%s found no %q", command, name)
	}
	c.t.Skipf("needs %q from %s", name, command)
	return ""
}

// List returns the objects in a command's reply. A live server may hold much else, so all pages of its lists are read.
func List[T any](c *Cloud, command string, params ...string) []T {
	c.t.Helper()
	if paged := strings.HasPrefix(command, "list") || strings.HasSuffix(command, "List"); c.Server != nil || !paged {
		return Rows[T](c.Do(command, params...))
	}
	rows, err := live.List[json.RawMessage](context.Background(), c.remote, command, params...)
	if err != nil {
		c.t.Fatalf("%s %v: %v", command, params, err)
	}
	found := make([]T, len(rows))
	for i, row := range rows {
		found[i] = decoded[T](*row)
	}
	return found
}

// decoded ignores errors: the SDK mistypes a few fields, and the others are decoded regardless.
func decoded[T any](row json.RawMessage) (object T) {
	_ = json.Unmarshal(row, &object)
	return object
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

// Rows takes a reply's list, or its one wrapped object.
func Rows[T any](reply json.RawMessage) (found []T) {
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
				found[i] = decoded[T](row)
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
	verbs := []string{"list", "query", "get", "quotaTariffList", "quotaSummary", "quotaIsEnabled"}
	return slices.ContainsFunc(verbs, func(verb string) bool { return strings.HasPrefix(call.Command, verb) })
}

// Role asks the server what kind of account the caller has.
func (c *Cloud) Role() simulator.Role {
	c.t.Helper()
	switch One[struct{ AccountType int }](c, "listAccounts").AccountType {
	case 1:
		return simulator.Admin
	case 2:
		return simulator.DomainAdmin
	}
	return simulator.User
}
