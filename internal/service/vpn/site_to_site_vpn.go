package vpn

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/core"
)

var (
	vpnGateways = api.Finder[cloudstack.VpnGateway]{
		Kind: "VPN gateway", List: api.Read(api.SDK.VPN.ListVpnGateways, &cloudstack.ListVpnGatewaysParams{}),
	}
	customerGateways = api.Finder[cloudstack.VpnCustomerGateway]{
		Kind: "VPN customer gateway", List: api.Read(api.SDK.VPN.ListVpnCustomerGateways, &cloudstack.ListVpnCustomerGatewaysParams{}),
	}
	vpnConnections = api.Finder[cloudstack.VpnConnection]{
		Kind: "VPN connection", List: api.Read(api.SDK.VPN.ListVpnConnections, &cloudstack.ListVpnConnectionsParams{}),
	}
)

// VPNGateway reads a VPC's end of its tunnels.
func (c *Client) VPNGateway(ctx context.Context, project, id string) (*cloudstack.VpnGateway, error) {
	return vpnGateways.Find(ctx, c.API, project, id)
}

// CheckGatewayAddress refuses any but the source NAT address of a VPC whose virtual router does its source NAT.
func (c *Client) CheckGatewayAddress(ctx context.Context, a *cloudstack.PublicIpAddress) error {
	if a.Issourcenat || a.Vpcid == "" {
		return nil
	}
	vpc, err := c.Networks.VPC(ctx, a.Projectid, a.Vpcid)
	if err != nil {
		return err
	}
	offering, err := c.Networks.Offerings.CachedVPCOffering(ctx, vpc.Vpcofferingid)
	if api.IsHidden(err) {
		// The server has the last word on an offering that it does not list.
		return nil
	} else if err != nil {
		return err
	}
	for _, offered := range offering.Service {
		for _, provider := range offered.Provider {
			if offered.Name == "SourceNat" && strings.EqualFold(provider.Name, "VpcVirtualRouter") {
				return fmt.Errorf("%s is not the source NAT address of VPC %q, which its offering needs the gateway to have", a.Ipaddress, vpc.Name)
			}
		}
	}
	return nil
}

// CreateVPNGateway gives a VPC its gateway. The address's ID may be empty.
func (c *Client) CreateVPNGateway(ctx context.Context, vpc *cloudstack.VPC, addressID string) (*api.Creation[cloudstack.VpnGateway], error) {
	req := api.Write(api.SDK.VPN.CreateVpnGateway, api.SDK.VPN.NewCreateVpnGatewayParams(vpc.Id)).WithOptional("ipaddressid", addressID)
	return api.Create(ctx, c.API, req, api.Recovery[cloudstack.VpnGateway]{
		Description: fmt.Sprintf("a VPN gateway of VPC %q", vpc.Name),
		Candidates:  vpnGateways.List.InProject(vpc.Projectid).With("vpcid", vpc.Id),
		Parent:      vpc.Id,
		Unique:      true,
	})
}

// DeleteVPNGateway deletes a gateway that has no connections.
func (c *Client) DeleteVPNGateway(ctx context.Context, project, id string) error {
	return vpnGateways.Remove(ctx, c.API, project, id, api.Write(api.SDK.VPN.DeleteVpnGateway, api.SDK.VPN.NewDeleteVpnGatewayParams(id)))
}

func customerGatewayID(g *cloudstack.VpnCustomerGateway) string { return g.Id }

// CustomerGateway reads the far end of a tunnel. For a provisional ID it first waits for the job.
func (c *Client) CustomerGateway(ctx context.Context, project, id string) (*cloudstack.VpnCustomerGateway, error) {
	return core.FindSettled(ctx, c.Client, customerGateways, project, id, customerGatewayID)
}

// CreateCustomerGateway describes a far end. Its ID is provisional until the job has ended.
func (c *Client) CreateCustomerGateway(
	ctx context.Context, p *cloudstack.CreateVpnCustomerGatewayParams,
) (*api.Creation[cloudstack.VpnCustomerGateway], error) {
	req := api.Write(api.SDK.VPN.CreateVpnCustomerGateway, p)
	name := req.Params.Get("name")
	return api.Create(ctx, c.API, req, api.Recovery[cloudstack.VpnCustomerGateway]{
		Description: fmt.Sprintf("a VPN customer gateway named %q", name),
		Candidates:  customerGateways.List.InScopeOf(req),
		Matches:     func(g *cloudstack.VpnCustomerGateway) bool { return g.Name == name },
		IDInResult:  customerGatewayID,
		Unique:      true,
	})
}

// CustomerGatewayUpdate returns an update that changes nothing, since the server resets whatever one omits.
func CustomerGatewayUpdate(g *cloudstack.VpnCustomerGateway) *cloudstack.UpdateVpnCustomerGatewayParams {
	p := api.SDK.VPN.NewUpdateVpnCustomerGatewayParams(g.Cidrlist, g.Esppolicy, g.Gateway, g.Id, g.Ikepolicy, g.Ipsecpsk)
	p.SetName(g.Name)
	p.SetDpd(g.Dpd)
	p.SetIkelifetime(g.Ikelifetime)
	p.SetEsplifetime(g.Esplifetime)
	p.SetIkeversion(cmp.Or(g.Ikeversion, "ike"))
	p.SetForceencap(g.Forceencap)
	p.SetSplitconnections(g.Splitconnections)
	return p
}

// UpdateCustomerGateway changes a far end, and restarts its connections.
func (c *Client) UpdateCustomerGateway(ctx context.Context, p *cloudstack.UpdateVpnCustomerGatewayParams) error {
	return c.API.Do(ctx, api.Idempotent(api.SDK.VPN.UpdateVpnCustomerGateway, p))
}

// DeleteCustomerGateway deletes a far end that has no connections.
func (c *Client) DeleteCustomerGateway(ctx context.Context, g *cloudstack.VpnCustomerGateway) error {
	req := api.Write(api.SDK.VPN.DeleteVpnCustomerGateway, api.SDK.VPN.NewDeleteVpnCustomerGatewayParams(g.Id))
	return customerGateways.Remove(ctx, c.API, g.Projectid, g.Id, req)
}

// TunnelsOf describes the connections of a gateway of either kind.
func (c *Client) TunnelsOf(ctx context.Context, project, gatewayID string) []string {
	projectID, _ := c.ProjectID(ctx, project)
	return core.DescribeAll(ctx, c.Client, vpnConnections.List.InProject(projectID), func(tunnel *cloudstack.VpnConnection) string {
		if tunnel.S2svpngatewayid != gatewayID && tunnel.S2scustomergatewayid != gatewayID {
			return ""
		}
		return fmt.Sprintf("the connection from %s to %s (%s)", tunnel.Publicip, tunnel.Gateway, tunnel.Id)
	})
}

// VPNConnection reads a tunnel.
func (c *Client) VPNConnection(ctx context.Context, project, id string) (*cloudstack.VpnConnection, error) {
	return vpnConnections.Find(ctx, c.API, project, id)
}

// CreateVPNConnection starts a tunnel. It does not wait for the far end to answer.
func (c *Client) CreateVPNConnection(
	ctx context.Context, near *cloudstack.VpnGateway, farID string, passive bool,
) (*api.Creation[cloudstack.VpnConnection], error) {
	p := api.SDK.VPN.NewCreateVpnConnectionParams(farID, near.Id)
	p.SetPassive(passive)
	return api.Create(ctx, c.API, api.Write(api.SDK.VPN.CreateVpnConnection, p), api.Recovery[cloudstack.VpnConnection]{
		Description: fmt.Sprintf("a VPN connection of VPC %q to customer gateway %s", near.Vpcname, farID),
		Candidates:  vpnConnections.List.InProject(near.Projectid).With("vpcid", near.Vpcid),
		Matches:     func(tunnel *cloudstack.VpnConnection) bool { return tunnel.S2scustomergatewayid == farID },
		Parent:      near.Id,
		Unique:      true,
	})
}

// DeleteVPNConnection ends a tunnel.
func (c *Client) DeleteVPNConnection(ctx context.Context, project, id string) error {
	return vpnConnections.Remove(ctx, c.API, project, id, api.Write(api.SDK.VPN.DeleteVpnConnection, api.SDK.VPN.NewDeleteVpnConnectionParams(id)))
}

// SearchVPNConnections lists tunnels.
func (c *Client) SearchVPNConnections(ctx context.Context, s api.Search) ([]*cloudstack.VpnConnection, error) {
	return api.Searcher[cloudstack.VpnConnection]{List: vpnConnections.List, Lacks: []string{"name"}}.Search(ctx, c.API, s)
}

// SearchVPNGateways lists the VPCs' ends of tunnels. A gateway's name is its address.
func (c *Client) SearchVPNGateways(ctx context.Context, s api.Search) ([]*cloudstack.VpnGateway, error) {
	return api.Searcher[cloudstack.VpnGateway]{List: vpnGateways.List, NameField: "publicip", Lacks: []string{"name"}}.Search(ctx, c.API, s)
}

// SearchCustomerGateways lists far ends, without their keys.
func (c *Client) SearchCustomerGateways(ctx context.Context, s api.Search) ([]*cloudstack.VpnCustomerGateway, error) {
	found, err := api.Searcher[cloudstack.VpnCustomerGateway]{List: customerGateways.List, Lacks: []string{"name"}}.Search(ctx, c.API, s)
	for _, g := range found {
		g.Ipsecpsk = ""
	}
	return found, err
}

// ResetVPNConnection takes a tunnel down and up again.
func (c *Client) ResetVPNConnection(ctx context.Context, id string) error {
	return c.API.Do(ctx, api.Idempotent(api.SDK.VPN.ResetVpnConnection, api.SDK.VPN.NewResetVpnConnectionParams(id)))
}
