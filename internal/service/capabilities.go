package service

import (
	"context"
	"fmt"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/go-version"

	"terraform-provider-cloudstack/internal/service/api"
)

// Capabilities is what the server says of itself.
type Capabilities cloudstack.Capability

// Capabilities asks the server once.
func (c *Client) Capabilities(ctx context.Context) (*Capabilities, error) {
	return c.capabilities.Get(ctx, "", func() (*Capabilities, error) {
		return api.Run[Capabilities](ctx, c.api, api.Read(sdk.Configuration.ListCapabilities, &cloudstack.ListCapabilitiesParams{}))
	})
}

// AtLeast compares the server's version with a release such as "4.21".
// A vendor's own numbering, which cannot be compared, counts as new enough.
func (s *Capabilities) AtLeast(release string) bool {
	running, err := version.NewVersion(s.Cloudstackversion)
	return err != nil || running.Core().GreaterThanOrEqual(version.Must(version.NewVersion(release)))
}

// Require refuses a feature that the server is too old for, and would silently ignore.
func (c *Client) Require(ctx context.Context, release, feature string) error {
	server, err := c.Capabilities(ctx)
	if err != nil {
		return err
	}
	if !server.AtLeast(release) {
		return fmt.Errorf("%s needs CloudStack %s or later, and this server runs %s", feature, release, server.Cloudstackversion)
	}
	return nil
}
