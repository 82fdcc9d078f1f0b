package storage

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/args"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/lifecycle"
	"terraform-provider-cloudstack/internal/kit/planning"
	"terraform-provider-cloudstack/internal/kit/traits"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/core"
)

type backupOfferingModel struct {
	lifecycle.IDModel
	traits.ZoneModel
	traits.TimeoutsModel
	Name        types.String `tfsdk:"name"`
	Description types.String `tfsdk:"description"`
	ExternalID  types.String `tfsdk:"external_id"`
	UserDriven  types.Bool   `tfsdk:"allow_user_driven_backups"`
	Provider    types.String `tfsdk:"backup_provider"`
}

var backupOffering = &lifecycle.Definition[backupOfferingModel, cloudstack.BackupOffering]{
	Name: "backup_offering",
	Schema: func() schema.Schema {
		return schema.Schema{
			MarkdownDescription: "A backup offering, which makes a policy or a repository of the zone's backup provider available to instances." +
				" It needs the global setting `backup.framework.enabled`. The server refuses to delete an offering that an instance has," +
				" and newer releases also one that has backups.",
			Attributes: map[string]schema.Attribute{
				"name":        attrs.Required("Name of the offering, unique in the zone.", validate.NotEmpty),
				"description": attrs.OptionalComputed("Description of the offering.", validate.FitsParameter),
				"external_id": attrs.Required("What the backup provider calls its policy. For NAS, that is the ID of a `cloudstack_backup_repository`."+
					" A zone can have one offering for each.", validate.NotEmpty, validate.FitsParameter),
				"allow_user_driven_backups": attrs.OptionalComputedBool("Whether users may take and schedule backups."),
				"backup_provider":           attrs.Computed("The plugin that takes the backups, which is the zone's at creation. Reported from CloudStack 4.21."),
			},
		}
	},
	Arguments: args.Table{
		"name":                      {Edit: args.InPlace},
		"description":               {Edit: args.InPlace, DefaultFrom: "name"},
		"external_id":               {Edit: args.Replaces},
		"allow_user_driven_backups": {Edit: args.InPlace, Default: types.BoolValue(true)},
	},
	Commands: kit.Commands{
		Create: []string{"importBackupOffering", "listBackupOfferings"}, Delete: []string{"deleteBackupOffering"},
		Edit: map[string][]string{"updateBackupOffering": {"name", "description", "allow_user_driven_backups"}},
	},
	Zone: func(offering *cloudstack.BackupOffering) api.Named {
		return api.Named{ID: offering.Zoneid, Name: offering.Zonename}
	},
	ReferredToAs: "backup offering",
	Create: func(ctx context.Context, o *kit.Operation, m *backupOfferingModel) (*api.Creation[cloudstack.BackupOffering], error) {
		p := &cloudstack.ImportBackupOfferingParams{}
		p.SetZoneid(o.ZoneID)
		p.SetName(m.Name.ValueString())
		p.SetDescription(cmp.Or(m.Description.ValueString(), m.Name.ValueString()))
		p.SetExternalid(m.ExternalID.ValueString())
		p.SetAllowuserdrivenbackups(!m.UserDriven.Equal(types.BoolValue(false)))
		return o.Client.Storage.ImportBackupOffering(ctx, p)
	},
	Find: func(ctx context.Context, o *kit.Operation, m *backupOfferingModel) (*cloudstack.BackupOffering, error) {
		return o.Client.Storage.BackupOffering(ctx, m.ID.ValueString())
	},
	FromAPI: func(m *backupOfferingModel, offering *cloudstack.BackupOffering) {
		m.ID, m.Name, m.ExternalID = types.StringValue(offering.Id), types.StringValue(offering.Name), types.StringValue(offering.Externalid)
		m.Description, m.Provider = values.String(m.Description, offering.Description), values.String(m.Provider, offering.Provider)
		m.UserDriven = types.BoolValue(offering.Allowuserdrivenbackups)
	},
	Update: updateBackupOffering,
	Delete: func(ctx context.Context, o *kit.Operation, m *backupOfferingModel) error {
		return o.Client.Storage.DeleteBackupOffering(ctx, m.ID.ValueString())
	},
	Plan: planBackupOffering,
	Users: &lifecycle.Users[backupOfferingModel]{
		Find: func(ctx context.Context, o *kit.Operation, m *backupOfferingModel) []string {
			return o.Client.Storage.BackupOfferingUsers(ctx, m.ID.ValueString())
		},
		Consequence: planning.MustBeUnused,
	},
	Search: func(ctx context.Context, o *kit.Operation, s api.Search) ([]*cloudstack.BackupOffering, error) {
		return o.Client.Storage.SearchBackupOfferings(ctx, s)
	},
}

func updateBackupOffering(ctx context.Context, o *kit.Operation, m, plan *backupOfferingModel) error {
	// The server checks only the name of a new offering, and a namesake would leave policies unable to tell the two apart.
	if !m.Name.Equal(plan.Name) {
		if err := plan.checkUnique(ctx, o, m.ID.ValueString()); err != nil {
			return err
		}
	}
	p := &cloudstack.UpdateBackupOfferingParams{}
	p.SetId(m.ID.ValueString())
	var edits values.Changes
	edits.String(m.Name, plan.Name, p.SetName)
	edits.String(m.Description, plan.Description, p.SetDescription)
	edits.Bool(m.UserDriven, plan.UserDriven, p.SetAllowuserdrivenbackups)
	if !edits.Any {
		return nil
	}
	return o.Client.Storage.UpdateBackupOffering(ctx, p)
}

// checkUnique refuses a name or an external ID that another offering of the zone has than the one with ownID.
func (m *backupOfferingModel) checkUnique(ctx context.Context, o *kit.Operation, ownID string) error {
	// A zone that does not resolve is a new one, or the trait's to report.
	zoneID, _ := o.Client.Infrastructure.ZoneID(ctx, o.ZoneOrDefault(m.Zone).ValueString())
	if zoneID == "" {
		return nil
	}
	offerings, err := o.Client.Storage.SearchBackupOfferings(ctx, api.Search{ZoneID: zoneID})
	for _, other := range offerings {
		switch {
		case other.Id == ownID:
		case strings.EqualFold(other.Name, m.Name.ValueString()):
			return errs.OnAttribute("name", fmt.Errorf("the zone has another backup offering named %q (%s)", other.Name, other.Id))
		case strings.EqualFold(other.Externalid, m.ExternalID.ValueString()):
			return errs.OnAttribute("external_id", fmt.Errorf("the zone's backup offering %q (%s) has this external ID already", other.Name, other.Id))
		}
	}
	return err
}

// planBackupOffering refuses a replacement that the server would not import.
func planBackupOffering(ctx context.Context, p *planning.Planner[backupOfferingModel]) {
	if old := p.Predecessor(ctx, p.Prior.ID, types.StringNull()); old != nil {
		p.AddError(p.Plan.checkUnique(ctx, p.Operation, old.ID))
	}
	if !p.Replacing() || !values.IsSet(p.Plan.ExternalID) || !p.Plan.Zone.Equal(p.Prior.Zone) {
		return
	}
	held, err := planning.Current[cloudstack.BackupOffering](p)()
	if err != nil {
		return
	}
	// Some providers take IDs that they do not list, so the list counts only if it has the present one. The apply reports any other trouble.
	listed, _ := p.Client.Storage.ProviderOfferings(ctx, held.Zoneid)
	var ids []string
	for _, policy := range listed {
		ids = append(ids, policy.Externalid)
	}
	if wanted := p.Plan.ExternalID.ValueString(); slices.Contains(ids, held.Externalid) && !slices.Contains(ids, wanted) {
		p.AddError(errs.OnAttribute("external_id", fmt.Errorf("the zone's backup provider has no %q, so the replacement would be of no use. It has %s",
			wanted, core.Enumerate(ids))))
	}
}
