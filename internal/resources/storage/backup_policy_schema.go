package storage

import (
	"fmt"
	"slices"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/lifecycle"
	"terraform-provider-cloudstack/internal/kit/traits"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/storage"
)

type backupModel struct {
	lifecycle.IDModel
	traits.ProjectModel
	traits.TimeoutsModel
	InstanceID types.String `tfsdk:"virtual_machine_id"`
	Offering   types.String `tfsdk:"backup_offering"`
	Schedules  types.List   `tfsdk:"schedule"`
	Force      types.Bool   `tfsdk:"force_destroy"`
}

type backupSchedule struct {
	Interval   types.String `tfsdk:"interval_type"`
	Schedule   types.String `tfsdk:"schedule"`
	Timezone   types.String `tfsdk:"timezone"`
	MaxBackups types.Int64  `tfsdk:"max_backups"`
	Quiesce    types.Bool   `tfsdk:"quiesce"`
}

func backupSchema() schema.Schema {
	return schema.Schema{
		MarkdownDescription: "The backup offering of an instance, and the schedules on which it is backed up." +
			" NetWorker, and Veeam before CloudStack 4.21, delete an instance's backups" +
			" when its offering is removed. So a policy whose instance has backups is destroyed or replaced only with `force_destroy`, unless" +
			" the offering's provider is known to keep them: NAS or Veeam, from CloudStack 4.21. Older releases do not report which provider an offering has.",
		Attributes: map[string]schema.Attribute{
			"id":                 attrs.Computed("The ID of the instance."),
			"virtual_machine_id": attrs.RequiredID("The ID of the instance, which can have one policy."),
			"backup_offering":    attrs.Required("The name or ID of the backup offering. Changing it forces a replacement.", validate.NotEmpty),
			"force_destroy": attrs.BoolWithDefault("Whether destroying or replacing the policy may delete the instance's backups."+
				" It must have been applied beforehand. Defaults to `false`.", false),
		},
		Blocks: map[string]schema.Block{"schedule": schema.ListNestedBlock{
			MarkdownDescription: "When backups are taken, if the offering lets users choose." +
				" An instance can have one schedule of each interval, but only a single schedule before CloudStack 4.20.",
			NestedObject: schema.NestedBlockObject{Attributes: map[string]schema.Attribute{
				"interval_type": attrs.Required("`HOURLY`, `DAILY`, `WEEKLY` or `MONTHLY`.", stringvalidator.OneOfCaseInsensitive(storage.SnapshotIntervals...)),
				"schedule":      attrs.Required("When a backup is taken, " + scheduleForm),
				"timezone":      timezoneAttribute(),
				"max_backups": schema.Int64Attribute{
					MarkdownDescription: "How many of this schedule's backups are kept. Defaults to all. Needs CloudStack 4.21.",
					Optional:            true, Validators: []validator.Int64{int64validator.AtLeast(0)},
				},
				"quiesce": schema.BoolAttribute{
					MarkdownDescription: "Whether the guest's file systems are frozen during a backup. Needs CloudStack 4.21 and the NAS provider.",
					Optional:            true,
				},
			}},
		}},
	}
}

func (s backupSchedule) interval() string { return strings.ToUpper(s.Interval.ValueString()) }

func (m *backupModel) schedules() (all []cloudstack.BackupSchedule) {
	for _, s := range values.Blocks[backupSchedule](m.Schedules) {
		all = append(all, cloudstack.BackupSchedule{
			Intervaltype: s.interval(), Schedule: s.Schedule.ValueString(), Timezone: s.Timezone.ValueString(),
			Maxbackups: int(s.MaxBackups.ValueInt64()), Quiescevm: s.Quiesce.ValueBool(),
		})
	}
	return all
}

func backupOfferingOf(vm *cloudstack.VirtualMachine) api.Named {
	return api.Named{ID: vm.Backupofferingid, Name: vm.Backupofferingname}
}

func (m *backupModel) fromAPI(vm *cloudstack.VirtualMachine) {
	m.ID, m.InstanceID, m.Force = types.StringValue(vm.Id), types.StringValue(vm.Id), values.Coalesce(m.Force, types.BoolValue(false))
	m.Offering = values.NameOrID(m.Offering, backupOfferingOf(vm))
}

// readSchedules keeps the blocks in their order, and adds any others after them.
func (m *backupModel) readSchedules(held []*cloudstack.BackupSchedule) {
	blocks := slices.DeleteFunc(values.Blocks[backupSchedule](m.Schedules), func(s backupSchedule) bool {
		return !slices.ContainsFunc(held, func(h *cloudstack.BackupSchedule) bool { return h.Intervaltype == s.interval() })
	})
	for _, h := range held {
		at := slices.IndexFunc(blocks, func(s backupSchedule) bool { return h.Intervaltype == s.interval() })
		if at < 0 {
			at, blocks = len(blocks), append(blocks, backupSchedule{Interval: types.StringValue(h.Intervaltype)})
		}
		s := &blocks[at]
		s.Schedule, s.Timezone = types.StringValue(h.Schedule), types.StringValue(h.Timezone)
		if s.MaxBackups.ValueInt64() != int64(h.Maxbackups) {
			s.MaxBackups = types.Int64Value(int64(h.Maxbackups))
		}
		if s.Quiesce.ValueBool() != h.Quiescevm {
			s.Quiesce = types.BoolValue(h.Quiescevm)
		}
	}
	m.Schedules = values.BlockList(m.Schedules, blocks)
}

func checkBackupSchedules(blocks types.List) (diags diag.Diagnostics) {
	seen := map[string]bool{}
	for i, s := range values.Blocks[backupSchedule](blocks) {
		at := path.Root("schedule").AtListIndex(i)
		diags.Append(checkSchedule(at.AtName("schedule"), s.Interval, s.Schedule)...)
		if seen[s.interval()] {
			detail := fmt.Sprintf("There are two %s schedules, and the server keeps only one.", s.interval())
			diags.AddAttributeError(at.AtName("interval_type"), "Invalid schedule", detail)
		}
		seen[s.interval()] = values.IsSet(s.Interval)
	}
	return diags
}
