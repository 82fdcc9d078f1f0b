package storage

import (
	"context"
	"fmt"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/catalog"
	"terraform-provider-cloudstack/internal/service/core"
)

// AssignVolume gives a volume to a project, or else to an account. It must be detached and have no snapshots. Its tags stay with the former owner.
func (c *Client) AssignVolume(ctx context.Context, volume *cloudstack.Volume, projectID, accountID string) (*cloudstack.Volume, error) {
	req := api.Write(api.SDK.Volume.AssignVolume, api.SDK.Volume.NewAssignVolumeParams(volume.Id)).
		WithOptional("projectid", projectID).WithOptional("accountid", accountID)
	return catalog.Volumes.Change(ctx, c.API, projectID, volume.Id, req, func(now *cloudstack.Volume) bool {
		return now.Projectid != volume.Projectid || now.Account != volume.Account || now.Domainid != volume.Domainid
	})
}

// SnapshotsOfVolume describes the snapshots that tie a volume to its owner.
func (c *Client) SnapshotsOfVolume(ctx context.Context, volume *cloudstack.Volume) []string {
	return core.DescribeAll(ctx, c.Client, volumeSnapshots.List.InProject(volume.Projectid).With("volumeid", volume.Id), func(s *cloudstack.Snapshot) string {
		if s.State == "Destroyed" || s.State == "Error" {
			return ""
		}
		return fmt.Sprintf("snapshot %q (%s)", s.Name, s.Id)
	})
}
