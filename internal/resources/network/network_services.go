package network

import (
	"context"
	"fmt"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/path"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/planning"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/core"
)

// planServices names the services that a new offering takes away. What uses them is no reason
// to refuse yet, since this plan may destroy it first. The apply checks again.
func planServices(ctx context.Context, p *planning.Planner[networkModel], current planning.Lookup[cloudstack.Network]) {
	n, err := current()
	if err != nil || !values.IsSet(p.Plan.Offering) {
		return
	}
	offeringID, err := p.Client.Offerings.NetworkOfferingID(ctx, n.Zoneid, p.Plan.Offering.ValueString())
	if err != nil {
		return
	}
	lost, _ := p.Client.Networks.LostServices(ctx, n, offeringID)
	if len(lost) == 0 {
		return
	}
	detail := fmt.Sprintf("Offering %s lacks %s.", p.Plan.Offering, strings.Join(lost, ", "))
	if p.Client.BelowRootAdmin(ctx) {
		p.Response.Diagnostics.AddAttributeError(path.Root("network_offering"), fmt.Sprintf("Network %q cannot lose services", n.Name),
			detail+" Only a root administrator may move a network to an offering with fewer services. Keep the offering, or make a new network.")
		return
	}
	if users, _ := p.Client.Networks.ServiceUsers(ctx, n, lost); len(users) > 0 {
		detail += fmt.Sprintf(" The server would delete %s. Unless this plan destroys that first, the apply stops before it changes the network.",
			core.Enumerate(users))
	}
	p.Response.Diagnostics.AddAttributeWarning(path.Root("network_offering"), fmt.Sprintf("Network %q will lose services", n.Name), detail)
}

// permitLosses forces a move to an offering with fewer services, if nothing uses them.
func permitLosses(ctx context.Context, o *kit.Operation, n *cloudstack.Network, p *cloudstack.UpdateNetworkParams) error {
	offeringID, _ := p.GetNetworkofferingid()
	lost, err := o.Client.Networks.LostServices(ctx, n, offeringID)
	if len(lost) == 0 {
		return errs.OnAttribute("network_offering", err)
	}
	users, err := o.Client.Networks.ServiceUsers(ctx, n, lost)
	if len(users) > 0 {
		err = fmt.Errorf("the new offering lacks %s, so the server would delete %s. Remove those first, or keep the offering. The network was not changed",
			strings.Join(lost, ", "), core.Enumerate(users))
	}
	p.SetForced(err == nil)
	return errs.OnAttribute("network_offering", err)
}
