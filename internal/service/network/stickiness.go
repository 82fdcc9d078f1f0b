package network

import (
	"context"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
)

// Stickiness is what keeps a client with one member of a load balancer rule.
type Stickiness = cloudstack.LBStickinessPolicyStickinesspolicy

// BalancerStickiness reads a rule's policy. It is nil if there is none.
func (c *Client) BalancerStickiness(ctx context.Context, ruleID string) (*Stickiness, error) {
	req := api.Read(api.SDK.LoadBalancer.ListLBStickinessPolicies, &cloudstack.ListLBStickinessPoliciesParams{})
	rules, err := api.List[cloudstack.LBStickinessPolicy](ctx, c.API, req.With("lbruleid", ruleID))
	for _, rule := range rules {
		for _, policy := range rule.Stickinesspolicy {
			if policy.State != "Revoked" {
				return &policy, nil
			}
		}
	}
	return nil, err
}

// SetBalancerStickiness gives a rule a policy, which takes the place of any other. Nil removes it.
func (c *Client) SetBalancerStickiness(ctx context.Context, ruleID string, wanted *Stickiness) error {
	old, err := c.BalancerStickiness(ctx, ruleID)
	if err != nil || old == nil && wanted == nil {
		return err
	}
	var req api.Request
	if wanted == nil {
		req = api.Write(api.SDK.LoadBalancer.DeleteLBStickinessPolicy, api.SDK.LoadBalancer.NewDeleteLBStickinessPolicyParams(old.Id))
	} else {
		p := api.SDK.LoadBalancer.NewCreateLBStickinessPolicyParams(ruleID, wanted.Methodname, wanted.Name)
		req = api.Write(api.SDK.LoadBalancer.CreateLBStickinessPolicy, p).WithEntries("param", "name", "value", wanted.Params)
	}
	_, err = c.API.Change(ctx, req, func(ctx context.Context) (bool, error) {
		now, err := c.BalancerStickiness(ctx, ruleID)
		return err == nil && (now == nil) == (wanted == nil) && (now == nil || old == nil || now.Id != old.Id), err
	})
	return err
}
