package autoscale

import (
	"context"
	"fmt"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/modify"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/autoscale"
)

type counterResource struct{ kit.Resource }

var (
	_ kit.NativeResource              = (*counterResource)(nil)
	_ resource.ResourceWithModifyPlan = (*counterResource)(nil)
)

// NewCounter returns the cloudstack_counter resource.
func NewCounter() resource.Resource {
	return &counterResource{kit.Resource{Name: "counter"}}
}

type counterModel struct {
	kit.TimeoutsModel
	ID       types.String `tfsdk:"id"`
	Name     types.String `tfsdk:"name"`
	Source   types.String `tfsdk:"source"`
	Value    types.String `tfsdk:"value"`
	Provider types.String `tfsdk:"counter_provider"`
}

func (r *counterResource) Schema(ctx context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "A measure that autoscale conditions can test, for all accounts. Only a root administrator can add one;" +
			" the data source finds those that every server has. Before CloudStack 4.22, the server takes each combination of `counter_provider`," +
			" `source` and `value` only once, even after its counter has been deleted.",
		Attributes: map[string]schema.Attribute{
			"id":   attrs.ID(),
			"name": attrs.RequiresReplace(attrs.Required("The name.", validate.NotEmpty)),
			"source": attrs.RequiresReplace(attrs.OneOf("What measures it: `cpu`, `memory`, `virtualrouter`, `snmp` or `netscaler`.",
				"cpu", "memory", "virtualrouter", "snmp", "netscaler")),
			"value": attrs.RequiresReplace(attrs.Required("The source's name for the measure, such as `vm.cpu.average.percentage` or an SNMP OID.", validate.NotEmpty)),
			"counter_provider": attrs.RequiresReplace(attrs.WithPlanModifiers(
				attrs.Required("The provider of the balancers that can use it, such as `VirtualRouter` or `VpcVirtualRouter`.", validate.NotEmpty), modify.IgnoreCase)),
		},
		Blocks: map[string]schema.Block{"timeouts": attrs.Timeouts(ctx)},
	}
}

func (m *counterModel) fromAPI(c *cloudstack.Counter) {
	m.ID, m.Name, m.Value = types.StringValue(c.Id), types.StringValue(c.Name), types.StringValue(c.Value)
	m.Source, m.Provider = values.StringIgnoreCase(m.Source, c.Source), values.StringIgnoreCase(m.Provider, c.Provider)
}

func (r *counterResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	p := kit.NewPlanner[counterModel](ctx, r.Provider, req, resp)
	if p == nil || !p.Replacing() || !p.Plan.measuresLike(&p.Prior) {
		return
	}
	if server, err := r.Client.Capabilities(ctx); err == nil && !server.AtLeast(autoscale.CountersRepeat) {
		p.AddError(errs.OnAttribute("name", fmt.Errorf("a new name replaces the counter, and before CloudStack %s the server never takes"+
			" the same provider, source and value again. Keep the name %s", autoscale.CountersRepeat, p.Prior.Name)))
	}
}

func (m *counterModel) measuresLike(other *counterModel) bool {
	same := func(a, b types.String) bool { return strings.EqualFold(a.ValueString(), b.ValueString()) }
	return same(m.Provider, other.Provider) && same(m.Source, other.Source) && same(m.Value, other.Value)
}

func (r *counterResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	kit.RunCreate(ctx, &r.Resource, req, resp, r.create, r.read)
}

func (r *counterResource) create(ctx context.Context, m *counterModel) error {
	creation, err := r.Client.Autoscale.CreateCounter(ctx, m.Name.ValueString(), m.Provider.ValueString(), m.Source.ValueString(), m.Value.ValueString())
	_, err = kit.WaitForCreate(ctx, &m.ID, creation, err)
	return err
}

func (r *counterResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	kit.RunRead(ctx, &r.Resource, req, resp, r.read)
}

func (r *counterResource) read(ctx context.Context, m *counterModel) error {
	counter, err := r.Client.Autoscale.Counter(ctx, m.ID.ValueString())
	if err == nil {
		m.fromAPI(counter)
	}
	return err
}

func (r *counterResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	kit.RunUpdate(ctx, &r.Resource, req, resp, kit.NoUpdate, r.read)
}

func (r *counterResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	kit.RunDelete(ctx, &r.Resource, req, resp, func(ctx context.Context, m *counterModel) error {
		return r.Client.Autoscale.DeleteCounter(ctx, m.ID.ValueString())
	})
}
