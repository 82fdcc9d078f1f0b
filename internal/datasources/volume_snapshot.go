package datasources

import (
	"context"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"

	"terraform-provider-cloudstack/internal/datasources/lookup"
	"terraform-provider-cloudstack/internal/service"
)

type snapshot = cloudstack.Snapshot

var volumeSnapshots = &lookup.Kind[snapshot]{
	Name:  "volume_snapshot",
	Finds: "Finds the newest snapshot that matches. Those that are not backed up match only a `filter` on `state`.",
	Noun:  "snapshot",
	Search: func(ctx context.Context, c *service.Client, q lookup.Query) ([]*snapshot, error) {
		return c.Storage.SearchVolumeSnapshots(ctx, q.Search, q.Given("volume_id"))
	},
	Created:    func(s *snapshot) string { return s.Created },
	NewestWins: true,
	Anchor:     "volume_id",
	Arguments:  map[string]schema.Attribute{"volume_id": anchorID("volume", "snapshot")},
	Fields: []lookup.Field[snapshot]{
		lookup.String("id", "ID of the volume snapshot.", func(s *snapshot) string { return s.Id }),
		lookup.String("name", "Name of the volume snapshot.", func(s *snapshot) string { return s.Name }),
		lookup.String("state", "The state, such as `BackedUp`.", func(s *snapshot) string { return s.State }),
		lookup.String("type", "`MANUAL`, or the interval of the policy that took it.", func(s *snapshot) string { return s.Intervaltype }),
		lookup.Int64("size", "The size that its volume has now, in GiB. CloudStack does not report the size at the time of the snapshot.",
			func(s *snapshot) int64 { return s.Virtualsize >> 30 }),
		lookup.String("volume_id", "The ID of the volume.", func(s *snapshot) string { return s.Volumeid }),
		lookup.String("volume_name", "The name of the volume.", func(s *snapshot) string { return s.Volumename }),
		lookup.String("volume_type", "`ROOT` or `DATADISK`.", func(s *snapshot) string { return s.Volumetype }),
		lookup.String("created", "When it was taken.", func(s *snapshot) string { return s.Created }),
		lookup.String("zone_id", "The ID of its zone.", func(s *snapshot) string { return s.Zoneid }),
		lookup.String("project", "The name of the owning project.", func(s *snapshot) string { return s.Project }),
		lookup.String("account", "The owning account.", func(s *snapshot) string { return s.Account }),
		lookup.Tags("tags", func(s *snapshot) []cloudstack.Tags { return s.Tags }),
	},
}
