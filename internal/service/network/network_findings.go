package network

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/catalog"
	"terraform-provider-cloudstack/internal/service/core"
	"terraform-provider-cloudstack/internal/service/instance"
)

// Many network commands answer every failure with one text. The functions here say what can be
// seen afterwards, and guess at nothing. A look-up that fails adds no finding.

// WithFindings adds what look finds to a failure of the server.
func WithFindings(err error, look func() []string) error {
	if !api.IsServerFailure(err) {
		return err
	}
	if found := look(); len(found) > 0 {
		return fmt.Errorf("%w.\n\nWhat can be seen now: %s", err, strings.Join(found, "; "))
	}
	return err
}

func stateOfNetwork(n *cloudstack.Network) string {
	state := fmt.Sprintf("network %q is %s", n.Name, n.State)
	if n.Restartrequired {
		state += ", and needs a restart"
	}
	if inTransition(n) {
		state += ", so its router is starting or stopping. " + stuckRouter
	}
	return state
}

func inTransition(n *cloudstack.Network) bool {
	return n.State == networkImplementing || n.State == networkShutdown
}

// tierLimit names the setting that refuses a tier with no word of it to a user, who cannot read the setting either.
func (c *Client) tierLimit(ctx context.Context, project, vpcID string) []string {
	if vpcID == "" {
		return nil
	}
	vpc, err := c.VPC(ctx, project, vpcID)
	if err != nil || len(vpc.Network) == 0 {
		return nil
	}
	return []string{fmt.Sprintf("the number of tiers in VPC %q is %d, and the cloud's setting `vpc.max.networks` limits it, by default to 3",
		vpc.Name, len(vpc.Network))}
}

func (c *Client) NetworkState(ctx context.Context, project, id string) []string {
	n, err := c.Network(ctx, project, id)
	if err != nil {
		return nil
	}
	return []string{stateOfNetwork(n)}
}

func (c *Client) VpcState(ctx context.Context, project, id string) []string {
	vpc, err := c.VPC(ctx, project, id)
	if err != nil {
		return nil
	}
	state := fmt.Sprintf("VPC %q is %s", vpc.Name, vpc.State)
	if vpc.Restartrequired {
		state += ", and needs a restart"
	}
	return []string{state}
}

// AddressState includes the network or VPC whose router serves the address.
func (c *Client) AddressState(ctx context.Context, address *cloudstack.PublicIpAddress) []string {
	now, err := c.PublicIP(ctx, address.Projectid, address.Id)
	if err != nil {
		return nil
	}
	return slices.Concat([]string{fmt.Sprintf("address %s is %s", now.Ipaddress, now.State)},
		c.NetworkState(ctx, now.Projectid, now.Associatednetworkid), c.VpcState(ctx, now.Projectid, now.Vpcid))
}

// InstanceIn describes an instance that a rule of a network leads to, and reports whether the server takes it for that.
func (c *Client) InstanceIn(ctx context.Context, project, id, networkID string) (finding []string, fit bool) {
	withDestroyed := catalog.Instances
	withDestroyed.Gone = nil
	vm, err := withDestroyed.Find(ctx, c.API, project, id)
	switch {
	case api.IsNotFound(err):
		return []string{"instance " + id + " is destroyed, or not yours to see"}, false
	case err != nil:
		return nil, true
	case !catalog.Destroyed(vm) && networkID != "" && instance.NICOn(vm, networkID) == nil:
		return []string{fmt.Sprintf("instance %q (%s) is %s, and has no NIC in the rule's network", vm.Name, vm.Id, vm.State)}, false
	}
	return []string{fmt.Sprintf("instance %q (%s) is %s", vm.Name, vm.Id, vm.State)}, !catalog.Destroyed(vm)
}

// balancerState names those of the instances that cannot be members, or if all can, the states of all.
func (c *Client) balancerState(ctx context.Context, project, id string, vms []string) []string {
	rule, err := c.Balancer(ctx, project, id)
	if err != nil {
		return nil
	}
	var fit, unfit []string
	for _, vm := range vms {
		if finding, is := c.InstanceIn(ctx, rule.Projectid, vm, rule.Networkid); is {
			fit = append(fit, finding...)
		} else {
			unfit = append(unfit, finding...)
		}
	}
	found := append([]string{fmt.Sprintf("rule %q is %s", rule.Name, rule.State)}, c.NetworkState(ctx, rule.Projectid, rule.Networkid)...)
	if autoscaled, _ := c.Autoscale.Autoscaled(ctx, rule); autoscaled {
		found = append(found, "an autoscale group manages the rule's members")
	}
	if len(unfit) > 0 {
		return append(found, unfit...)
	}
	if len(fit) > 0 {
		found = append(found, core.Enumerate(fit))
	}
	return found
}

// networkOccupants says what keeps a network from being deleted, as far as the caller can see.
func (c *Client) networkOccupants(ctx context.Context, project, id string) []string {
	untilExpunged := "hold a network until they are expunged: expunge them or wait until the cloud has," +
		" and set `expunge = true` on instances that go with their network"
	if !c.Instances.MayExpunge(ctx) {
		untilExpunged = "hold a network until they are expunged, which you may not do. Destroy it again once the cloud has done that," +
			" by default after one to two days, or ask its operator to allow it (allow.user.expunge.recover.vm)"
	}
	n, err := c.Network(ctx, project, id)
	if err != nil {
		return nil
	}
	found := []string{stateOfNetwork(n)}
	vms, err := c.instancesInNetwork(ctx, n)
	var described []string
	for _, vm := range vms {
		described = append(described, fmt.Sprintf("instance %q (%s, %s)", vm.Name, vm.State, vm.Id))
	}
	switch {
	case slices.ContainsFunc(vms, catalog.Destroyed):
		return append(found, "it still holds "+core.Enumerate(described)+". Destroyed instances "+untilExpunged)
	case len(vms) > 0:
		return append(found, "it still holds "+core.Enumerate(described))
	case err != nil || inTransition(n):
		return found
	}
	found = append(found, "no instance is listed in it")
	switch server, err := c.Capabilities(ctx); {
	case err != nil || !server.Known():
		return append(found, "your role may not be shown destroyed instances. If there are any, they "+untilExpunged)
	case !server.Allowuserviewdestroyedvm:
		return append(found, "your role is not shown destroyed instances. If there are any, they "+untilExpunged)
	}
	return found
}

// instancesInNetwork includes destroyed instances and, in a network of a whole domain, those of projects.
func (c *Client) instancesInNetwork(ctx context.Context, n *cloudstack.Network) (vms []*cloudstack.VirtualMachine, _ error) {
	projects := []string{n.Projectid}
	if n.Acltype == OfWholeDomain {
		projects = append(projects, api.AnyProject)
	}
	for _, project := range projects {
		for _, state := range []string{"", "Destroyed"} {
			req := catalog.Instances.List.InProject(project).With("userdata", "false").With("networkid", n.Id).WithOptional("state", state)
			listed, err := api.List[cloudstack.VirtualMachine](ctx, c.API, req)
			if err != nil {
				return vms, err
			}
			for _, vm := range listed {
				if instance.NICOn(vm, n.Id) != nil && !slices.ContainsFunc(vms, func(seen *cloudstack.VirtualMachine) bool { return seen.Id == vm.Id }) {
					vms = append(vms, vm)
				}
			}
		}
	}
	return vms, nil
}
