// Package service has a file for each kind of CloudStack object. It knows nothing
// of Terraform's types: it takes cloudstack-go's parameters and returns its reply structs.
package service

import (
	"context"
	"fmt"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
)

// sdk supplies the methods whose requests api.Read, api.Write and api.Idempotent encode.
var sdk = api.SDK

// Client reads and changes objects. It is safe for concurrent use.
type Client struct {
	api          *api.Client
	capabilities api.Cache[*Capabilities]
	rights       rights
	self         api.Cache[*cloudstack.User]

	projects         api.Cache[[]*cloudstack.Project]
	awaitedTemplates api.Cache[bool]
	zoneBuilds       api.Cache[*zoneBuild]
}

// New returns a client that sends its requests through the connection.
func New(connection *api.Client) *Client {
	return &Client{api: connection}
}

// createNamed creates an object that has no owner, and that only its name tells from others. unique says that the server refuses a namesake.
func createNamed[T any](ctx context.Context, c *Client, kind api.Finder[T], req api.Request, unique bool) (*api.Creation[T], error) {
	name := req.Params.Get("name")
	return api.Create(ctx, c.api, req, api.Recovery[T]{
		Description: fmt.Sprintf("a %s named %q", kind.Kind, name),
		Candidates:  kind.List.With("name", name),
		Unique:      unique,
	})
}

// createNamedInZone is createNamed for a name that other zones may have too.
func createNamedInZone[T any](ctx context.Context, c *Client, kind api.Finder[T], req api.Request, unique bool) (*api.Creation[T], error) {
	kind.List = kind.List.With("zoneid", req.Params.Get("zoneid"))
	return createNamed(ctx, c, kind, req, unique)
}

// findSettled is Find for a kind whose ID may be provisional. It first waits for that job.
func findSettled[T any](ctx context.Context, c *Client, kind api.Finder[T], project, id string, idOf func(*T) string) (*T, error) {
	if err := c.api.AwaitProvisional(ctx, id); err != nil {
		return nil, err
	}
	settled, err := api.Settle(ctx, c.api, id, idOf)
	if err != nil {
		return nil, err
	}
	if settled != "" {
		if found, err := kind.Find(ctx, c.api, project, settled); !api.IsGone(err, settled) {
			return found, err
		}
	}
	return nil, &api.NotFoundError{Kind: kind.Kind, ID: id}
}
