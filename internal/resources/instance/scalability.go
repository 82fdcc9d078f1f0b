package instance

import (
	"context"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/service/instance"
)

// scalability is true or null for an instance that is scalable wherever its template, its offering and the cloud allow that.
type scalability struct {
	DynamicScaling types.Bool `tfsdk:"dynamic_scaling_enabled"`
}

func (s scalability) forbidsScaling() bool { return s.DynamicScaling.Equal(no) }

// scalabilityFromAPI sees drift only in a refusal, since a permission need not take effect.
func (s *scalability) scalabilityFromAPI(vm *cloudstack.VirtualMachine) {
	if s.forbidsScaling() && vm.Isdynamicallyscalable {
		s.DynamicScaling = yes
	}
}

func (e *updater) applyScalability(ctx context.Context) (err error) {
	wanted := e.vm.Isdynamicallyscalable && !e.plan.forbidsScaling()
	if e.m.forbidsScaling() && !e.plan.forbidsScaling() {
		wanted, err = e.couldScale(ctx)
	}
	if err == nil && wanted != e.vm.Isdynamicallyscalable {
		u := &instance.InstanceUpdate{}
		u.SetIsdynamicallyscalable(wanted)
		err = e.updateKeepingUserData(ctx, u)
	}
	if err == nil {
		e.m.scalability = e.plan.scalability
	}
	return errs.OnAttribute("dynamic_scaling_enabled", err)
}

// couldScale reports what a deployment would give. Where the server does not say whether scaling is on, the update has to find out.
func (e *updater) couldScale(ctx context.Context) (bool, error) {
	template, err := e.Client.Images.CachedTemplate(ctx, e.vm.Projectid, e.vm.Templateid)
	if template == nil || !template.Isdynamicallyscalable {
		return false, err
	}
	offering, err := e.Client.Offerings.CachedServiceOffering(ctx, e.vm.Serviceofferingid)
	if err != nil || !offering.Dynamicscalingenabled {
		return false, err
	}
	return e.cloudMayScale(ctx)
}

// cloudMayScale reports false only if the server says that scaling is off, which older ones do not.
func (e *updater) cloudMayScale(ctx context.Context) (bool, error) {
	server, err := e.Client.Capabilities(ctx)
	return err == nil && (!server.Known() || !server.AtLeast("4.21") || server.Dynamicscalingenabled), err
}
