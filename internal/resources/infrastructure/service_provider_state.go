package infrastructure

import (
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/infrastructure"
)

type providerStateResource struct{ kit.Resource }

var (
	_ kit.NativeResource              = (*providerStateResource)(nil)
	_ resource.ResourceWithModifyPlan = (*providerStateResource)(nil)
)

// NewServiceProviderState returns the cloudstack_network_service_provider_state resource.
func NewServiceProviderState() resource.Resource {
	return &providerStateResource{kit.Resource{Name: "network_service_provider_state"}}
}

type providerStateModel struct {
	kit.TimeoutsModel
	ID        types.String `tfsdk:"id"`
	Name      types.String `tfsdk:"name"`
	NetworkID types.String `tfsdk:"physical_network_id"`
	Enabled   types.Bool   `tfsdk:"enabled"`
}

func (r *providerStateResource) Schema(ctx context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "Whether a provider that a physical network already has is enabled. A destroy disables it. The ID is the provider's." +
			" When a physical network is added to any advanced zone, the server may enable `ConfigDrive` and `BaremetalPxeProvider` on another one, which shows as drift.",
		Attributes: map[string]schema.Attribute{
			"id":                  attrs.ID(),
			"name":                providerName(),
			"physical_network_id": attrs.ParentID("The ID of the physical network."),
			"enabled":             schema.BoolAttribute{MarkdownDescription: "Whether the provider, and its element if it has one, is enabled.", Required: true},
		},
		Blocks: map[string]schema.Block{"timeouts": attrs.Timeouts(ctx)},
	}
}

func (r *providerStateResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	p := kit.Destroying[providerStateModel](ctx, r.Provider, req, resp)
	if p == nil {
		if p = kit.NewPlanner[providerStateModel](ctx, r.Provider, req, resp); p == nil || !p.Replacing() {
			return
		}
	}
	if p.Prior.Enabled.ValueBool() {
		warnOfDisabling(&resp.Diagnostics, p.Prior.Name)
	}
}

func (r *providerStateResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	kit.RunCreate(ctx, &r.Resource, req, resp, r.create, r.read)
}

func (r *providerStateResource) create(ctx context.Context, m *providerStateModel) error {
	held, err := r.Client.Infrastructure.ServiceProviderNamed(ctx, m.NetworkID.ValueString(), m.Name.ValueString())
	if err != nil {
		return err
	}
	if held == nil {
		return errs.OnAttribute("name", fmt.Errorf("the physical network has no provider named %s; cloudstack_network_service_provider adds one", m.Name))
	}
	// The provider is not ours, so it enters state only once it is set: a taint would disable it.
	if err = r.Client.Infrastructure.SetServiceProviderEnabled(ctx, held.Id, held.Name, m.Enabled.ValueBool()); err == nil {
		m.ID = types.StringValue(held.Id)
	}
	return err
}

func (r *providerStateResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	kit.RunRead(ctx, &r.Resource, req, resp, r.read)
}

func (r *providerStateResource) read(ctx context.Context, m *providerStateModel) error {
	held, err := r.Client.Infrastructure.ServiceProvider(ctx, m.NetworkID.ValueString(), m.ID.ValueString())
	if err == nil {
		m.Name, m.NetworkID = values.StringIgnoreCase(m.Name, held.Name), types.StringValue(held.Physicalnetworkid)
		m.Enabled = types.BoolValue(held.State == infrastructure.Enabled)
	}
	return err
}

func (r *providerStateResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	kit.RunUpdate(ctx, &r.Resource, req, resp, r.update, r.read)
}

func (r *providerStateResource) update(ctx context.Context, m, plan *providerStateModel) error {
	if m.Enabled.Equal(plan.Enabled) {
		return nil
	}
	return r.Client.Infrastructure.SetServiceProviderEnabled(ctx, m.ID.ValueString(), m.Name.ValueString(), plan.Enabled.ValueBool())
}

func (r *providerStateResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	kit.RunDelete(ctx, &r.Resource, req, resp, func(ctx context.Context, m *providerStateModel) error {
		return r.Client.Infrastructure.DisableServiceProvider(ctx, m.NetworkID.ValueString(), m.ID.ValueString())
	})
}
