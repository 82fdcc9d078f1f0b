package storage

import (
	"context"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
)

// MigrateVolume moves a volume to another pool, also under a running instance if the hypervisor can.
func (c *Client) MigrateVolume(ctx context.Context, volume *cloudstack.Volume, poolID string) error {
	p := api.SDK.Volume.NewMigrateVolumeParams(poolID, volume.Id)
	if volume.Vmstate == "Running" {
		p.SetLivemigrate(true)
	}
	// Only a root administrator is told a volume's pool, so the effect of a lost request cannot be looked for.
	err := c.API.Do(ctx, api.Write(api.SDK.Volume.MigrateVolume, p))
	if api.IsRefusal(err, "already on the destination") {
		return nil
	}
	return err
}
