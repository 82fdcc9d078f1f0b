package storage

import (
	"context"
	"fmt"
	"strconv"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/core"
)

// BackupRepository is the SDK's reply with the fields that it lacks.
type BackupRepository struct {
	cloudstack.BackupRepository
	// MountOptions may hold a password. Some releases do not report them.
	MountOptions string `json:"mountopts"`
	CrossZone    bool   `json:"crosszoneinstancecreation"`
}

var backupRepositories = api.Finder[BackupRepository]{
	Kind: "backup repository", Unowned: true,
	List: api.Read(api.SDK.Backup.ListBackupRepositories, &cloudstack.ListBackupRepositoriesParams{}),
}

// BackupRepository reads a repository.
func (c *Client) BackupRepository(ctx context.Context, id string) (*BackupRepository, error) {
	return backupRepositories.Find(ctx, c.API, "", id)
}

// SearchBackupRepositories lists repositories.
func (c *Client) SearchBackupRepositories(ctx context.Context, s api.Search) ([]*BackupRepository, error) {
	if err := c.Require(ctx, "4.20", "a search for backup repositories"); err != nil {
		return nil, err
	}
	return api.Searcher[BackupRepository]{List: backupRepositories.List}.Search(ctx, c.API, s)
}

// AddBackupRepository records a repository. The server does not mount it until the first backup.
func (c *Client) AddBackupRepository(ctx context.Context, p *cloudstack.AddBackupRepositoryParams, crossZone bool) (*api.Creation[BackupRepository], error) {
	req := api.Write(api.SDK.Backup.AddBackupRepository, p)
	if crossZone {
		req = req.With("crosszoneinstancecreation", "true")
	}
	c.API.Hide(req.Params.Get("mountopts"))
	return core.CreateNamedInZone(ctx, c.Client, backupRepositories, req, false)
}

// BackupRepositoryEdit holds what is to change. A nil field stays as it is.
type BackupRepositoryEdit struct {
	Name, Address, MountOptions *string
	CrossZone                   *bool
}

// UpdateBackupRepository edits a repository, from 4.22. The SDK lacks the command.
func (c *Client) UpdateBackupRepository(ctx context.Context, id string, edit BackupRepositoryEdit) error {
	req := api.Request{Command: "updateBackupRepository"}.With("id", id)
	for name, value := range map[string]*string{"name": edit.Name, "address": edit.Address, "mountopts": edit.MountOptions} {
		if value != nil {
			req = req.With(name, *value)
		}
	}
	if edit.CrossZone != nil {
		req = req.With("crosszoneinstancecreation", strconv.FormatBool(*edit.CrossZone))
	}
	c.API.Hide(req.Params.Get("mountopts"))
	// Repeating it does no harm, so a lost answer needs no looking.
	_, err := c.API.Change(ctx, req, func(context.Context) (bool, error) { return false, nil })
	return err
}

// BackupRepositoryOfferings describes the offerings that write to a repository.
func (c *Client) BackupRepositoryOfferings(ctx context.Context, id string) (described []string, _ error) {
	offerings, err := api.List[cloudstack.BackupOffering](ctx, c.API, listBackupOfferings)
	for _, offering := range offerings {
		if offering.Externalid == id {
			described = append(described, fmt.Sprintf("backup offering %q (%s)", offering.Name, offering.Id))
		}
	}
	return described, err
}

// DeleteBackupRepository refuses while an offering writes to the repository. The server would go ahead, and that offering's backups would then fail.
func (c *Client) DeleteBackupRepository(ctx context.Context, id string) error {
	offerings, err := c.BackupRepositoryOfferings(ctx, id)
	if err != nil {
		return fmt.Errorf("looking for offerings that use the repository: %w", err)
	}
	if len(offerings) > 0 {
		return fmt.Errorf("it was not deleted, because it is used by %s, whose backups would then fail. Delete the offering first", core.Enumerate(offerings))
	}
	req := api.Write(api.SDK.Backup.DeleteBackupRepository, api.SDK.Backup.NewDeleteBackupRepositoryParams(id))
	return backupRepositories.Remove(ctx, c.API, "", id, req)
}
