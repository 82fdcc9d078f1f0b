package storage

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework-validators/listvalidator"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/service"
)

type policyModel struct {
	kit.Timed
	kit.Tagging
	ID       types.String `tfsdk:"id"`
	VolumeID types.String `tfsdk:"volume_id"`
	Interval types.String `tfsdk:"interval_type"`
	MaxSnaps types.Int64  `tfsdk:"max_snaps"`
	Schedule types.String `tfsdk:"schedule"`
	Timezone types.String `tfsdk:"timezone"`
	ZoneIDs  types.List   `tfsdk:"zone_ids"`
	CustomID types.String `tfsdk:"custom_id"`
	ZoneID   types.String `tfsdk:"zone_id"`
	Project  types.String `tfsdk:"project"`
}

func (r *policyResource) Schema(ctx context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "Recurring snapshots of a volume, which must have been attached once. A volume has at most one policy" +
			" of each interval. Destroying a policy leaves its snapshots.",
		Attributes: map[string]schema.Attribute{
			"id":        kit.ID(),
			"volume_id": kit.ParentID("The ID of the volume."),
			"interval_type": kit.Immutable(kit.Modified(kit.Required("`HOURLY`, `DAILY`, `WEEKLY` or `MONTHLY`.",
				stringvalidator.OneOfCaseInsensitive(service.SnapshotIntervals...)), kit.IgnoreCase)),
			"max_snaps": schema.Int64Attribute{
				MarkdownDescription: "How many snapshots are kept.",
				Required:            true, Validators: []validator.Int64{int64validator.AtLeast(1)},
			},
			"schedule": kit.Required("When a snapshot is taken, minute first: `MM` if hourly, `MM:HH` if daily, else `MM:HH:DD`," +
				" where `DD` is the day of the week (1 is Sunday) or of the month (up to 28)."),
			"timezone": kit.Required("The schedule's time zone, such as `UTC` or `Europe/Berlin`.", kit.NotEmpty, kit.IsTimezone),
			"zone_ids": schema.ListAttribute{
				MarkdownDescription: "The IDs of the zones that get the snapshots. The volume's own always does." +
					" Needs CloudStack 4.19.",
				ElementType: types.StringType, Optional: true, Computed: true,
				Validators: []validator.List{listvalidator.ValueStringsAre(kit.NotEmpty, kit.IsID)},
			},
			"custom_id": kit.Optional("A UUID to be the policy's ID, which only a root administrator may choose. Naming another" +
				" forces a replacement. Any other text is only kept in state."),
			"zone_id":  kit.Reported("The ID of the volume's zone."),
			"project":  kit.Reported("The volume's project."),
			"tags":     kit.Tags(),
			"tags_all": kit.TagsAll(),
		},
		Blocks: map[string]schema.Block{"timeouts": kit.Timeouts(ctx)},
	}
}

// fill needs ZoneID, which the policy's reply does not tell.
func (m *policyModel) fill(provider *kit.Provider, policy *service.SnapshotPolicy) {
	m.ID, m.VolumeID, m.Interval = types.StringValue(policy.Id), types.StringValue(policy.Volumeid), kit.Spelling(m.Interval, policy.Interval())
	m.MaxSnaps, m.Schedule, m.Timezone = types.Int64Value(int64(policy.Maxsnaps)), types.StringValue(policy.Schedule), types.StringValue(policy.Timezone)
	var zoneIDs []string
	for _, zone := range policy.Zones {
		zoneIDs = append(zoneIDs, zone.ID)
	}
	if !kit.Known(m.ZoneIDs) || !kit.SameElements(m.otherZones(kit.Strings(m.ZoneIDs)), m.otherZones(zoneIDs)) {
		m.ZoneIDs = kit.ListOf(m.ZoneIDs, zoneIDs)
	}
	provider.ReadTags(&m.Tagging, service.TagMap(policy.Tags))
}

// otherZones leaves out the volume's own zone, which the server adds to every policy.
func (m *policyModel) otherZones(ids []string) []string {
	return slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return id == m.ZoneID.ValueString() })
}

func (r *policyResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	p := kit.NewPlanner[policyModel](ctx, r.Provider, req, resp)
	if p == nil {
		return
	}
	planZones(p)
	if !kit.Empty(p.Config.ZoneIDs) && kit.Changed(p.Prior.ZoneIDs, p.Plan.ZoneIDs) {
		r.RequireVersion(ctx, &resp.Diagnostics, path.Root("zone_ids"), "4.19")
	}
	if custom := p.Plan.CustomID; !kit.Empty(custom) && kit.Changed(p.Prior.CustomID, custom) {
		isID := custom.IsUnknown() || service.IsID(custom.ValueString())
		p.ReplaceIf(isID && !custom.Equal(p.Prior.ID), "custom_id")
		if !isID {
			resp.Diagnostics.AddAttributeWarning(path.Root("custom_id"), "custom_id has no effect", "The server takes only a UUID as a policy's ID.")
		}
	}
	p.Plan.Tagging = p.PlanTags(p.Config.Tagging, p.Prior.Tagging)
	p.Save(ctx)
}

func planZones(p *kit.Planner[policyModel]) {
	configured := p.Config.ZoneIDs
	if p.Creating {
		return
	}
	had, wanted := p.Prior.otherZones(kit.Strings(p.Prior.ZoneIDs)), p.Prior.otherZones(kit.Strings(configured))
	known := !configured.IsUnknown() && len(kit.Strings(configured)) == len(configured.Elements())
	if known && kit.SameElements(had, wanted) && (configured.IsNull() || !p.Prior.ZoneIDs.IsNull()) {
		p.Plan.ZoneIDs = p.Prior.ZoneIDs
	} else if configured.IsNull() {
		p.Plan.ZoneIDs = types.ListUnknown(types.StringType)
	}
}

// scheduleFields are the parts of a schedule, with the values that mean what they say.
var scheduleFields = map[string][]struct {
	name     string
	low, top int
}{
	"HOURLY":  {{"minute", 0, 59}},
	"DAILY":   {{"minute", 0, 59}, {"hour", 0, 23}},
	"WEEKLY":  {{"minute", 0, 59}, {"hour", 0, 23}, {"day of the week", 1, 7}},
	"MONTHLY": {{"minute", 0, 59}, {"hour", 0, 23}, {"day of the month", 1, 28}},
}

// ValidateConfig only warns of a number out of range, because the server takes it and lets it roll over.
func (r *policyResource) ValidateConfig(ctx context.Context, req resource.ValidateConfigRequest, resp *resource.ValidateConfigResponse) {
	var m policyModel
	if kit.Invalid(&resp.Diagnostics, req.Config.Get(ctx, &m)) || !kit.Known(m.Schedule) {
		return
	}
	interval := strings.ToUpper(m.Interval.ValueString())
	parts, fields := strings.Split(m.Schedule.ValueString(), ":"), scheduleFields[interval]
	form := fmt.Sprintf("A %s schedule has the form %s, minute first", interval, strings.Join([]string{"MM", "HH", "DD"}[:len(fields)], ":"))
	parts = append(parts, make([]string, len(fields))...)
	for i, field := range fields {
		number, err := strconv.Atoi(parts[i])
		if err != nil {
			resp.Diagnostics.AddAttributeError(path.Root("schedule"), "Invalid schedule", fmt.Sprintf("%s; %s has no %s.", form, m.Schedule, field.name))
			return
		}
		if number < field.low || number > field.top {
			resp.Diagnostics.AddAttributeWarning(path.Root("schedule"), "The schedule may not mean what it seems to",
				fmt.Sprintf("%s, so %s gives %d as the %s, which is not between %d and %d.", form, m.Schedule, number, field.name, field.low, field.top))
		}
	}
}
