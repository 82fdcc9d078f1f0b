package autoscale

import (
	"context"
	"fmt"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/args"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/lifecycle"
	"terraform-provider-cloudstack/internal/kit/modify"
	"terraform-provider-cloudstack/internal/kit/planning"
	"terraform-provider-cloudstack/internal/kit/traits"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/autoscale"
)

type counterModel struct {
	lifecycle.IDModel
	traits.TimeoutsModel
	Name     types.String `tfsdk:"name"`
	Source   types.String `tfsdk:"source"`
	Value    types.String `tfsdk:"value"`
	Provider types.String `tfsdk:"counter_provider"`
}

var counter = &lifecycle.Definition[counterModel, cloudstack.Counter]{
	Name:      "counter",
	Schema:    counterSchema,
	Arguments: args.All(args.Facts{Edit: args.Replaces}, "name", "source", "value", "counter_provider"),
	Commands:  kit.Commands{Create: []string{"createCounter", "listCounters"}, Delete: []string{"deleteCounter"}},
	Create: func(ctx context.Context, o *kit.Operation, m *counterModel) (*api.Creation[cloudstack.Counter], error) {
		return o.Client.Autoscale.CreateCounter(ctx, m.Name.ValueString(), m.Provider.ValueString(), m.Source.ValueString(), m.Value.ValueString())
	},
	Find: func(ctx context.Context, o *kit.Operation, m *counterModel) (*cloudstack.Counter, error) {
		return o.Client.Autoscale.Counter(ctx, m.ID.ValueString())
	},
	FromAPI: (*counterModel).fromAPI,
	Delete: func(ctx context.Context, o *kit.Operation, m *counterModel) error {
		return o.Client.Autoscale.DeleteCounter(ctx, m.ID.ValueString())
	},
	Plan: planCounter,
	Search: func(ctx context.Context, o *kit.Operation, s api.Search) ([]*cloudstack.Counter, error) {
		return o.Client.Autoscale.SearchCounters(ctx, s)
	},
}

func counterSchema() schema.Schema {
	return schema.Schema{
		MarkdownDescription: "A measure that autoscale conditions can test, for all accounts. Only a root administrator can add one;" +
			" the data source finds those that every server has. Before CloudStack 4.22, the server accepts each combination of `counter_provider`," +
			" `source` and `value` only once, even after its counter has been deleted.",
		Attributes: map[string]schema.Attribute{
			"name": attrs.Required("Name of the counter.", validate.NotEmpty),
			"source": attrs.OneOf("What measures it: `cpu`, `memory`, `virtualrouter`, `snmp` or `netscaler`.",
				"cpu", "memory", "virtualrouter", "snmp", "netscaler"),
			"value": attrs.Required("The source's name for the measure, such as `vm.cpu.average.percentage` or an SNMP OID.", validate.NotEmpty),
			"counter_provider": attrs.WithPlanModifiers(
				attrs.Required("The provider of the balancers that can use it, such as `VirtualRouter` or `VpcVirtualRouter`.", validate.NotEmpty),
				modify.IgnoreCase),
		},
	}
}

func (m *counterModel) fromAPI(c *cloudstack.Counter) {
	m.ID, m.Name, m.Value = types.StringValue(c.Id), types.StringValue(c.Name), types.StringValue(c.Value)
	m.Source, m.Provider = values.StringIgnoreCase(m.Source, c.Source), values.StringIgnoreCase(m.Provider, c.Provider)
}

func planCounter(ctx context.Context, p *planning.Planner[counterModel]) {
	if !p.Replacing() || !p.Plan.measuresLike(&p.Prior) {
		return
	}
	if server, err := p.Client.Capabilities(ctx); err == nil && !server.AtLeast(autoscale.CountersRepeat) {
		p.AddError(errs.OnAttribute("name", fmt.Errorf("a new name replaces the counter, and before CloudStack %s the server never takes"+
			" the same provider, source and value again. Keep the name %s", autoscale.CountersRepeat, p.Prior.Name)))
	}
}

func (m *counterModel) measuresLike(other *counterModel) bool {
	same := func(a, b types.String) bool { return strings.EqualFold(a.ValueString(), b.ValueString()) }
	return same(m.Provider, other.Provider) && same(m.Source, other.Source) && same(m.Value, other.Value)
}
