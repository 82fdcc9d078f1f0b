package instance

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/path"

	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/catalog"
	"terraform-provider-cloudstack/internal/service/instance"
)

// A stock server hides these details from all but root administrators, so their absence is no drift.
var hiddenDetails = []string{"rootdisksize", "cpuOvercommitRatio", "memoryOvercommitRatio", "Message.ReservedCapacityFreed.Flag"}

func (s *settings) detailsFromAPI(vm *cloudstack.VirtualMachine, n *privateState) {
	maps.DeleteFunc(n.MissingDetails, func(key, _ string) bool { return vm.Details[key] != "" })
	if !values.IsSet(s.Details) {
		return
	}
	details, size := values.ToMap(s.Details), instance.SizeOf(vm).Details()
	for key, declared := range details {
		if value := cmp.Or(size[key], vm.Details[key]); value != "" {
			details[key] = value
		} else if declared != "" && !slices.Contains(hiddenDetails, key) && !slices.Contains(n.HiddenDetails, key) {
			delete(details, key)
			if n.MissingDetails == nil {
				n.MissingDetails = map[string]string{}
			}
			n.MissingDetails[key] = declared
		}
	}
	s.Details = values.StringMap(details)
}

// editedDetails returns all the details to send, or nil if none changes. The
// server replaces them as a whole, its own keys included, so those go back too.
func (e *updater) editedDetails() map[string]string {
	prior, planned := values.ToMap(e.m.Details), values.ToMap(e.plan.Details)
	details := map[string]string{}
	maps.Copy(details, e.vm.Details)
	// Only those who may not send the read-only keys are told which they are.
	for _, key := range append(values.SplitList(e.vm.Readonlydetails), leaseDetails...) {
		delete(details, key)
	}
	unedited := maps.Clone(details)
	for key := range prior {
		if _, kept := planned[key]; !kept && !isSizeDetail(key) {
			delete(details, key)
		}
	}
	for key, value := range planned {
		if value != prior[key] && value != e.vm.Details[key] && !isSizeDetail(key) {
			details[key] = value
		}
	}
	if e.changesBoot() {
		if details[uefiDetail] = e.plan.uefiMode(); details[uefiDetail] == "" {
			delete(details, uefiDetail)
		}
	}
	if maps.Equal(details, unedited) {
		return nil
	}
	return details
}

// rootOnlyDetails are shown to all from CloudStack 4.20.1, and refused from all but root administrators.
var rootOnlyDetails = []string{"guest.cpu.mode", "guest.cpu.model"}

// forbiddenDetails lists the keys that the caller is known not to be allowed to send. The server keeps their values.
func (e *updater) forbiddenDetails(ctx context.Context, details map[string]string) []string {
	keys := slices.Concat(values.SplitList(e.vm.Readonlydetails), leaseDetails)
	sends := func(key string) bool { _, sent := details[key]; return sent }
	if slices.ContainsFunc(rootOnlyDetails, sends) && (e.vm.Readonlydetails != "" || e.Client.BelowRootAdmin(ctx)) {
		if server, err := e.Client.Capabilities(ctx); err == nil && server.Known() && server.AtLeast("4.20.1") {
			keys = append(keys, rootOnlyDetails...)
		}
	}
	return slices.DeleteFunc(keys, func(key string) bool { return !sends(key) })
}

// checkDetails refuses an edit for which the server would give no reason.
func (e *updater) checkDetails(ctx context.Context) error {
	details := e.editedDetails()
	for _, key := range e.forbiddenDetails(ctx, details) {
		switch {
		case slices.Contains(leaseDetails, key):
			return errs.OnAttribute("details", fmt.Errorf("the key `%s` belongs to the lease: use `lease_duration` and `lease_expiry_action`", key))
		case details[key] != e.vm.Details[key]:
			return errs.OnAttribute("details", fmt.Errorf("only a root administrator may change the key `%s` of an existing instance."+
				" Undo the edit, or taint the instance to replace it", key))
		}
	}
	return nil
}

// updateWithinRights leaves out the details that the caller may not send and does not edit, which the server then keeps.
//
// A declared key that the server does not show was either removed or is hidden by the operator. Only sending it
// tells, and the refusal does not name it. So after a refusal the update goes without such keys, and then each is tried.
func (e *updater) updateWithinRights(ctx context.Context, u *instance.InstanceUpdate) error {
	for _, key := range e.forbiddenDetails(ctx, u.Details) {
		if u.Details[key] == e.vm.Details[key] {
			delete(u.Details, key)
		}
	}
	doubtful := maps.Clone(e.private.MissingDetails)
	maps.DeleteFunc(doubtful, func(key, value string) bool { return u.Details[key] != value })
	err := e.updateKeepingUserData(ctx, u)
	if !instance.HidesCause(err) || len(doubtful) == 0 {
		return err
	}
	maps.DeleteFunc(u.Details, func(key, _ string) bool { return doubtful[key] != "" })
	if err := e.updateKeepingUserData(ctx, u); err != nil {
		return err
	}
	for _, key := range slices.Sorted(maps.Keys(doubtful)) {
		u.Details[key] = doubtful[key]
		if err := e.updateKeepingUserData(ctx, &instance.InstanceUpdate{Details: u.Details}); instance.HidesCause(err) {
			delete(u.Details, key)
			e.noteHiddenDetail(key)
		} else if err != nil {
			return err
		}
	}
	return nil
}

func (e *updater) noteHiddenDetail(key string) {
	e.private.HiddenDetails = append(e.private.HiddenDetails, key)
	delete(e.private.MissingDetails, key)
	e.diags.AddAttributeWarning(path.Root("details"), "The server hides the key `"+key+"` of `details`",
		"Only root administrators see it, so "+e.vm.Name+" is taken to have the value that was last applied.")
}

// warnOfKeptDetails goes after an update. State holds only declared keys, so it would not show these.
func (e *updater) warnOfKeptDetails() {
	for _, key := range slices.Sorted(maps.Keys(e.m.Details.Elements())) {
		kept := e.vm.Details[key] != "" || slices.Contains(e.private.HiddenDetails, key)
		if _, declared := e.plan.Details.Elements()[key]; kept && !declared && !isSizeDetail(key) && key != uefiDetail {
			e.diags.AddAttributeWarning(path.Root("details"), e.vm.Name+" keeps the key `"+key+"` of `details`", "Only a root administrator may remove it.")
		}
	}
}

// planApplianceEdit speaks up before an instance is stopped for settings that its template does not let change.
func (p planner) planApplianceEdit(ctx context.Context, e *updater) {
	if e.vm.Hypervisor != catalog.VMware || e.editedDetails() == nil {
		return
	}
	template, err := p.Client.Images.CachedTemplate(ctx, e.vm.Projectid, e.vm.Templateid)
	if p.AddError(err) || template == nil || !template.Deployasis {
		return
	}
	argument, certain := "details", values.IsFullyKnown(p.Plan.Details)
	if e.changesBoot() {
		argument, certain = "uefi", !p.Config.UEFI.IsUnknown() && !p.Config.BootMode.IsUnknown()
	} else if server, err := p.Client.Capabilities(ctx); err != nil || server.AtLeast("4.22.1") {
		// The operator may let some keys through.
		certain = false
	}
	summary := e.vm.Name + " takes its settings from its OVA"
	detail := fmt.Sprintf("The template %q is deployed as is, so the server refuses to change `%s`."+
		" Undo the edit, or taint the instance to replace it.", template.Name, argument)
	if certain {
		p.Response.Diagnostics.AddAttributeError(path.Root(argument), summary, detail)
	} else {
		p.Response.Diagnostics.AddAttributeWarning(path.Root(argument), summary, detail+" From CloudStack 4.22.1, an operator can exempt some keys.")
	}
}
