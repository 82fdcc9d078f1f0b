package instance

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
)

// A removed argument goes back to its default. The table of arguments sees to the defaults that are
// constant. Those here come from the offering or the template, or only a new instance can have them.

const gibibyte = 1 << 30

// removed reports an argument that the latest apply had, and that the configuration lacks.
func (p planner) removed(argument string, configured attr.Value) bool {
	return !p.Creating && configured.IsNull() && slices.Contains(p.configured, argument)
}

// planRemovals goes after all that may replace the instance.
func (p planner) planRemovals(ctx context.Context) {
	prior, config, plan := &p.Prior, &p.Config, &p.Plan
	// An empty group counts as omitted for an instance that was never given one here, as in 0.6.0.
	if values.IsSet(prior.Group) && config.Group.Equal(types.StringValue("")) && slices.Contains(p.configured, "group") {
		plan.Group = config.Group
	}
	if p.removed("ha_enabled", config.HAEnabled) && !plan.HAEnabled.IsUnknown() {
		if offering := p.currentOffering(ctx); offering != nil {
			plan.HAEnabled = types.BoolValue(offering.Offerha)
		}
	}
	if _, throughDetails := config.Details.Elements()[uefiDetail]; !throughDetails {
		p.planDefaultFirmware(ctx)
	}
	p.refuseRemovals(ctx)
}

func (p planner) planDefaultFirmware(ctx context.Context) {
	mode := p.Prior.uefiMode()
	switch {
	case p.removed("uefi", p.Config.UEFI):
		mode = strings.ToUpper(p.currentTemplate(ctx).Details[uefiDetail])
	case p.removed("boot_mode", p.Config.BootMode) && p.Config.UEFI.ValueBool():
		mode = legacyBoot
	}
	if mode != p.Prior.uefiMode() {
		p.Plan.UEFI, p.Plan.BootMode = types.BoolValue(mode != ""), stringOrNull(strings.ToLower(mode))
	}
}

// currentOffering is nil for an offering that has been deleted, or that cannot be read.
func (p planner) currentOffering(ctx context.Context) *cloudstack.ServiceOffering {
	vm := p.current()
	if vm == nil {
		return nil
	}
	offering, err := p.Client.Offerings.CachedServiceOffering(ctx, vm.Serviceofferingid)
	if api.IsNotFound(err) || p.AddError(err) {
		return nil
	}
	return offering
}

// currentTemplate is empty for a template that has been deleted, or that cannot be read.
func (p planner) currentTemplate(ctx context.Context) (template *cloudstack.Template) {
	if vm := p.current(); vm != nil && vm.Templateid != "" {
		var err error
		template, err = p.Client.Images.CachedTemplate(ctx, vm.Projectid, vm.Templateid)
		p.AddError(err)
	}
	return cmp.Or(template, &cloudstack.Template{})
}

// outgrewItsDefault reports a root disk that is known to be larger than a new instance's would be.
func (p planner) outgrewItsDefault(ctx context.Context) bool {
	size := (p.currentTemplate(ctx).Size + gibibyte - 1) / gibibyte
	if offering := p.currentOffering(ctx); offering != nil {
		size = cmp.Or(offering.Rootdisksize, size)
	}
	return size > 0 && p.Prior.RootDiskSize.ValueInt64() > size
}

// refuseRemovals refuses those that only a replacement could carry out, since a removal is not worth the instance.
func (p planner) refuseRemovals(ctx context.Context) {
	prior, config := &p.Prior, &p.Config
	keyless := config.KeyPair.IsNull() && config.KeyPairs.IsNull() && !p.private.Imported
	for _, removal := range []struct {
		argument string
		stuck    bool
		wayOut   string
	}{
		{"keypair", keyless && values.IsSet(prior.KeyPair), `set it to "" to replace the instance`},
		{"keypairs", keyless && values.IsSet(prior.KeyPairs), "set it to [] to replace the instance"},
		{"properties", config.Properties.IsNull() && values.IsSet(prior.Properties), "set it to {} to replace the instance"},
		{"nicnetworklist", config.NICNetworkList.IsNull() && values.IsSet(prior.NICNetworkList), "set it to {} to replace the instance"},
		{"disk_offering", p.removed("disk_offering", config.DiskOffering) && values.IsSet(prior.DiskOffering), keepAsItIs(`""`)},
		{"override_disk_offering", p.removed("override_disk_offering", config.RootDiskOffering) && values.IsSet(prior.RootDiskOffering), keepAsItIs(`""`)},
		{"root_disk_size", p.removed("root_disk_size", config.RootDiskSize) && p.outgrewItsDefault(ctx), keepAsItIs("0")},
	} {
		if removal.stuck && !p.Replacing() {
			p.Diagnostics.AddAttributeError(path.Root(removal.argument), fmt.Sprintf("`%s` cannot be removed", removal.argument),
				"It would go back to its default, which CloudStack can give only to a new instance. Put the argument back, or "+removal.wayOut+".")
		}
	}
}

func keepAsItIs(empty string) string {
	return "set it to " + empty + " to keep the disk as it is, or taint the instance to replace it"
}

// withRemovals returns a configuration that asks for the defaults to which the plan goes back, so that the steps send them.
func (m *model) withRemovals(prior, plan *model) *model {
	config := *m
	declare(&config.DisplayName, prior.DisplayName, plan.DisplayName)
	declare(&config.Group, prior.Group, plan.Group)
	declare(&config.DeleteProtection, prior.DeleteProtection, plan.DeleteProtection)
	declare(&config.HAEnabled, prior.HAEnabled, plan.HAEnabled)
	declare(&config.OSType, prior.OSType, plan.OSType)
	declare(&config.BootMode, prior.BootMode, plan.BootMode)
	if prior.uefiMode() != plan.uefiMode() && values.IsKnown(plan.UEFI) {
		config.UEFI = values.Coalesce(config.UEFI, plan.UEFI)
	}
	return &config
}

func declare[V attr.Value](configured *V, prior, planned V) {
	if values.IsKnown(planned) && values.HasChange(prior, planned) {
		*configured = values.Coalesce(*configured, planned)
	}
}
