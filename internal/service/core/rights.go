package core

import (
	"context"
	"regexp"
	"slices"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
)

// rights remembers what the server has said of the caller's role.
type rights struct {
	denied api.Cache[bool]
	// granted has one entry: the names of all the commands that the role may send, or none if the server will not say.
	granted api.Cache[[]string]
}

var listAPIs = api.Read(api.SDK.APIDiscovery.ListApis, &cloudstack.ListApisParams{})

// Denies reports that the caller may not send a command, or that the server lacks it. It asks
// once for each command. If the server will not say, the command is not denied.
func (c *Client) Denies(ctx context.Context, command string) bool {
	denied, _ := c.rights.denied.Get(ctx, command, func() (bool, error) {
		if err := c.API.Do(ctx, listAPIs.With("name", command)); !api.IsServerFailure(err) {
			return false, nil
		}
		// The server fails in the same way when it throttles the caller, so the whole list decides. That is megabytes long.
		granted := c.grantedCommands(ctx)
		return len(granted) > 0 && !slices.Contains(granted, command), nil
	})
	return denied
}

func (c *Client) grantedCommands(ctx context.Context) []string {
	granted, _ := c.rights.granted.Get(ctx, "", func() (names []string, _ error) {
		if all, err := api.Run[struct{ API []api.Named }](ctx, c.API, listAPIs); err == nil {
			for _, command := range all.API {
				names = append(names, command.Name)
			}
		}
		return names, nil
	})
	return granted
}

// changingVerbs begin the names of the commands that make, edit or delete an object.
var changingVerbs = regexp.MustCompile(`^(add|assign|associate|attach|authorize|change|create|delete|deploy|destroy|detach|disable|` +
	`disassociate|enable|register|remove|replace|resize|revoke|scale|start|stop|update|upgrade|upload)[A-Z]`)

// ReadOnly reports a role that may change no object at all.
func (c *Client) ReadOnly(ctx context.Context) bool {
	granted := c.grantedCommands(ctx)
	return len(granted) > 0 && !slices.ContainsFunc(granted, changingVerbs.MatchString)
}
