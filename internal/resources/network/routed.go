package network

import (
	"context"
	"fmt"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit/args"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/planning"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service"
)

// routing is what the offering of a network or VPC says on who picks its subnet, and on how that is announced.
type routing struct {
	offering string
	routed   bool
	// external is set if NSX or Netris routes a network, or NSX a VPC. The server then picks no subnet, and any role may.
	external bool
	tier     bool
	// dynamic is set if the routers speak BGP, and namesASNumber if each network or VPC says in which AS.
	dynamic, namesASNumber bool
}

const routedMode, dynamicRouting = "ROUTED", "Dynamic"

func isNSX(provider string) bool { return strings.EqualFold(provider, "Nsx") }

func networkRouting(o *cloudstack.NetworkOffering) routing {
	r := routing{offering: o.Name, routed: o.Networkmode == routedMode, external: o.Fornsx, tier: o.Forvpc}
	r.dynamic, r.namesASNumber = r.routed && o.Routingmode == dynamicRouting, o.Specifyasnumber
	for _, offered := range o.Service {
		for _, provider := range offered.Provider {
			r.external = r.external || isNSX(provider.Name) || strings.EqualFold(provider.Name, "Netris")
		}
	}
	return r
}

func vpcRouting(o *cloudstack.VPCOffering) routing {
	r := routing{offering: o.Name, routed: o.Networkmode == routedMode, external: o.Fornsx}
	r.dynamic, r.namesASNumber = r.routed && o.Routingmode == dynamicRouting, o.Specifyasnumber
	for _, offered := range o.Service {
		for _, provider := range offered.Provider {
			r.external = r.external || isNSX(provider.Name)
		}
	}
	return r
}

// check refuses a choice of cidr or cidr_size that the server would. An unknown value passes.
func (r routing) check(ctx context.Context, client *service.Client, cidr types.String, size types.Int64) error {
	switch {
	case values.IsKnown(size) && !r.routed:
		return errs.OnAttribute("cidr_size", fmt.Errorf("offering %q is not routed, so the server picks no subnet by size: set `cidr` instead", r.offering))
	case values.IsKnown(size) && r.external:
		return errs.OnAttribute("cidr_size", fmt.Errorf("no virtual router routes offering %q, so the server picks no subnet by size:"+
			" set `cidr` instead", r.offering))
	case !r.routed || r.external:
	case values.IsEmpty(cidr) && size.IsNull():
		return errs.OnAttribute("cidr_size", fmt.Errorf("offering %q is routed, so it needs `cidr_size`,"+
			" the prefix length of a subnet that the server picks", r.offering))
	case values.IsSet(cidr) && !r.tier && client.BelowRootAdmin(ctx):
		return errs.OnAttribute("cidr", fmt.Errorf("only a root administrator may choose the subnet under routed offering %q:"+
			" set `cidr_size` instead, and the server picks one", r.offering))
	}
	return nil
}

// sizeLimits are the prefix lengths that a stock server takes for cidr_size. Its operator may set others.
type sizeLimits struct{ least, most int64 }

var networkSizes, vpcSizes = sizeLimits{24, 30}, sizeLimits{22, 28}

var subnetSizeFacts = args.Facts{Edit: args.Decided, Since: "4.20"}

// subnetSize is the argument cidr_size. It is not read back, since a configuration cannot have it beside cidr.
func subnetSize(description string, limits sizeLimits, exclusion validator.Int64) schema.Int64Attribute {
	return schema.Int64Attribute{
		MarkdownDescription: fmt.Sprintf("%s By default the server takes %d to %d. Changing it to another length than the subnet has forces a replacement.",
			description, limits.least, limits.most),
		Optional: true, Validators: []validator.Int64{int64validator.Between(1, 32), exclusion},
	}
}

// asksAnotherSize reports a planned size that the subnet does not have, or may not.
func asksAnotherSize(cidr types.String, size types.Int64) bool {
	return size.IsUnknown() || !size.IsNull() && size.ValueInt64() != int64(prefixOf(cidr.ValueString()).Bits())
}

// planSubnetSize replaces an object whose subnet does not have the planned size.
func planSubnetSize[M any](p *planning.Planner[M], limits sizeLimits, cidr types.String, size types.Int64) {
	if !asksAnotherSize(cidr, size) {
		return
	}
	p.RequiresReplaceIf(true, "cidr_size")
	if bits := size.ValueInt64(); !size.IsUnknown() && (bits < limits.least || bits > limits.most) {
		p.Response.Diagnostics.AddAttributeWarning(path.Root("cidr_size"), fmt.Sprintf("The server may refuse a `cidr_size` of %d", bits),
			fmt.Sprintf("By default it takes %d to %d. Unless its operator has changed that, the apply fails, and a replacement"+
				" fails after the old object is destroyed.", limits.least, limits.most))
	}
}

// plannedOffering reads the offering of a new object. It is nil if that cannot be known yet, which leaves the checks to the apply.
func plannedOffering[T any](ctx context.Context, client *service.Client, zone, reference types.String,
	resolve func(ctx context.Context, zoneID, reference string) (string, error), read func(ctx context.Context, id string) (*T, error),
) *T {
	if !values.IsSet(reference) {
		return nil
	}
	zoneID, err := client.Infrastructure.ZoneID(ctx, zone.ValueString())
	if err != nil {
		return nil
	}
	id, err := resolve(ctx, zoneID, reference.ValueString())
	if err != nil {
		return nil
	}
	offering, _ := read(ctx, id)
	return offering
}
