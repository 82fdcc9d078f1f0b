package instance

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/instance"
)

// settings are changed by one call, updateVirtualMachine.
type settings struct {
	Name             types.String `tfsdk:"name"`
	DisplayName      types.String `tfsdk:"display_name"`
	Group            types.String `tfsdk:"group"`
	UEFI             types.Bool   `tfsdk:"uefi"`
	BootMode         types.String `tfsdk:"boot_mode"`
	Details          types.Map    `tfsdk:"details"`
	DeleteProtection types.Bool   `tfsdk:"delete_protection"`
	HAEnabled        types.Bool   `tfsdk:"ha_enabled"`
	LeaseDays        types.Int64  `tfsdk:"lease_duration"`
	LeaseAction      types.String `tfsdk:"lease_expiry_action"`
}

// uefiDetail holds the boot mode of an instance that boots by UEFI.
const uefiDetail = "UEFI"

// legacyBoot is the default boot mode, in the server's spelling.
const legacyBoot = "LEGACY"

func (s *settings) settingsFromAPI(vm *cloudstack.VirtualMachine, n *privateState) {
	s.Name, s.DisplayName = values.StringIgnoreCase(s.Name, vm.Name), values.String(s.DisplayName, vm.Displayname)
	s.Group = values.StringIgnoreCase(s.Group, vm.Group)
	s.DeleteProtection, s.HAEnabled = types.BoolValue(vm.Deleteprotection), types.BoolValue(vm.Haenable)
	if _, throughDetails := s.Details.Elements()[uefiDetail]; !throughDetails {
		s.UEFI, s.BootMode = types.BoolValue(uefiModeOf(vm) != ""), values.StringIgnoreCase(s.BootMode, strings.ToLower(uefiModeOf(vm)))
	}
	s.detailsFromAPI(vm, n)
}

func uefiModeOf(vm *cloudstack.VirtualMachine) string {
	if strings.EqualFold(vm.Boottype, "UEFI") {
		return cmp.Or(strings.ToUpper(vm.Bootmode), legacyBoot)
	}
	return ""
}

// uefiMode is the boot mode in the server's spelling, or nothing for BIOS.
func (s *settings) uefiMode() string {
	if s.UEFI.ValueBool() {
		return cmp.Or(strings.ToUpper(s.BootMode.ValueString()), legacyBoot)
	}
	return ""
}

func (p planner) planSettings() {
	if p.Creating {
		return
	}
	prior, plan := &p.Prior, &p.Plan
	fitsPrefix := strings.HasPrefix(prior.Name.ValueString(), plan.NamePrefix.ValueString())
	if values.HasChange(prior.NamePrefix, plan.NamePrefix) && !fitsPrefix && !p.Replacing() {
		p.Response.Diagnostics.AddAttributeWarning(path.Root("name_prefix"), prior.Name.ValueString()+" keeps its name",
			"`name_prefix` takes effect when the instance is next created.")
	}
	if p.Config.DisplayName.IsNull() && values.HasChange(prior.Name, plan.Name) && prior.DisplayName.Equal(prior.Name) {
		plan.DisplayName = plan.Name
	}
	if p.Config.BootMode.IsNull() && (plan.UEFI.IsUnknown() || plan.UEFI.ValueBool() != prior.UEFI.ValueBool()) {
		plan.BootMode = unknown
	}
}

func (e *updater) renames() bool {
	return !values.IsEmpty(e.plan.Name) && !strings.EqualFold(e.plan.Name.ValueString(), e.vm.Name) && !e.config.Name.IsNull()
}

func (e *updater) changesBoot() bool {
	if e.config.UEFI.IsUnknown() || e.config.BootMode.IsUnknown() {
		return true
	}
	// Without boot_mode, any mode will do.
	same := func(mode string) bool {
		return mode == e.plan.uefiMode() || mode != "" && e.plan.UEFI.ValueBool() && e.config.BootMode.IsNull()
	}
	return !e.config.UEFI.IsNull() && !same(e.m.uefiMode()) && !same(uefiModeOf(e.vm))
}

func (e *updater) applySettings(ctx context.Context) error {
	plan, vm, u := e.plan, e.vm, &instance.InstanceUpdate{Details: e.editedDetails()}
	edits := values.Changes{Any: u.Details != nil}
	if e.renames() {
		edits.String(stringOrNull(vm.Name), plan.Name, u.SetName)
		// If a new name is sent without a display name, newer servers overwrite the display name with it.
		values.SetNonEmpty(cmp.Or(plan.DisplayName.ValueString(), vm.Displayname), u.SetDisplayname)
	} else if values.IsSet(plan.DisplayName) && values.IsSet(e.config.DisplayName) {
		edits.String(stringOrNull(vm.Displayname), plan.DisplayName, u.SetDisplayname)
	}
	// The server takes an instance out of its group by putting it into one without a name.
	if leaves := values.IsSet(e.m.Group) && values.IsEmpty(plan.Group); leaves || values.IsSet(e.config.Group) {
		edits.String(stringOrNull(vm.Group), e.config.Group, u.SetGroup)
	}
	edits.Bool(types.BoolValue(vm.Haenable), e.config.HAEnabled, u.SetHaenable)
	edits.Bool(types.BoolValue(vm.Deleteprotection), e.config.DeleteProtection, u.SetDeleteprotection)
	retyped, err := e.editOSType(ctx, u)
	if err != nil {
		return err
	}
	leased, err := e.applyLease(ctx, u)
	if err != nil {
		return err
	}
	if regrouped := e.editSecurity(u); edits.Any || retyped || leased || regrouped || e.updateCarriesUserData() {
		if err := e.updateWithinRights(ctx, u); err != nil {
			return err
		}
		e.warnOfKeptDetails()
	}
	if leased && e.vm.Leaseexpirydate == vm.Leaseexpirydate && !plan.LeaseDays.Equal(e.m.LeaseDays) && plan.LeaseDays.ValueInt64() != int64(daysLeft(e.vm)) {
		// Reading cannot tell, since the server reports the days that remain.
		return errs.OnAttribute("lease_duration", errors.New("the server ignored `lease_duration`: the lease ends when it did"))
	}
	e.m.settings, e.m.SecurityIDs, e.m.SecurityNames = plan.settings, plan.SecurityIDs, plan.SecurityNames
	e.private.LeaseExpiry = e.vm.Leaseexpirydate
	e.m.settingsFromAPI(e.vm, e.private)
	return nil
}
