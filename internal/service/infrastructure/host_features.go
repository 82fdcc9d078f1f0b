package infrastructure

import (
	"context"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
)

// HostFeature works for a host only while it is on for the host, for its cluster and for its zone.
type HostFeature struct {
	// detail is where a zone or a cluster reports its switch.
	detail   string
	switches map[Level]switchCommands
}

type switchCommands struct{ enable, disable command }

// The features.
var (
	HighAvailability = HostFeature{"resourceHAEnabled", map[Level]switchCommands{
		ZoneLevel:    {commandOf(api.Idempotent, api.SDK.Zone.EnableHAForZone), commandOf(api.Idempotent, api.SDK.Zone.DisableHAForZone)},
		ClusterLevel: {commandOf(api.Idempotent, api.SDK.Cluster.EnableHAForCluster), commandOf(api.Idempotent, api.SDK.Cluster.DisableHAForCluster)},
		HostLevel:    {commandOf(api.Idempotent, api.SDK.Host.EnableHAForHost), commandOf(api.Idempotent, api.SDK.Host.DisableHAForHost)},
	}}
	OutOfBand = HostFeature{"outOfBandManagementEnabled", map[Level]switchCommands{
		ZoneLevel: {
			commandOf(api.Idempotent, api.SDK.Zone.EnableOutOfBandManagementForZone),
			commandOf(api.Idempotent, api.SDK.Zone.DisableOutOfBandManagementForZone),
		},
		ClusterLevel: {
			commandOf(api.Idempotent, api.SDK.Cluster.EnableOutOfBandManagementForCluster),
			commandOf(api.Idempotent, api.SDK.Cluster.DisableOutOfBandManagementForCluster),
		},
		HostLevel: {
			commandOf(api.Idempotent, api.SDK.Host.EnableOutOfBandManagementForHost),
			commandOf(api.Idempotent, api.SDK.Host.DisableOutOfBandManagementForHost),
		},
	}}
)

// IsOn reads the details of a zone or a cluster. A switch that nobody has touched is on.
func (f HostFeature) IsOn(details map[string]string) bool {
	return details[f.detail] == "" || strings.EqualFold(details[f.detail], "true")
}

// Switch turns a feature on or off for a zone, a cluster or a host.
func (c *Client) Switch(ctx context.Context, f HostFeature, p Place, on bool) error {
	if on {
		return c.API.Do(ctx, f.switches[p.Level].enable.at(p))
	}
	return c.API.Do(ctx, f.switches[p.Level].disable.at(p))
}

// ConfigureHostHA chooses the provider that watches a host.
func (c *Client) ConfigureHostHA(ctx context.Context, hostID, provider string) error {
	return c.API.Do(ctx, api.Idempotent(api.SDK.Host.ConfigureHAForHost, api.SDK.Host.NewConfigureHAForHostParams(hostID, provider)))
}

// ConfigureOutOfBand tells the server how to reach a host's management controller.
func (c *Client) ConfigureOutOfBand(ctx context.Context, p *cloudstack.ConfigureOutOfBandManagementParams) error {
	return c.API.Do(ctx, api.Idempotent(api.SDK.OutofbandManagement.ConfigureOutOfBandManagement, p))
}
