package network

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework-validators/listvalidator"
	"github.com/hashicorp/terraform-plugin-framework-validators/mapvalidator"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/planning"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/network"
)

type stickinessModel struct {
	Method types.String `tfsdk:"method"`
	Name   types.String `tfsdk:"name"`
	Params types.Map    `tfsdk:"params"`
}

// routerStickiness holds a virtual router's methods and their parameters. Other balancers may have more.
var routerStickiness = map[string][]string{
	"lbcookie":    {"cookie-name", "mode", "domain", "nocache", "indirect", "postonly"},
	"appcookie":   {"cookie-name", "length", "holdtime", "mode", "request-learn", "prefix"},
	"sourcebased": {"tablesize", "expire"},
}

func stickinessBlock() schema.Block {
	return schema.ListNestedBlock{
		MarkdownDescription: "Keeps a client with one member. A rule that never had this block keeps any policy that was set elsewhere.",
		Validators:          []validator.List{listvalidator.SizeAtMost(1)},
		NestedObject: schema.NestedBlockObject{Attributes: map[string]schema.Attribute{
			"method": attrs.Required("`LbCookie` (a cookie that the balancer sets), `AppCookie` (one that the members set)"+
				" or `SourceBased` (the client's address).",
				stringvalidator.OneOfCaseInsensitive("LbCookie", "AppCookie", "SourceBased")),
			"name": attrs.Optional("The policy's name. Defaults to the method.", validate.NotEmpty),
			"params": schema.MapAttribute{
				MarkdownDescription: "The method's parameters. `LbCookie` takes `cookie-name`, `mode`, `domain` and the flags `nocache`, `indirect`" +
					" and `postonly`; `AppCookie` takes `cookie-name`, `length`, `holdtime`, `mode` and the flags `request-learn` and `prefix`;" +
					" `SourceBased` takes `tablesize` and `expire`." +
					" CloudStack turns a flag on whatever value it has, so set it to `true` or omit it.",
				ElementType: types.StringType, Optional: true,
				Validators: []validator.Map{mapvalidator.KeysAre(validate.Storable), mapvalidator.ValueStringsAre(validate.Storable)},
			},
		}},
	}
}

func (m *balancerModel) stickiness() *network.Stickiness {
	for _, s := range values.Blocks[stickinessModel](m.Stickiness) {
		method := s.Method.ValueString()
		return &network.Stickiness{Methodname: method, Name: cmp.Or(s.Name.ValueString(), method), Params: values.ToMap(s.Params)}
	}
	return nil
}

func checkStickiness(p *planning.Planner[balancerModel]) {
	wanted := p.Plan.stickiness()
	if wanted == nil || wanted.Methodname == "" || p.Plan.Stickiness.Equal(p.Prior.Stickiness) {
		return
	}
	known := routerStickiness[strings.ToLower(wanted.Methodname)]
	for _, name := range slices.Sorted(maps.Keys(wanted.Params)) {
		if !slices.Contains(known, strings.ToLower(name)) {
			p.Diagnostics.AddAttributeWarning(path.Root("stickiness"), fmt.Sprintf("%s has no parameter %q on a virtual router", wanted.Methodname, name),
				"It takes "+strings.Join(known, ", ")+". Unless the network has another balancer, the apply fails.")
		}
	}
}

// readStickiness asks only for a rule that has the block, or that is being imported.
func readStickiness(ctx context.Context, o *kit.Operation, m *balancerModel) error {
	var blocks []stickinessModel
	if declared := values.Blocks[stickinessModel](m.Stickiness); len(declared) > 0 || o.Importing {
		held, err := o.Client.Networks.BalancerStickiness(ctx, m.ID.ValueString())
		if err != nil && (len(declared) > 0 || !api.IsUnavailable(err)) {
			return err
		}
		if held != nil {
			s := append(declared, stickinessModel{})[0]
			s.Method, s.Params = values.StringIgnoreCase(s.Method, held.Methodname), values.Map(s.Params, held.Params)
			if !s.Name.IsNull() || !strings.EqualFold(held.Name, held.Methodname) {
				s.Name = types.StringValue(held.Name)
			}
			blocks = append(blocks, s)
		}
	}
	m.Stickiness = values.BlockList(m.Stickiness, blocks)
	return nil
}
