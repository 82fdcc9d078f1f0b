package infrastructure

import (
	"context"
	"slices"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/modify"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/infrastructure"
)

type providerResource struct{ kit.Resource }

var (
	_ kit.NativeResource              = (*providerResource)(nil)
	_ resource.ResourceWithModifyPlan = (*providerResource)(nil)
)

// NewServiceProvider returns the cloudstack_network_service_provider resource.
func NewServiceProvider() resource.Resource {
	return &providerResource{kit.Resource{Name: "network_service_provider"}}
}

type providerModel struct {
	kit.TimeoutsModel
	ID            types.String `tfsdk:"id"`
	Name          types.String `tfsdk:"name"`
	NetworkID     types.String `tfsdk:"physical_network_id"`
	DestinationID types.String `tfsdk:"destination_physical_network_id"`
	Services      types.List   `tfsdk:"service_list"`
	State         types.String `tfsdk:"state"`
}

const (
	securityGroupProvider = "SecurityGroupProvider"
	aclService            = "NetworkACL"
)

// builtIn holds the providers that the server gives every physical network.
var builtIn = strings.Fields(`VirtualRouter VpcVirtualRouter InternalLbVm ConfigDrive Ovs BaremetalDhcpProvider BaremetalPxeProvider
	BaremetalUserdataProvider Tungsten Nsx Netris ` + securityGroupProvider)

func (m *providerModel) isOneOf(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, m.Name.ValueString()) })
}

func providerName() schema.StringAttribute {
	return attrs.RequiresReplace(attrs.WithPlanModifiers(
		attrs.Required("The provider, such as `VirtualRouter`, `VpcVirtualRouter`, `InternalLbVm` or `ConfigDrive`.", validate.NotEmpty), modify.IgnoreCase))
}

func (r *providerResource) Schema(ctx context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "A provider of network services on a physical network. One that comes with every network, such as `VirtualRouter`," +
			" is only configured, and a destroy disables it. Any other is added and deleted.",
		Attributes: map[string]schema.Attribute{
			"id":                              attrs.ID(),
			"name":                            providerName(),
			"physical_network_id":             attrs.ParentID("The ID of the physical network."),
			"destination_physical_network_id": fixedID("The ID of the physical network that the provider bridges to."),
			"service_list": attrs.OptionalComputedList("The services that it gives, such as `Dhcp` and `Dns`. Defaults to all that it can. `"+
				securityGroupProvider+"` ignores it.", validate.NotEmpty, validate.NoComma),
			"state": state("A new provider is disabled by default."),
		},
		Blocks: map[string]schema.Block{"timeouts": attrs.Timeouts(ctx)},
	}
}

func (m *providerModel) fromAPI(p *infrastructure.ServiceProvider) {
	m.ID, m.Name, m.NetworkID = types.StringValue(p.Id), values.StringIgnoreCase(m.Name, p.Name), types.StringValue(p.Physicalnetworkid)
	m.DestinationID, m.State = values.Stable(m.DestinationID, p.Destinationphysicalnetworkid), values.StringIgnoreCase(m.State, p.State)
	if !m.isOneOf(securityGroupProvider) || !values.IsSet(m.Services) {
		written, reported := values.ToSlice(m.Services), p.Servicelist
		// The server stores this service, and never reports it.
		if slices.ContainsFunc(written, func(name string) bool { return strings.EqualFold(name, aclService) }) && !slices.Contains(reported, aclService) {
			reported = append(slices.Clone(reported), aclService)
		}
		m.Services = values.StringList(m.Services, values.KeepCase(written, reported))
	}
}

func (r *providerResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	if p := kit.Destroying[providerModel](ctx, r.Provider, req, resp); p != nil && isEnabled(p.Prior.State) {
		warnOfDisabling(&resp.Diagnostics, p.Prior.Name)
	}
	p := kit.NewPlanner[providerModel](ctx, r.Provider, req, resp)
	if p == nil || p.Creating {
		return
	}
	// SDKv2 took [] for omitted.
	if values.IsEmpty(p.Plan.Services) && values.IsSet(p.Prior.Services) {
		p.Plan.Services = p.Prior.Services
	}
	if p.Save(ctx); p.Replacing() && isEnabled(p.Prior.State) {
		warnOfDisabling(&resp.Diagnostics, p.Prior.Name)
	}
}

func warnOfDisabling(diags *diag.Diagnostics, name types.String) {
	diags.AddWarning("Provider "+name.String()+" will stop serving its physical network", "No network whose offering needs it can be made or restarted there.")
}

func (r *providerResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	kit.RunCreate(ctx, &r.Resource, req, resp, r.create, r.read)
}

func (r *providerResource) create(ctx context.Context, m *providerModel) (err error) {
	var held *infrastructure.ServiceProvider
	if m.isOneOf(builtIn...) {
		if held, err = r.Client.Infrastructure.ServiceProviderNamed(ctx, m.NetworkID.ValueString(), m.Name.ValueString()); err != nil {
			return err
		}
	}
	if held == nil {
		if held, err = r.add(ctx, m); err != nil {
			return kit.AdviseImport("name", err)
		}
	}
	var now providerModel
	now.fromAPI(held)
	if err = r.update(ctx, &now, m); err == nil {
		m.ID = now.ID
	}
	return err
}

func (r *providerResource) add(ctx context.Context, m *providerModel) (*infrastructure.ServiceProvider, error) {
	p := &cloudstack.AddNetworkServiceProviderParams{}
	p.SetName(m.Name.ValueString())
	p.SetPhysicalnetworkid(m.NetworkID.ValueString())
	values.SetString(m.DestinationID, p.SetDestinationphysicalnetworkid)
	if values.IsSet(m.Services) {
		p.SetServicelist(values.ToSlice(m.Services))
	}
	creation, err := r.Client.Infrastructure.AddServiceProvider(ctx, p)
	return kit.WaitForCreate(ctx, &m.ID, creation, err)
}

func (r *providerResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	kit.RunRead(ctx, &r.Resource, req, resp, r.read)
}

func (r *providerResource) read(ctx context.Context, m *providerModel) error {
	held, err := r.Client.Infrastructure.ServiceProvider(ctx, m.NetworkID.ValueString(), m.ID.ValueString())
	if err == nil {
		m.fromAPI(held)
	}
	return err
}

func (r *providerResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	kit.RunUpdate(ctx, &r.Resource, req, resp, r.update, r.read)
}

func (r *providerResource) update(ctx context.Context, m, plan *providerModel) error {
	wanted := values.ToSlice(plan.Services)
	if len(wanted) > 0 && !m.isOneOf(securityGroupProvider) && !values.SameElements(values.ToSlice(m.Services), wanted) {
		if err := r.Client.Infrastructure.SetProvidedServices(ctx, m.ID.ValueString(), wanted); err != nil {
			return errs.OnAttribute("service_list", err)
		}
	}
	if !changesState(m.State, plan.State) {
		return nil
	}
	return errs.OnAttribute("state", r.Client.Infrastructure.SetServiceProviderEnabled(ctx, m.ID.ValueString(), m.Name.ValueString(), isEnabled(plan.State)))
}

func (r *providerResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	kit.RunDelete(ctx, &r.Resource, req, resp, r.remove)
}

func (r *providerResource) remove(ctx context.Context, m *providerModel) error {
	if m.isOneOf(builtIn...) {
		return r.Client.Infrastructure.DisableServiceProvider(ctx, m.NetworkID.ValueString(), m.ID.ValueString())
	}
	return r.Client.Infrastructure.DeleteServiceProvider(ctx, m.NetworkID.ValueString(), m.ID.ValueString())
}
