package network

import (
	"context"
	"fmt"
	"net/netip"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/planning"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
)

// refuseClash keeps a replacement from failing on another object of its zone or parent, after the old one is gone.
// clash describes an object that is in the way, and returns nothing for any other, such as the one that is replaced.
func refuseClash[M, T any](p *planning.Planner[M], argument string, neighbours []*T, clash func(*T) string) {
	for _, neighbour := range neighbours {
		if described := clash(neighbour); described != "" {
			p.AddError(errs.OnAttribute(argument, fmt.Errorf("it conflicts with %s, so the replacement would fail after this object is destroyed."+
				" Choose another value, or remove that one in an earlier apply", described)))
			return
		}
	}
}

// neighboursIn lists the objects in the zone of a replacement. A zone that is not known yet has none, and one that cannot be read is left to the apply.
func neighboursIn[T any](ctx context.Context, zoneID types.String, search func(context.Context, api.Search) ([]*T, error)) []*T {
	if !values.IsSet(zoneID) {
		return nil
	}
	found, _ := search(ctx, api.Search{ZoneID: zoneID.ValueString()})
	return found
}

// overlapping is the clash of a planned subnet with a neighbour's, unless the neighbour is the object itself.
func overlapping(ownID, planned types.String, id, subnet string) string {
	if id == ownID.ValueString() || !prefixOf(planned.ValueString()).Overlaps(prefixOf(subnet)) {
		return ""
	}
	return fmt.Sprintf("%s (%s)", subnet, id)
}

// prefixOf drops the host bits of a CIDR. The result is not valid for any other text.
func prefixOf(cidr string) netip.Prefix {
	prefix, _ := netip.ParsePrefix(cidr)
	return prefix.Masked()
}

func holds(whole, part netip.Prefix) bool {
	return whole.Contains(part.Addr()) && part.Bits() >= whole.Bits()
}

// mustBeDestroyedFirst is the consequence for what networks draw on, and cannot leave in place.
const mustBeDestroyedFirst = "The server refuses to delete it until they are gone, so the apply fails unless this plan destroys them first."
