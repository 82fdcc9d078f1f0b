package datasources

import (
	"context"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"

	"terraform-provider-cloudstack/internal/datasources/lookup"
	"terraform-provider-cloudstack/internal/service"
)

type backup = cloudstack.Backup

var backups = &lookup.Kind[backup]{
	Name:  "backup",
	Finds: "Finds the newest backup that matches, among those that can be restored.",
	Noun:  "backup",
	Search: func(ctx context.Context, c *service.Client, q lookup.Query) ([]*backup, error) {
		return c.Storage.SearchBackups(ctx, q.Search, q.Given("virtual_machine_id"))
	},
	Created:    func(b *backup) string { return b.Created },
	NewestWins: true,
	LastWins:   true,
	Scope:      []string{"project", "account", "domain_id"},
	Anchor:     "virtual_machine_id",
	Arguments:  map[string]schema.Attribute{"virtual_machine_id": anchorID("instance", "backup")},
	Fields: []lookup.Field[backup]{
		lookup.String("id", "ID of the backup.", func(b *backup) string { return b.Id }),
		lookup.String("name", "Name of the backup, from CloudStack 4.21.", func(b *backup) string { return b.Name }),
		lookup.String("created", "When it was taken.", func(b *backup) string { return b.Created }),
		lookup.String("state", "The state, such as `BackedUp`.", func(b *backup) string { return b.Status }),
		lookup.Int64("size_bytes", "The space that it takes, in bytes.", func(b *backup) int64 { return b.Size }),
		lookup.String("virtual_machine_id", "The ID of the instance.", func(b *backup) string { return b.Virtualmachineid }),
		lookup.String("backup_offering_id", "The ID of the backup offering.", func(b *backup) string { return b.Backupofferingid }),
	},
}

type backupOffering = cloudstack.BackupOffering

var backupOfferings = &lookup.Kind[backupOffering]{
	Name:  "backup_offering",
	Finds: "Finds a backup offering.",
	Noun:  "backup offering",
	Search: func(ctx context.Context, c *service.Client, q lookup.Query) ([]*backupOffering, error) {
		return c.Storage.SearchBackupOfferings(ctx, q.Search)
	},
	Fields: []lookup.Field[backupOffering]{
		lookup.String("id", "ID of the offering.", func(o *backupOffering) string { return o.Id }),
		lookup.String("name", "Name of the offering.", func(o *backupOffering) string { return o.Name }),
		lookup.String("description", "Description of the offering.", func(o *backupOffering) string { return o.Description }),
		lookup.String("external_id", "What the backup provider calls its policy.", func(o *backupOffering) string { return o.Externalid }),
		lookup.String("zone", "Name of the zone.", func(o *backupOffering) string { return o.Zonename }),
		lookup.String("backup_provider", "The plugin that takes the backups, from CloudStack 4.21.", func(o *backupOffering) string { return o.Provider }),
		lookup.Bool("allow_user_driven_backups", "Whether users may take and schedule backups.", func(o *backupOffering) bool { return o.Allowuserdrivenbackups }),
	},
}
