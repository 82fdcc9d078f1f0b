package infrastructure

import (
	"context"
	"errors"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/path"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/planning"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
)

func planClusterExtension(ctx context.Context, p *planning.Planner[clusterModel]) {
	prior, plan, at := p.Prior.ExtensionID, p.Plan.ExtensionID, path.Root("extension_id")
	if !values.IsEmpty(p.Config.ExtensionID) && values.IsSet(p.Plan.Hypervisor) && !strings.EqualFold(p.Plan.Hypervisor.ValueString(), "External") {
		p.AddError(errs.AtPath(at, errors.New("an extension drives only a cluster whose `hypervisor` is `External`")))
	}
	switch {
	case p.Creating || !values.IsKnown(plan) || prior.ValueString() == plan.ValueString():
	case p.Replacing():
		p.AddError(errs.AtPath(at, checkExtension(ctx, p.Operation, plan.ValueString())))
	default:
		if values.IsSet(prior) {
			p.RequireCommand(ctx, p.Diagnostics, at, "unregisterExtension")
		}
		if values.IsSet(plan) {
			p.RequireCommand(ctx, p.Diagnostics, at, "registerExtension")
		}
	}
}

func checkExtension(ctx context.Context, o *kit.Operation, id string) (err error) {
	if id != "" {
		_, err = o.Client.Settings.Extension(ctx, id)
	}
	return err
}

// swapExtension makes sure of the new extension first, since the cluster's hosts are out of reach while it has none.
func swapExtension(ctx context.Context, o *kit.Operation, m, plan *clusterModel) error {
	old, wanted := m.ExtensionID.ValueString(), plan.ExtensionID.ValueString()
	if old == wanted || plan.ExtensionID.IsUnknown() {
		return nil
	}
	err := checkExtension(ctx, o, wanted)
	if err == nil && old != "" {
		err = unregister(ctx, o, old, m.ID.ValueString())
	}
	if err == nil && wanted != "" {
		_, err = o.Client.Settings.Register(ctx, wanted, m.ID.ValueString(), nil)
	}
	return err
}

func unregister(ctx context.Context, o *kit.Operation, extensionID, clusterID string) error {
	switch held, err := o.Client.Settings.Registration(ctx, extensionID, clusterID); {
	case api.IsNotFound(err):
		return nil
	case err != nil:
		return err
	case len(held.Details) > 0:
		return errors.New("ending the present registration would erase the details that it has." +
			" Import it as a `cloudstack_extension_registration`, and change or destroy that")
	}
	return o.Client.Settings.Unregister(ctx, extensionID, clusterID)
}
