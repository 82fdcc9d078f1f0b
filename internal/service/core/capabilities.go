package core

import (
	"context"
	"fmt"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/go-version"

	"terraform-provider-cloudstack/internal/service/api"
)

// Capabilities is what the server says of itself.
type Capabilities cloudstack.Capability

// Capabilities asks the server once. For a role that may not ask, the answer is not Known.
func (c *Client) Capabilities(ctx context.Context) (*Capabilities, error) {
	return c.capabilities.Get(ctx, "", func() (*Capabilities, error) {
		server, err := api.Run[Capabilities](ctx, c.API, api.Read(api.SDK.Configuration.ListCapabilities, &cloudstack.ListCapabilitiesParams{}))
		if api.IsUnavailable(err) {
			return &Capabilities{}, nil
		}
		return server, err
	})
}

// Known reports that the server has answered, so that a capability which is false is really off.
func (s *Capabilities) Known() bool { return s.Cloudstackversion != "" }

// AtLeast compares the server's version with a release such as "4.21".
// One that is not known, or is a vendor's own numbering, counts as new enough.
func (s *Capabilities) AtLeast(release string) bool {
	running, err := version.NewVersion(s.Cloudstackversion)
	return err != nil || running.Core().GreaterThanOrEqual(version.Must(version.NewVersion(release)))
}

// KnownToBe is AtLeast for behaviour that would do harm on an older server. A release that is not known counts as too old.
func (s *Capabilities) KnownToBe(release string) bool {
	_, err := version.NewVersion(s.Cloudstackversion)
	return err == nil && s.AtLeast(release)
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
