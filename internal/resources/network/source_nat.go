package network

import (
	"context"
	"fmt"
	"slices"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/args"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/planning"
	"terraform-provider-cloudstack/internal/kit/traits"
	"terraform-provider-cloudstack/internal/kit/values"
)

// sourceNATFacts are those of the argument that chooses the source NAT address of a network or a VPC.
var sourceNATFacts = args.Facts{Edit: args.Decided, Omitted: args.ServerChooses, Since: "4.19"}

const sourceNATNote = " Set it to an address that is free, or reserved by `cloudstack_ipaddress_reservation`, to choose it." +
	" Changing it to one that a `cloudstack_ipaddress` has acquired here in an earlier apply restarts the router, and the old address stays as an" +
	" ordinary one. Changing it to any other forces a replacement."

// sourceNATChoice is that argument in the plan of a network or VPC that exists.
type sourceNATChoice struct {
	argument       string
	prior, planned types.String
	// held lists the public addresses that the object has.
	held  func() ([]*cloudstack.PublicIpAddress, error)
	owner *traits.OwnerModel
	zone  types.String
}

// planSourceNAT reports whether the address is edited. The server can switch only to one that the object has, and ignores any other.
func planSourceNAT[M any](ctx context.Context, p *planning.Planner[M], c sourceNATChoice) (edited bool) {
	if p.Creating || values.IsEmpty(c.planned) || !values.HasChange(c.prior, c.planned) {
		return false
	}
	held, err := c.held()
	if p.AddError(err) {
		return true
	}
	wanted := c.planned.ValueString()
	at := slices.IndexFunc(held, func(a *cloudstack.PublicIpAddress) bool { return a.Ipaddress == wanted })
	switch {
	case at < 0:
		p.RequiresReplaceIf(len(held) > 0, c.argument)
		if owner, zoneID, known := plannedPlace(ctx, p.Operation, c.owner, c.zone); known && wanted != "" && p.Replacing() {
			p.AddError(errs.OnAttribute(c.argument, p.Client.Networks.CheckAvailable(ctx, owner, zoneID, wanted)))
		}
	case held[at].Issourcenat || p.Replacing():
	case held[at].Isstaticnat:
		p.AddError(errs.OnAttribute(c.argument, fmt.Errorf("%s is mapped to instance %q by static NAT", wanted, held[at].Virtualmachinename)))
	default:
		p.Warn("The router of "+homeOf(held[at])+" will restart", "Outgoing traffic then comes from "+wanted+". Rules and VPNs stay on the old address.")
	}
	return true
}

// sourceNATParams is the SDK's parameters of a command that makes a network or a VPC.
type sourceNATParams interface {
	GetZoneid() (string, bool)
	SetSourcenatipaddress(string)
}

// setSourceNAT completes a request that has its zone. It first sees that the address can be had, since otherwise
// the server refuses the request and still makes the network.
func setSourceNAT(ctx context.Context, o *kit.Operation, p sourceNATParams, argument string, address types.String) error {
	if !values.IsSet(address) {
		return nil
	}
	p.SetSourcenatipaddress(address.ValueString())
	zoneID, _ := p.GetZoneid()
	return errs.OnAttribute(argument, o.Client.Networks.CheckAvailable(ctx, o.Owner, zoneID, address.ValueString()))
}
