package storage

import (
	"context"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework-validators/listvalidator"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/lifecycle"
	"terraform-provider-cloudstack/internal/kit/modify"
	"terraform-provider-cloudstack/internal/kit/planning"
	"terraform-provider-cloudstack/internal/kit/sdkv2"
	"terraform-provider-cloudstack/internal/kit/traits"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/storage"
)

type policyModel struct {
	lifecycle.IDModel
	traits.ProjectModel
	traits.TimeoutsModel
	traits.TagsModel
	VolumeID types.String `tfsdk:"volume_id"`
	Interval types.String `tfsdk:"interval_type"`
	MaxSnaps types.Int64  `tfsdk:"max_snaps"`
	Schedule types.String `tfsdk:"schedule"`
	Timezone types.String `tfsdk:"timezone"`
	ZoneIDs  types.List   `tfsdk:"zone_ids"`
	CustomID types.String `tfsdk:"custom_id"`
	ZoneID   types.String `tfsdk:"zone_id"`
}

func policySchema() schema.Schema {
	return schema.Schema{
		MarkdownDescription: "Recurring snapshots of a volume, which must have been attached once. A volume has at most one policy" +
			" of each interval. Destroying a policy leaves its snapshots.",
		Attributes: map[string]schema.Attribute{
			"volume_id": attrs.RequiredID("The ID of the volume."),
			"interval_type": attrs.WithPlanModifiers(attrs.Required("`HOURLY`, `DAILY`, `WEEKLY` or `MONTHLY`. Changing it forces a replacement.",
				stringvalidator.OneOfCaseInsensitive(storage.SnapshotIntervals...)), modify.IgnoreCase),
			"max_snaps": schema.Int64Attribute{
				MarkdownDescription: "How many snapshots are kept.",
				Required:            true, Validators: []validator.Int64{int64validator.AtLeast(1)},
			},
			"schedule": attrs.Required("When a snapshot is taken, " + scheduleForm),
			"timezone": timezoneAttribute(),
			"zone_ids": schema.ListAttribute{
				MarkdownDescription: "The IDs of the zones that get the snapshots. The volume's own zone always gets them.",
				ElementType:         types.StringType, Optional: true, Computed: true,
				Validators: []validator.List{listvalidator.ValueStringsAre(validate.NotEmpty, validate.ID)},
			},
			"custom_id": sdkv2.Optional("A UUID to be the policy's ID, which only a root administrator may choose. Naming another" +
				" forces a replacement. Text that is no UUID is kept in state and not sent."),
			"zone_id": attrs.Computed("The ID of the volume's zone."),
			"project": attrs.Computed("The volume's project."),
		},
	}
}

func (m *policyModel) fromAPI(policy *storage.SnapshotPolicy) {
	if v := policy.Volume; v != nil {
		m.ZoneID, m.Project = types.StringValue(v.Zoneid), values.StableNameOrID(m.Project, api.Named{ID: v.Projectid, Name: v.Project})
	}
	m.ID, m.VolumeID, m.Interval = types.StringValue(policy.Id), types.StringValue(policy.Volumeid), values.StringIgnoreCase(m.Interval, policy.Interval())
	m.MaxSnaps, m.Schedule, m.Timezone = types.Int64Value(int64(policy.Maxsnaps)), types.StringValue(policy.Schedule), types.StringValue(policy.Timezone)
	var zoneIDs []string
	for _, zone := range policy.Zones {
		zoneIDs = append(zoneIDs, zone.ID)
	}
	if !values.IsKnown(m.ZoneIDs) || !values.SameElements(m.otherZones(values.ToSlice(m.ZoneIDs)), m.otherZones(zoneIDs)) {
		m.ZoneIDs = values.StringList(m.ZoneIDs, zoneIDs)
	}
}

// otherZones leaves out the volume's own zone, which the server adds to every policy.
func (m *policyModel) otherZones(ids []string) []string {
	return slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return id == m.ZoneID.ValueString() })
}

func planPolicy(ctx context.Context, p *planning.Planner[policyModel]) {
	p.Diagnostics.Append(p.Config.checkSchedule().Warnings()...)
	planZones(p)
	if custom := p.Plan.CustomID; !values.IsEmpty(custom) && values.HasChange(p.Prior.CustomID, custom) {
		isID := custom.IsUnknown() || api.IsID(custom.ValueString())
		p.RequiresReplaceIf(isID && !custom.Equal(p.Prior.ID), "custom_id")
		if !isID {
			p.Diagnostics.AddAttributeWarning(path.Root("custom_id"), "custom_id has no effect", "The server takes only a UUID as a policy's ID.")
		}
	}
	planInterval(ctx, p)
}

func planZones(p *planning.Planner[policyModel]) {
	configured := p.Config.ZoneIDs
	if p.Creating {
		return
	}
	had, wanted := p.Prior.otherZones(values.ToSlice(p.Prior.ZoneIDs)), p.Prior.otherZones(values.ToSlice(configured))
	known := !configured.IsUnknown() && len(values.ToSlice(configured)) == len(configured.Elements())
	if known && values.SameElements(had, wanted) && (configured.IsNull() || !p.Prior.ZoneIDs.IsNull()) {
		p.Plan.ZoneIDs = p.Prior.ZoneIDs
	} else if configured.IsNull() {
		p.Plan.ZoneIDs = types.ListUnknown(types.StringType)
	}
}

func (m *policyModel) checkSchedule() diag.Diagnostics {
	return checkSchedule(path.Root("schedule"), m.Interval, m.Schedule)
}
