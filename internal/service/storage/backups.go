package storage

import (
	"context"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
)

// BackedUp is the state of a backup that can be restored.
const BackedUp = "BackedUp"

var backups = api.Finder[cloudstack.Backup]{Kind: "backup", List: api.Read(api.SDK.Backup.ListBackups, &cloudstack.ListBackupsParams{})}

// Backup reads a backup.
func (c *Client) Backup(ctx context.Context, project, id string) (*cloudstack.Backup, error) {
	return backups.Find(ctx, c.API, project, id)
}

// SearchBackups lists the backups that can be restored, of one instance or of all.
func (c *Client) SearchBackups(ctx context.Context, s api.Search, instanceID string) ([]*cloudstack.Backup, error) {
	return api.Searcher[cloudstack.Backup]{
		List: backups.List.WithOptional("virtualmachineid", instanceID), Lacks: []string{"name"},
		Gone: func(b *cloudstack.Backup) bool { return b.Status != BackedUp },
	}.Search(ctx, c.API, s)
}

// BackUp takes a backup of an instance. The server does not say which ID it gets.
func (c *Client) BackUp(ctx context.Context, instanceID, name string) error {
	return c.API.Do(ctx, api.Write(api.SDK.Backup.CreateBackup, api.SDK.Backup.NewCreateBackupParams(instanceID)).WithOptional("name", name))
}
