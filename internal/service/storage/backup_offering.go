package storage

import (
	"context"
	"fmt"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/catalog"
	"terraform-provider-cloudstack/internal/service/core"
)

var backupOfferings = api.Finder[cloudstack.BackupOffering]{Kind: "backup offering", List: listBackupOfferings, Unowned: true, Missing: "Offering ID"}

func idOfBackupOffering(offering *cloudstack.BackupOffering) string { return offering.Id }

// BackupOffering reads an offering. Its ID is provisional if its import was cut short.
func (c *Client) BackupOffering(ctx context.Context, id string) (*cloudstack.BackupOffering, error) {
	return core.FindSettled(ctx, c.Client, backupOfferings, "", id, idOfBackupOffering)
}

// SearchBackupOfferings lists backup offerings. The server would refuse the ID of a deleted one, so the rows are sifted here.
func (c *Client) SearchBackupOfferings(ctx context.Context, s api.Search) ([]*cloudstack.BackupOffering, error) {
	return api.Searcher[cloudstack.BackupOffering]{List: listBackupOfferings, Lacks: []string{"id", "name"}}.Search(ctx, c.API, s)
}

// ProviderOfferings returns what a zone's backup provider has for an offering to stand for, each with its external ID.
func (c *Client) ProviderOfferings(ctx context.Context, zoneID string) ([]*cloudstack.BackupOffering, error) {
	req := api.Read(api.SDK.Backup.ListBackupProviderOfferings, api.SDK.Backup.NewListBackupProviderOfferingsParams(zoneID))
	return api.List[cloudstack.BackupOffering](ctx, c.API, req)
}

// ImportBackupOffering makes an offering of what the zone's backup provider has.
func (c *Client) ImportBackupOffering(ctx context.Context, p *cloudstack.ImportBackupOfferingParams) (*api.Creation[cloudstack.BackupOffering], error) {
	req := api.Write(api.SDK.Backup.ImportBackupOffering, p)
	name := req.Params.Get("name")
	return api.Create(ctx, c.API, req, api.Recovery[cloudstack.BackupOffering]{
		Description: fmt.Sprintf("a backup offering named %q", name),
		Candidates:  listBackupOfferings.With("zoneid", req.Params.Get("zoneid")),
		Matches:     func(offering *cloudstack.BackupOffering) bool { return offering.Name == name },
		Unique:      true,
		IDInResult:  idOfBackupOffering,
	})
}

// UpdateBackupOffering changes an offering's name, description or whether users may take backups.
func (c *Client) UpdateBackupOffering(ctx context.Context, p *cloudstack.UpdateBackupOfferingParams) error {
	return c.API.Do(ctx, api.Idempotent(api.SDK.Backup.UpdateBackupOffering, p))
}

// DeleteBackupOffering deletes an offering. The server refuses while an instance has it.
func (c *Client) DeleteBackupOffering(ctx context.Context, id string) error {
	offering, err := c.BackupOffering(ctx, id)
	if err != nil {
		return err
	}
	req := api.Write(api.SDK.Backup.DeleteBackupOffering, api.SDK.Backup.NewDeleteBackupOfferingParams(offering.Id))
	return backupOfferings.Remove(ctx, c.API, "", offering.Id, req)
}

// BackupOfferingUsers describes the instances that have an offering.
func (c *Client) BackupOfferingUsers(ctx context.Context, id string) []string {
	return core.DescribeEverywhere(ctx, c.Client, catalog.Instances.List.With("backupofferingid", id), func(vm *cloudstack.VirtualMachine) string {
		if vm.Backupofferingid != id {
			return ""
		}
		return fmt.Sprintf("instance %q (%s)", vm.Name, vm.Id)
	})
}
