package network

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/catalog"
)

// Balancer reads a load balancer rule, without its members.
func (c *Client) Balancer(ctx context.Context, project, id string) (*cloudstack.LoadBalancerRule, error) {
	return catalog.Balancers.Find(ctx, c.API, project, id)
}

// SearchBalancers lists load balancer rules. Those without a public address are internal balancers.
func (c *Client) SearchBalancers(ctx context.Context, s api.Search) ([]*cloudstack.LoadBalancerRule, error) {
	found, err := api.Searcher[cloudstack.LoadBalancerRule]{List: catalog.Balancers.List}.Search(ctx, c.API, s)
	return slices.DeleteFunc(found, func(rule *cloudstack.LoadBalancerRule) bool { return rule.Publicipid == "" }), err
}

// CreateBalancer creates a load balancer rule on an address. It leaves the
// firewall closed, which the server would open to everyone.
func (c *Client) CreateBalancer(
	ctx context.Context, address *cloudstack.PublicIpAddress, p *cloudstack.CreateLoadBalancerRuleParams,
) (*api.Creation[cloudstack.LoadBalancerRule], error) {
	req := api.Write(api.SDK.LoadBalancer.CreateLoadBalancerRule, p).With("publicipid", address.Id).With("openfirewall", "false")
	name := req.Params.Get("name")
	return api.Create(ctx, c.API, req, api.Recovery[cloudstack.LoadBalancerRule]{
		Description: fmt.Sprintf("a load balancer rule named %q on %s", name, address.Ipaddress),
		Candidates:  catalog.Balancers.List.InProject(address.Projectid).With("publicipid", address.Id),
		Matches: func(rule *cloudstack.LoadBalancerRule) bool {
			return rule.Name == name && rule.Publicport == req.Params.Get("publicport")
		},
		Parent: address.Id,
		Unique: true,
	})
}

// EditsBalancerSources reports whether the server is known to change a rule's cidrlist. Older ones ignore the edit.
func (c *Client) EditsBalancerSources(ctx context.Context) (bool, error) {
	server, err := c.Capabilities(ctx)
	if errors.Is(err, api.ErrUnconfigured) {
		return false, nil
	}
	return err == nil && server.Known() && server.AtLeast("4.22"), err
}

// DefaultProtocol is what a rule without a protocol speaks.
const DefaultProtocol = "tcp"

// appliesProtocols reports whether the server is known to reconfigure the router for a new protocol. Older ones do so only for a new algorithm.
func (c *Client) appliesProtocols(ctx context.Context) bool {
	server, err := c.Capabilities(ctx)
	return err == nil && server.KnownToBe("4.22")
}

// UpdateBalancer changes the own settings of a rule that has the given algorithm and protocol, and its sources if any are given.
func (c *Client) UpdateBalancer(ctx context.Context, p *cloudstack.UpdateLoadBalancerRuleParams, algorithm, protocol string, sources []string) error {
	req := api.Idempotent(api.SDK.LoadBalancer.UpdateLoadBalancerRule, p).WithOptional("cidrlist", strings.Join(sources, ","))
	if cmp.Or(req.Params.Get("protocol"), protocol) != protocol && !req.Params.Has("algorithm") && !c.appliesProtocols(ctx) {
		detour := "roundrobin"
		if algorithm == detour {
			detour = "leastconn"
		}
		if err := c.API.Do(ctx, req.With("algorithm", detour)); err != nil {
			return err
		}
		req = req.With("algorithm", algorithm)
	}
	return WithFindings(c.API.Do(ctx, req), func() []string { return c.balancerState(ctx, "", req.Params.Get("id"), nil) })
}

// DeleteBalancer deletes a load balancer rule.
func (c *Client) DeleteBalancer(ctx context.Context, project, id string) error {
	req := api.Write(api.SDK.LoadBalancer.DeleteLoadBalancerRule, api.SDK.LoadBalancer.NewDeleteLoadBalancerRuleParams(id))
	return WithFindings(c.API.Remove(ctx, req, catalog.Balancers.Exists(c.API, project, id)), func() []string { return c.balancerState(ctx, project, id, nil) })
}

// BalancerMembers returns the IDs of the instances behind a rule.
func (c *Client) BalancerMembers(ctx context.Context, id string) ([]string, error) {
	return c.API.ListIDs(ctx, api.Read(api.SDK.LoadBalancer.ListLoadBalancerRuleInstances, api.SDK.LoadBalancer.NewListLoadBalancerRuleInstancesParams(id)))
}

// ChangeBalancerMembers adds the wanted instances, and only then removes the
// former ones, so that traffic is not cut. It goes by what the server holds,
// which drops an instance from its rules when that is expunged.
func (c *Client) ChangeBalancerMembers(ctx context.Context, id string, former, wanted []string) error {
	members, err := c.BalancerMembers(ctx, id)
	if err != nil {
		return err
	}
	joining := slices.DeleteFunc(slices.Clone(wanted), func(vm string) bool { return slices.Contains(members, vm) })
	leaving := slices.DeleteFunc(members, func(vm string) bool { return slices.Contains(wanted, vm) || !slices.Contains(former, vm) })
	assign := api.Write(api.SDK.LoadBalancer.AssignToLoadBalancerRule, api.SDK.LoadBalancer.NewAssignToLoadBalancerRuleParams(id))
	if err := c.moveMembers(ctx, assign, joining, true); err != nil {
		return err
	}
	remove := api.Write(api.SDK.LoadBalancer.RemoveFromLoadBalancerRule, api.SDK.LoadBalancer.NewRemoveFromLoadBalancerRuleParams(id))
	return c.moveMembers(ctx, remove, leaving, false)
}

func (c *Client) moveMembers(ctx context.Context, req api.Request, vms []string, joining bool) error {
	if len(vms) == 0 {
		return nil
	}
	_, err := c.API.Change(ctx, req.With("virtualmachineids", strings.Join(vms, ",")), func(ctx context.Context) (bool, error) {
		members, err := c.BalancerMembers(ctx, req.Params.Get("id"))
		return err == nil && slices.Contains(members, vms[0]) == joining, err
	})
	return WithFindings(err, func() []string { return c.balancerState(ctx, "", req.Params.Get("id"), vms) })
}

// RoutersEndTLS is the release from which a virtual router takes certificates.
const RoutersEndTLS = "4.22"

// CheckEndsTLS refuses a network whose balancer is known to take no certificate.
func CheckEndsTLS(n *cloudstack.Network) error {
	for _, offered := range n.Service {
		if offered.Name == "Lb" && len(offered.Capability) > 0 &&
			!slices.ContainsFunc(offered.Capability, func(can cloudstack.NetworkServiceInternalCapability) bool { return can.Name == "SslTermination" }) {
			return fmt.Errorf("the balancer of network %q cannot end TLS, so it takes no certificate. A virtual router can from CloudStack %s."+
				" Use `protocol = \"tcp\"`, and end TLS on the members", n.Name, RoutersEndTLS)
		}
	}
	return nil
}

// BalancerCertificate returns the ID of a rule's certificate, or nothing.
func (c *Client) BalancerCertificate(ctx context.Context, id string) (string, error) {
	ids, err := c.API.ListIDs(ctx, certificates.List.With("lbruleid", id))
	if api.IsRefusal(err, "No certificate bound") {
		return "", nil
	}
	if len(ids) == 0 {
		return "", err
	}
	return ids[0], nil
}

// SetBalancerCertificate gives a rule another certificate, or none if the ID is empty.
func (c *Client) SetBalancerCertificate(ctx context.Context, id, certificateID string) error {
	holds := func(wanted string) func(context.Context) (bool, error) {
		return func(ctx context.Context) (bool, error) {
			now, err := c.BalancerCertificate(ctx, id)
			return err == nil && now == wanted, err
		}
	}
	current, err := c.BalancerCertificate(ctx, id)
	if err != nil || current == certificateID {
		return err
	}
	// A rule holds one certificate at a time.
	if current != "" {
		p := api.SDK.LoadBalancer.NewRemoveCertFromLoadBalancerParams(id)
		_, err = c.API.Change(ctx, api.Write(api.SDK.LoadBalancer.RemoveCertFromLoadBalancer, p), holds(""))
	}
	assign := func(ctx context.Context, certificateID string) error {
		p := api.SDK.LoadBalancer.NewAssignCertToLoadBalancerParams(certificateID, id)
		_, err := c.API.Change(ctx, api.Write(api.SDK.LoadBalancer.AssignCertToLoadBalancer, p), holds(certificateID))
		return err
	}
	if err == nil && certificateID != "" {
		// Without the old one, the port would serve nothing.
		if err = assign(ctx, certificateID); api.IsDefinite(err) && current != "" {
			err = errors.Join(err, assign(context.WithoutCancel(ctx), current))
		}
	}
	return WithFindings(err, func() []string { return c.balancerState(ctx, "", id, nil) })
}
