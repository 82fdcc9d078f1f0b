package service

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"
)

var balancers = finder[cloudstack.LoadBalancerRule]{
	kind: "load balancer rule",
	list: encode(sdk.LoadBalancer.ListLoadBalancerRules, &cloudstack.ListLoadBalancerRulesParams{}),
}

// Balancer reads a load balancer rule, without its members.
func (c *Client) Balancer(ctx context.Context, project, id string) (*cloudstack.LoadBalancerRule, error) {
	return balancers.find(ctx, c, project, id)
}

// CreateBalancer creates a load balancer rule on an address. It leaves the
// firewall closed, which the server would open to everyone.
func (c *Client) CreateBalancer(ctx context.Context, address *cloudstack.PublicIpAddress, p *cloudstack.CreateLoadBalancerRuleParams) (*Creation[cloudstack.LoadBalancerRule], error) {
	req := encode(sdk.LoadBalancer.CreateLoadBalancerRule, p).with("publicipid", address.Id).with("openfirewall", "false")
	name := req.params.Get("name")
	return create(ctx, c, req, trace[cloudstack.LoadBalancerRule]{
		describe:   fmt.Sprintf("a load balancer rule named %q on %s", name, address.Ipaddress),
		candidates: balancers.list.inProject(address.Projectid).with("publicipid", address.Id),
		matches: func(rule *cloudstack.LoadBalancerRule) bool {
			return rule.Name == name && rule.Publicport == req.params.Get("publicport")
		},
		unique: true,
	})
}

// UpdateBalancer changes the own settings of a rule that has the given algorithm.
func (c *Client) UpdateBalancer(ctx context.Context, p *cloudstack.UpdateLoadBalancerRuleParams, algorithm string) error {
	req := encode(sdk.LoadBalancer.UpdateLoadBalancerRule, p)
	// The server stores a new protocol, but reconfigures the router only for a new algorithm.
	if req.params.Has("protocol") && !req.params.Has("algorithm") {
		detour := "roundrobin"
		if algorithm == detour {
			detour = "leastconn"
		}
		if err := c.do(ctx, req.with("algorithm", detour)); err != nil {
			return err
		}
		req = req.with("algorithm", algorithm)
	}
	return c.do(ctx, req)
}

// DeleteBalancer deletes a load balancer rule.
func (c *Client) DeleteBalancer(ctx context.Context, project, id string) error {
	req := encode(sdk.LoadBalancer.DeleteLoadBalancerRule, sdk.LoadBalancer.NewDeleteLoadBalancerRuleParams(id))
	return c.remove(ctx, req, balancers.exists(c, project, id))
}

// BalancerMembers returns the IDs of the machines behind a rule.
func (c *Client) BalancerMembers(ctx context.Context, id string) ([]string, error) {
	return c.listIDs(ctx, encode(sdk.LoadBalancer.ListLoadBalancerRuleInstances, sdk.LoadBalancer.NewListLoadBalancerRuleInstancesParams(id)))
}

func (c *Client) listIDs(ctx context.Context, req request) ([]string, error) {
	rows, err := c.listRows(ctx, req)
	ids := make([]string, len(rows))
	for i, row := range rows {
		ids[i] = textField(row, "id")
	}
	return ids, err
}

// Autoscaled reports whether an autoscale group supplies a rule's members.
func (c *Client) Autoscaled(ctx context.Context, rule *cloudstack.LoadBalancerRule) (bool, error) {
	req := encode(sdk.AutoScale.ListAutoScaleVmGroups, &cloudstack.ListAutoScaleVmGroupsParams{})
	groups, err := c.listRows(ctx, req.inProject(rule.Projectid).with("lbruleid", rule.Id))
	// A role that may not list groups has none.
	if unavailable(err) {
		return false, nil
	}
	return len(groups) > 0, err
}

// ChangeBalancerMembers adds the wanted machines, and only then removes the
// former ones, so that traffic is not cut. It goes by what the server holds,
// which drops a machine from its rules when that is expunged.
func (c *Client) ChangeBalancerMembers(ctx context.Context, id string, former, wanted []string) error {
	members, err := c.BalancerMembers(ctx, id)
	if err != nil {
		return err
	}
	joining := slices.DeleteFunc(slices.Clone(wanted), func(vm string) bool { return slices.Contains(members, vm) })
	leaving := slices.DeleteFunc(members, func(vm string) bool { return slices.Contains(wanted, vm) || !slices.Contains(former, vm) })
	assign := encode(sdk.LoadBalancer.AssignToLoadBalancerRule, sdk.LoadBalancer.NewAssignToLoadBalancerRuleParams(id))
	if err := c.moveMembers(ctx, assign, joining, true); err != nil {
		return err
	}
	return c.moveMembers(ctx, encode(sdk.LoadBalancer.RemoveFromLoadBalancerRule, sdk.LoadBalancer.NewRemoveFromLoadBalancerRuleParams(id)), leaving, false)
}

func (c *Client) moveMembers(ctx context.Context, req request, machines []string, joining bool) error {
	if len(machines) == 0 {
		return nil
	}
	_, err := c.change(ctx, req.with("virtualmachineids", strings.Join(machines, ",")), func(ctx context.Context) (bool, error) {
		members, err := c.BalancerMembers(ctx, req.params.Get("id"))
		return err == nil && slices.Contains(members, machines[0]) == joining, err
	})
	return err
}

// BalancerCertificate returns the ID of a rule's certificate, or nothing.
func (c *Client) BalancerCertificate(ctx context.Context, id string) (string, error) {
	ids, err := c.listIDs(ctx, encode(sdk.LoadBalancer.ListSslCerts, &cloudstack.ListSslCertsParams{}).with("lbruleid", id))
	if Refused(err, "No certificate bound") {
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
		_, err = c.change(ctx, encode(sdk.LoadBalancer.RemoveCertFromLoadBalancer, sdk.LoadBalancer.NewRemoveCertFromLoadBalancerParams(id)), holds(""))
	}
	if err == nil && certificateID != "" {
		p := sdk.LoadBalancer.NewAssignCertToLoadBalancerParams(certificateID, id)
		_, err = c.change(ctx, encode(sdk.LoadBalancer.AssignCertToLoadBalancer, p), holds(certificateID))
	}
	return err
}
