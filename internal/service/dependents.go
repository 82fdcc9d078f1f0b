package service

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
)

// The functions here describe what uses an object, for a warning or an error. They
// report what they can see, since their own failure must not hide what they explain.

// maxNamed is how many objects a message names.
const maxNamed = 10

// Enumerate joins descriptions for a message, and counts those past the first few.
func Enumerate(items []string) string {
	if more := len(items) - maxNamed; more > 0 {
		items = append(slices.Clone(items[:maxNamed]), fmt.Sprintf("and %d more", more))
	}
	return strings.Join(items, ", ")
}

func describeAll[T any](ctx context.Context, c *Client, req api.Request, describe func(*T) string) (described []string) {
	found, _ := api.List[T](ctx, c.api, req)
	for _, object := range found {
		if text := describe(object); text != "" {
			described = append(described, text)
		}
	}
	return described
}

// instancesWhere includes destroyed instances, which hold on to what they use until they are expunged.
// The server may ignore the filter, so uses decides.
func (c *Client) instancesWhere(ctx context.Context, project, filter, value string, uses func(*cloudstack.VirtualMachine) bool) (vms []string) {
	projectID, _ := c.ProjectID(ctx, project)
	req := instances.List.InProject(projectID).With("userdata", "false").WithOptional(filter, value)
	for _, each := range []api.Request{req, req.With("state", "Destroyed")} {
		vms = append(vms, describeAll(ctx, c, each, func(vm *cloudstack.VirtualMachine) string {
			if !uses(vm) {
				return ""
			}
			return fmt.Sprintf("instance %q (%s, %s)", vm.Name, vm.State, vm.Id)
		})...)
	}
	return slices.Compact(slices.Sorted(slices.Values(vms)))
}

// NetworkUsers describes a network's instances.
func (c *Client) NetworkUsers(ctx context.Context, project, id string) []string {
	return c.instancesWhere(ctx, project, "networkid", id, func(vm *cloudstack.VirtualMachine) bool { return NICOn(vm, id) != nil })
}

// SecurityGroupUsers describes a security group's instances.
func (c *Client) SecurityGroupUsers(ctx context.Context, project, id string) []string {
	return c.instancesWhere(ctx, project, "securitygroupid", id, func(vm *cloudstack.VirtualMachine) bool {
		return slices.ContainsFunc(vm.Securitygroup, func(group cloudstack.VirtualMachineSecuritygroup) bool { return group.Id == id })
	})
}

// AffinityGroupUsers describes an affinity group's instances.
func (c *Client) AffinityGroupUsers(ctx context.Context, project, id string) []string {
	return c.instancesWhere(ctx, project, "affinitygroupid", id, func(vm *cloudstack.VirtualMachine) bool {
		return slices.ContainsFunc(vm.Affinitygroup, func(group cloudstack.VirtualMachineAffinitygroup) bool { return group.Id == id })
	})
}

// KeyPairUsers describes the instances that were given a key pair.
func (c *Client) KeyPairUsers(ctx context.Context, project, name string) []string {
	return c.instancesWhere(ctx, project, "", "", func(vm *cloudstack.VirtualMachine) bool {
		// A name may hold commas itself.
		return strings.Contains(strings.ToLower(","+vm.Keypairs+","), strings.ToLower(","+name+","))
	})
}

// TemplateUsers describes the instances made from a template.
func (c *Client) TemplateUsers(ctx context.Context, project, id string) []string {
	return c.instancesWhere(ctx, project, "templateid", id, func(vm *cloudstack.VirtualMachine) bool { return vm.Templateid == id })
}

// UserDataUsers describes the instances and templates that refer to registered user data.
func (c *Client) UserDataUsers(ctx context.Context, projectID, id string) []string {
	return append(c.instancesWhere(ctx, projectID, "", "", func(vm *cloudstack.VirtualMachine) bool { return vm.Userdataid == id }),
		describeAll(ctx, c, listTemplates("self").InProject(projectID).With("showunique", "true"), func(t *cloudstack.Template) string {
			if t.Userdataid != id {
				return ""
			}
			return fmt.Sprintf("template %q", t.Name)
		})...)
}

// Tiers describes a VPC's networks: those under an ACL, or all if its ID is empty.
func (c *Client) Tiers(ctx context.Context, project, vpcID, aclID string) []string {
	projectID, _ := c.ProjectID(ctx, project)
	return describeAll(ctx, c, networks.List.InProject(projectID).With("vpcid", vpcID), func(n *cloudstack.Network) string {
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
	return append(
		describeAll(ctx, c, forwards.List.InProject(address.Projectid).With("ipaddressid", address.Id), func(rule *cloudstack.PortForwardingRule) string {
			return fmt.Sprintf("port %s to instance %q", rule.Publicport, rule.Virtualmachinename)
		}),
		describeAll(ctx, c, balancers.List.InProject(address.Projectid).With("publicipid", address.Id), func(rule *cloudstack.LoadBalancerRule) string {
			return fmt.Sprintf("load balancer rule %q", rule.Name)
		})...)
}

// BalancerUsers describes the members of a load balancer rule.
func (c *Client) BalancerUsers(ctx context.Context, id string) []string {
	req := api.Read(sdk.LoadBalancer.ListLoadBalancerRuleInstances, sdk.LoadBalancer.NewListLoadBalancerRuleInstancesParams(id))
	return describeAll(ctx, c, req, func(vm *api.Named) string { return fmt.Sprintf("instance %q", vm.Name) })
}

// SnapshotsOfInstance describes the snapshots that go with an instance.
func (c *Client) SnapshotsOfInstance(ctx context.Context, vm *cloudstack.VirtualMachine) []string {
	return describeAll(ctx, c, instanceSnapshots.List.InProject(vm.Projectid).With("virtualmachineid", vm.Id), func(s *cloudstack.VMSnapshot) string {
		return fmt.Sprintf("snapshot %q (%s)", s.Displayname, s.Id)
	})
}
