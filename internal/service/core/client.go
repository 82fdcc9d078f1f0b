// Package core is what the clients of all domains share: the connection, what is known of the
// server and of the caller, tags, and the ways to create and to describe an object.
package core

import (
	"context"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
)

// Client is embedded by each domain's client. It is safe for concurrent use.
type Client struct {
	API         *api.Client
	IgnoredTags IgnoredTags

	capabilities api.Cache[*Capabilities]
	rights       rights
	self         api.Cache[*cloudstack.User]
}

// ProjectID resolves a project's name or ID.
func (c *Client) ProjectID(ctx context.Context, reference string) (string, error) {
	return c.API.ProjectID(ctx, reference)
}
