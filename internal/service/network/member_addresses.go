package network

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/instance"
)

// member is an instance behind a load balancer rule, with the addresses at which it gets the rule's traffic.
type member struct {
	Instance  cloudstack.VirtualMachine `json:"loadbalancerruleinstance"`
	Addresses []string                  `json:"lbvmipaddresses"`
}

func (m *member) primaryIn(networkID string) string {
	return cmp.Or(instance.NICOn(&m.Instance, networkID), &cloudstack.Nic{}).Ipaddress
}

// members returns those of a rule by their IDs.
func (c *Client) members(ctx context.Context, ruleID string) (map[string]*member, error) {
	req := api.Read(api.SDK.LoadBalancer.ListLoadBalancerRuleInstances, api.SDK.LoadBalancer.NewListLoadBalancerRuleInstancesParams(ruleID))
	rows, err := api.List[member](ctx, c.API, req.With("lbvmips", "true"))
	byID := map[string]*member{}
	for _, row := range rows {
		byID[row.Instance.Id] = row
	}
	return byID, err
}

// MemberAddresses returns, by instance, the addresses of a rule's members, joined by commas where one has several.
// Of the members that are only at their primary address, it has just those that are asked for.
func (c *Client) MemberAddresses(ctx context.Context, rule *cloudstack.LoadBalancerRule, asked map[string]string) (map[string]string, error) {
	members, err := c.members(ctx, rule.Id)
	addresses := map[string]string{}
	for id, held := range members {
		if joined := strings.Join(slices.Sorted(slices.Values(held.Addresses)), ","); asked[id] != "" || joined != held.primaryIn(rule.Networkid) {
			addresses[id] = joined
		}
	}
	return addresses, err
}

// PointMembers has each instance get a rule's traffic at just the given address, and makes it a member if need be. An empty
// address stands for the primary one of an instance that is a member. The new address is added before the others are removed.
func (c *Client) PointMembers(ctx context.Context, ruleID, networkID string, wanted map[string]string) error {
	members, err := c.members(ctx, ruleID)
	if err != nil {
		return err
	}
	assign := api.Write(api.SDK.LoadBalancer.AssignToLoadBalancerRule, api.SDK.LoadBalancer.NewAssignToLoadBalancerRuleParams(ruleID))
	remove := api.Write(api.SDK.LoadBalancer.RemoveFromLoadBalancerRule, api.SDK.LoadBalancer.NewRemoveFromLoadBalancerRuleParams(ruleID))
	for _, id := range slices.Sorted(maps.Keys(wanted)) {
		held := cmp.Or(members[id], &member{})
		address := cmp.Or(wanted[id], held.primaryIn(networkID))
		if address != "" && !slices.Contains(held.Addresses, address) {
			err = c.moveAddress(ctx, assign, id, address, true)
		}
		for _, other := range held.Addresses {
			if err == nil && other != address {
				err = c.moveAddress(ctx, remove, id, other, false)
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (c *Client) moveAddress(ctx context.Context, req api.Request, instanceID, address string, joining bool) error {
	ruleID := req.Params.Get("id")
	_, err := c.API.Change(ctx, req.WithMap("vmidipmap", map[string]string{"vmid": instanceID, "vmip": address}), func(ctx context.Context) (bool, error) {
		members, err := c.members(ctx, ruleID)
		return err == nil && slices.Contains(cmp.Or(members[instanceID], &member{}).Addresses, address) == joining, err
	})
	return WithFindings(err, func() []string {
		return append(c.balancerState(ctx, "", ruleID, []string{instanceID}), address+" must be an address of its NIC in the rule's network")
	})
}
