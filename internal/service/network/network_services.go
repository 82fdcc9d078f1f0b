package network

import (
	"context"
	"fmt"
	"slices"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/catalog"
)

// LostServices names the services of a network that an offering lacks. The server moves
// the network there only by force, and then deletes all that uses them.
func (c *Client) LostServices(ctx context.Context, n *cloudstack.Network, offeringID string) (lost []string, _ error) {
	offering, err := c.Offerings.CachedNetworkOffering(ctx, offeringID)
	if api.IsNotFound(err) || api.IsUnavailable(err) {
		// The server has the last word on an offering that it does not list.
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	for _, held := range n.Service {
		kept := slices.ContainsFunc(offering.Service, func(offered cloudstack.NetworkOfferingServiceInternal) bool { return offered.Name == held.Name })
		if !kept && held.Name != "Gateway" {
			lost = append(lost, held.Name)
		}
	}
	slices.Sort(lost)
	return lost, nil
}

// serviceUse is a kind of object that the server deletes when a network loses one of some services.
type serviceUse struct {
	noun     string
	services []string
	list     api.Request
}

// ServiceUsers describes what the server deletes when a network loses these services.
func (c *Client) ServiceUsers(ctx context.Context, n *cloudstack.Network, lost []string) (users []string, _ error) {
	uses := []serviceUse{
		{"firewall rule", []string{"Firewall"}, catalog.IngressRules.List.With("networkid", n.Id)},
		{"egress rule", []string{"Firewall"}, catalog.EgressRules.List.With("networkid", n.Id)},
		{"port forward", []string{"PortForwarding", "StaticNat"}, catalog.Forwards.List.With("networkid", n.Id)},
		{"static NAT of address", []string{"StaticNat"}, catalog.Addresses.List.With("isstaticnat", "true").With("associatednetworkid", n.Id)},
		{"load balancer rule", []string{"Lb"}, catalog.Balancers.List.With("networkid", n.Id)},
		{"internal load balancer", []string{"Lb"}, internalBalancers.List.With("networkid", n.Id)},
	}
	// The VPN of a tier is its VPC's, and stays.
	if n.Vpcid == "" && slices.Contains(lost, "Vpn") {
		address, err := c.SourceNATAddress(ctx, n.Projectid, "", n.Id)
		if err != nil {
			return nil, fmt.Errorf("cannot tell whether the network has a remote access VPN: %w", err)
		}
		if address != nil {
			uses = append(uses, serviceUse{"remote access VPN", []string{"Vpn"}, catalog.RemoteAccessVPNs.List.With("publicipid", address.Id)})
		}
	}
	for _, use := range uses {
		if !slices.ContainsFunc(use.services, func(name string) bool { return slices.Contains(lost, name) }) {
			continue
		}
		found, err := api.List[api.Named](ctx, c.API, use.list.InProject(n.Projectid))
		if err != nil {
			return nil, fmt.Errorf("cannot tell whether the network has any %s: %w", use.noun, err)
		}
		for _, user := range found {
			if user.Name == "" {
				users = append(users, use.noun+" "+user.ID)
			} else {
				users = append(users, fmt.Sprintf("%s %q (%s)", use.noun, user.Name, user.ID))
			}
		}
	}
	return users, nil
}
