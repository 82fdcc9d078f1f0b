package network

import (
	"context"
	"fmt"
	"slices"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/catalog"
	"terraform-provider-cloudstack/internal/service/core"
	"terraform-provider-cloudstack/internal/service/instance"
)

// NetworkUsers describes a network's instances.
func (c *Client) NetworkUsers(ctx context.Context, project, id string) []string {
	return c.InstancesWhere(ctx, project, "networkid", id, func(vm *cloudstack.VirtualMachine) bool { return instance.NICOn(vm, id) != nil })
}

// SecurityGroupUsers describes a security group's instances.
func (c *Client) SecurityGroupUsers(ctx context.Context, project, id string) []string {
	return c.InstancesWhere(ctx, project, "securitygroupid", id, func(vm *cloudstack.VirtualMachine) bool {
		return slices.ContainsFunc(vm.Securitygroup, func(group cloudstack.VirtualMachineSecuritygroup) bool { return group.Id == id })
	})
}

// Tiers describes a VPC's networks: those under an ACL, or all if its ID is empty.
func (c *Client) Tiers(ctx context.Context, project, vpcID, aclID string) []string {
	projectID, _ := c.ProjectID(ctx, project)
	return core.DescribeAll(ctx, c.Client, catalog.Networks.List.InProject(projectID).With("vpcid", vpcID), func(n *cloudstack.Network) string {
		if aclID != "" && n.Aclid != aclID {
			return ""
		}
		return fmt.Sprintf("network %q (%s)", n.Name, n.Id)
	})
}

// PublicIPUsers describes what a public IP address leads to.
func (c *Client) PublicIPUsers(ctx context.Context, address *cloudstack.PublicIpAddress) []string {
	if address.Isstaticnat {
		return []string{fmt.Sprintf("static NAT to instance %q", address.Virtualmachinename)}
	}
	forwards := catalog.Forwards.List.InProject(address.Projectid).With("ipaddressid", address.Id)
	balancers := catalog.Balancers.List.InProject(address.Projectid).With("publicipid", address.Id)
	return append(
		core.DescribeAll(ctx, c.Client, forwards, func(rule *cloudstack.PortForwardingRule) string {
			return fmt.Sprintf("port %s to instance %q", rule.Publicport, rule.Virtualmachinename)
		}),
		core.DescribeAll(ctx, c.Client, balancers, func(rule *cloudstack.LoadBalancerRule) string {
			return fmt.Sprintf("load balancer rule %q", rule.Name)
		})...)
}

// BalancerUsers describes the members of a load balancer rule.
func (c *Client) BalancerUsers(ctx context.Context, id string) []string {
	req := api.Read(api.SDK.LoadBalancer.ListLoadBalancerRuleInstances, api.SDK.LoadBalancer.NewListLoadBalancerRuleInstancesParams(id))
	return core.DescribeAll(ctx, c.Client, req, func(vm *api.Named) string { return fmt.Sprintf("instance %q", vm.Name) })
}
