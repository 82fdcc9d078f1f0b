package infrastructure

import (
	"context"
	"fmt"
	"slices"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/lifecycle"
	"terraform-provider-cloudstack/internal/kit/planning"
	"terraform-provider-cloudstack/internal/kit/traits"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/infrastructure"
)

// hostFeatureModel is embedded by the types that set up a feature for one host. Their ID is the host's.
type hostFeatureModel struct {
	lifecycle.IDModel
	traits.TimeoutsModel
	HostID  types.String `tfsdk:"host_id"`
	Enabled types.Bool   `tfsdk:"enabled"`
}

func (m *hostFeatureModel) set(h *cloudstack.Host, enabled bool) {
	m.ID, m.HostID, m.Enabled = types.StringValue(h.Id), types.StringValue(h.Id), types.BoolValue(enabled)
}

func (m *hostFeatureModel) host() infrastructure.Place {
	return placeOf(infrastructure.HostLevel, m.HostID)
}

// hostFeature is the life cycle that those types share. The server cannot delete their settings, only turn them off.
type hostFeature struct {
	infrastructure.HostFeature
	noun  string
	state func(*cloudstack.Host) (configured, enabled bool)
}

// checkOff keeps a create from overwriting settings that are in use.
func (f hostFeature) checkOff(h *cloudstack.Host) error {
	if _, enabled := f.state(h); enabled {
		return errs.OnAttribute("host_id", fmt.Errorf("host %q has %s enabled already. To manage that, import %s", h.Name, f.noun, h.Id))
	}
	return nil
}

// planFeature holds a replacement to what its create will check.
func planFeature[M any](ctx context.Context, p *planning.Planner[M], f hostFeature, prior, plan *hostFeatureModel) {
	if !p.Creating && values.IsSet(plan.HostID) && !plan.HostID.Equal(prior.HostID) {
		if h, err := p.Client.Infrastructure.Host(ctx, plan.HostID.ValueString()); err == nil {
			p.AddError(f.checkOff(h))
		}
	}
}

func (f hostFeature) create(ctx context.Context, o *kit.Operation, m *hostFeatureModel, configure func() error) (*api.Creation[cloudstack.Host], error) {
	h, err := o.Client.Infrastructure.Host(ctx, m.HostID.ValueString())
	if err != nil {
		return nil, errs.OnAttribute("host_id", err)
	}
	if err := f.checkOff(h); err != nil {
		return nil, err
	}
	if err := configure(); err != nil {
		return nil, err
	}
	return api.Begun(h.Id, func(ctx context.Context) (*cloudstack.Host, error) {
		if isOn(m.Enabled) {
			if err := o.Client.Infrastructure.Switch(ctx, f.HostFeature, m.host(), true); err != nil {
				return nil, err
			}
		}
		return o.Client.Infrastructure.Host(ctx, h.Id)
	}), nil
}

func (f hostFeature) find(ctx context.Context, o *kit.Operation, m *hostFeatureModel) (*cloudstack.Host, error) {
	h, err := o.Client.Infrastructure.Host(ctx, m.ID.ValueString())
	if err == nil && f.lacks(h) {
		return nil, &api.NotFoundError{Kind: f.noun + " of host", ID: h.Id}
	}
	return h, err
}

func (f hostFeature) lacks(h *cloudstack.Host) bool {
	configured, _ := f.state(h)
	return !configured
}

// update turns the feature off before its settings change, and on only after they have.
func (f hostFeature) update(ctx context.Context, o *kit.Operation, m, plan *hostFeatureModel, configure func() error) (err error) {
	was, is := isOn(m.Enabled), isOn(plan.Enabled)
	if was && !is {
		err = o.Client.Infrastructure.Switch(ctx, f.HostFeature, m.host(), false)
	}
	if err == nil {
		err = configure()
	}
	if err == nil && is && !was {
		err = o.Client.Infrastructure.Switch(ctx, f.HostFeature, m.host(), true)
	}
	return err
}

func (f hostFeature) delete(ctx context.Context, o *kit.Operation, m *hostFeatureModel) error {
	if _, err := f.find(ctx, o, m); err != nil {
		return err
	}
	return o.Client.Infrastructure.Switch(ctx, f.HostFeature, m.host(), false)
}

func (f hostFeature) search(ctx context.Context, o *kit.Operation, s api.Search) ([]*cloudstack.Host, error) {
	found, err := o.Client.Infrastructure.SearchHosts(ctx, s)
	return slices.DeleteFunc(found, f.lacks), err
}
