package storage

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/args"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/lifecycle"
	"terraform-provider-cloudstack/internal/kit/planning"
	"terraform-provider-cloudstack/internal/kit/private"
	"terraform-provider-cloudstack/internal/kit/traits"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/storage"
)

type repositoryModel struct {
	lifecycle.IDModel
	traits.ZoneModel
	Name                types.String `tfsdk:"name"`
	Type                types.String `tfsdk:"type"`
	Address             types.String `tfsdk:"address"`
	Provider            types.String `tfsdk:"backup_provider"`
	MountOptions        types.String `tfsdk:"mount_options"`
	MountOptionsWO      types.String `tfsdk:"mount_options_wo"`
	MountOptionsVersion types.Int64  `tfsdk:"mount_options_wo_version"`
	CrossZone           types.Bool   `tfsdk:"cross_zone_instance_creation"`
}

// nasProvider is the only backup provider of CloudStack's own that has repositories.
const nasProvider = "nas"

var backupRepository = &lifecycle.Definition[repositoryModel, storage.BackupRepository]{
	Name:   "backup_repository",
	Schema: repositorySchema,
	Arguments: args.Table{
		"name":                         {Edit: args.InPlace},
		"type":                         {Edit: args.Replaces},
		"address":                      {Edit: args.InPlace},
		"backup_provider":              {Edit: args.Replaces, Default: types.StringValue(nasProvider)},
		"mount_options":                {Edit: args.InPlace, WriteOnly: true},
		"cross_zone_instance_creation": {Edit: args.InPlace, Default: types.BoolValue(false), Since: "4.22"},
	},
	// An edit needs what planRepository asks for.
	Commands: kit.Commands{Create: []string{"addBackupRepository", "listBackupRepositories"}, Delete: []string{"deleteBackupRepository", "listBackupOfferings"}},
	Zone:     func(r *storage.BackupRepository) api.Named { return api.Named{ID: r.Zoneid, Name: r.Zonename} },
	Since:    "4.20",
	Create: func(ctx context.Context, o *kit.Operation, m *repositoryModel) (*api.Creation[storage.BackupRepository], error) {
		p := &cloudstack.AddBackupRepositoryParams{}
		p.SetZoneid(o.ZoneID)
		p.SetName(m.Name.ValueString())
		p.SetType(strings.ToLower(m.Type.ValueString()))
		p.SetAddress(m.Address.ValueString())
		p.SetProvider(cmp.Or(m.Provider.ValueString(), nasProvider))
		values.SetString(o.Secret("mount_options", m.MountOptions), p.SetMountopts)
		return o.Client.Storage.AddBackupRepository(ctx, p, m.CrossZone.ValueBool())
	},
	Find:    findRepository,
	FromAPI: (*repositoryModel).fromAPI,
	Update: func(ctx context.Context, o *kit.Operation, m, plan *repositoryModel) error {
		held, err := findRepository(ctx, o, m)
		if err != nil {
			return err
		}
		edit, argument := plan.editOf(ctx, o, m, held, o.Secret("mount_options", plan.MountOptions))
		if argument == "" {
			return nil
		}
		return o.Client.Storage.UpdateBackupRepository(ctx, held.Id, edit)
	},
	Delete: func(ctx context.Context, o *kit.Operation, m *repositoryModel) error {
		return o.Client.Storage.DeleteBackupRepository(ctx, m.ID.ValueString())
	},
	Plan: planRepository,
	Users: &lifecycle.Users[repositoryModel]{
		Find: func(ctx context.Context, o *kit.Operation, m *repositoryModel) []string {
			offerings, _ := o.Client.Storage.BackupRepositoryOfferings(ctx, m.ID.ValueString())
			return offerings
		},
		Consequence: "It is not deleted until they are gone, so the apply fails unless this plan destroys or replaces them first.",
	},
	Search: func(ctx context.Context, o *kit.Operation, s api.Search) ([]*storage.BackupRepository, error) {
		return o.Client.Storage.SearchBackupRepositories(ctx, s)
	},
}

func repositorySchema() schema.Schema {
	return schema.Schema{
		MarkdownDescription: "A share that the NAS backup provider writes to. Its ID is the `external_id` of a `cloudstack_backup_offering`." +
			" It needs the global setting `backup.framework.enabled`. CloudStack can edit a repository from 4.22." +
			" A repository is not deleted while an offering uses it, and deleting it leaves the share's files alone.",
		Attributes: map[string]schema.Attribute{
			"name": attrs.Required("Name of the repository.", validate.NotEmpty),
			"type": attrs.OneOf("How hosts mount the share: `nfs`, `cifs` or `ceph`.", "nfs", "cifs", "ceph"),
			"address": attrs.Required("Where the share is, such as `192.0.2.7:/backups`. CloudStack does not move existing backups to a new address.",
				validate.NotEmpty, validate.FitsParameter),
			"backup_provider": attrs.OptionalComputed("The backup provider that uses the repository.", validate.FitsParameter),
			"mount_options": attrs.Secret("The options of the mount command, which may hold a password."+
				" CloudStack 4.22 shows them to every root administrator. On an older release an import cannot check them.", validate.FitsParameter),
			"cross_zone_instance_creation": attrs.OptionalComputedBool("Whether instances in other zones can be made from its backups."),
		},
	}
}

func (m *repositoryModel) fromAPI(r *storage.BackupRepository) {
	m.ID, m.Name, m.Address = types.StringValue(r.Id), types.StringValue(r.Name), types.StringValue(r.Address)
	m.Type, m.Provider, m.CrossZone = values.StringIgnoreCase(m.Type, r.Type), values.StringIgnoreCase(m.Provider, r.Provider), types.BoolValue(r.CrossZone)
	// Options that are write-only, or that an import found, stay out of state.
	if values.IsSet(m.MountOptions) && r.MountOptions != "" {
		m.MountOptions = types.StringValue(r.MountOptions)
	}
}

func findRepository(ctx context.Context, o *kit.Operation, m *repositoryModel) (*storage.BackupRepository, error) {
	return o.Client.Storage.BackupRepository(ctx, m.ID.ValueString())
}

// editOf returns what takes a repository to this plan, and one of the arguments that need it. options is either form of mount_options.
func (m *repositoryModel) editOf(
	ctx context.Context, o *kit.Operation, prior *repositoryModel, held *storage.BackupRepository, options types.String,
) (edit storage.BackupRepositoryEdit, why string) {
	var edits values.Changes
	edits.String(prior.Name, m.Name, func(name string) { edit.Name, why = &name, "name" })
	edits.String(prior.Address, m.Address, func(address string) { edit.Address, why = &address, "address" })
	edits.Bool(prior.CrossZone, m.CrossZone, func(on bool) { edit.CrossZone, why = &on, "cross_zone_instance_creation" })
	// An older release neither edits nor reports the options, so those that come with an import are taken on trust.
	if prior.MountOptions.IsNull() && private.Trusted(ctx, o.Private, o.Diagnostics) && o.Client.Require(ctx, "4.22", "") != nil {
		return edit, why
	}
	edited := values.HasChange(prior.MountOptions, m.MountOptions) || !prior.MountOptionsVersion.Equal(m.MountOptionsVersion)
	if text := options.ValueString(); edited && !options.IsUnknown() && (text == "" || text != held.MountOptions) {
		edit.MountOptions, why = &text, "mount_options"
	}
	return edit, why
}

func planRepository(ctx context.Context, p *planning.Planner[repositoryModel]) {
	if p.Creating || p.Replacing() || p.Plan == p.Prior {
		return
	}
	held, err := planning.Current[storage.BackupRepository](p)()
	if err != nil {
		return
	}
	_, argument := p.Plan.editOf(ctx, p.Operation, &p.Prior, held, values.Coalesce(p.Config.MountOptionsWO, p.Plan.MountOptions))
	if argument == "" {
		return
	}
	if err := p.Client.Require(ctx, "4.22", "an edit of a backup repository"); err != nil {
		p.AddError(errs.OnAttribute(argument, fmt.Errorf("%w. Put `%s` back, or taint the repository to have it made anew", err, argument)))
		return
	}
	p.RequireCommand(ctx, p.Diagnostics, path.Root(argument), "updateBackupRepository")
}
