package rules

import (
	"context"
	"strconv"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/network"
	"terraform-provider-cloudstack/internal/service/rulelist"
)

var aclRules = rulelist.Table{
	List:        api.Read(api.SDK.NetworkACL.ListNetworkACLs, &cloudstack.ListNetworkACLsParams{}),
	ParentField: "aclid", Directed: true,
	Claims: ACLClaims,
	Creation: func(rule rulelist.Rule) api.Request {
		return withACLRule(api.Write(api.SDK.NetworkACL.CreateNetworkACL, &cloudstack.CreateNetworkACLParams{}), rule)
	},
	Deletion: func(id string) api.Request {
		return api.Write(api.SDK.NetworkACL.DeleteNetworkACL, api.SDK.NetworkACL.NewDeleteNetworkACLParams(id))
	},
}

func withACLRule(r api.Request, rule rulelist.Rule) api.Request {
	return rulelist.WithTraffic(r, rule).With("number", strconv.Itoa(rule.Number)).With("action", rule.Action()).
		With("traffictype", rule.Direction()).WithOptional("reason", rule.Description)
}

// ACLClaims is an ACL rule's number, if it has one.
func ACLClaims(rule rulelist.Rule) []rulelist.Claim {
	if rule.Number == 0 {
		return nil
	}
	return []rulelist.Claim{{Key: rulelist.Key{Number: rule.Number}}}
}

var aclEditing = rulelist.Editing{Numbered: true, Successions: []rulelist.Match{
	{Key: rulelist.Rule.Content},
	{Key: numberOf, Fits: func(_, want rulelist.Rule) bool { return want.Number != 0 }},
	{Key: trafficOf, Fits: func(_, want rulelist.Rule) bool { return want.Number == 0 }},
}}

func numberOf(rule rulelist.Rule) rulelist.Key { return rulelist.Key{Number: rule.Number} }

func trafficOf(rule rulelist.Rule) rulelist.Key { return rulelist.Key{Traffic: rule.Traffic} }

// ArrangeACL returns the wanted rules with the numbers that they get in an ACL that holds the others.
func ArrangeACL(have, want []rulelist.Rule) []rulelist.Rule {
	return aclEditing.Arrange(have, want, nil)
}

// ACLRules opens the rules of a network ACL.
func (c *Client) ACLRules(ctx context.Context, project, aclID string) (*rulelist.List, error) {
	acl, err := c.Networks.NetworkACL(ctx, project, aclID)
	if err != nil {
		return nil, err
	}
	var owner api.Named
	// A global ACL has no VPC.
	if acl.Vpcid != "" {
		vpc, err := c.Networks.VPC(ctx, project, acl.Vpcid)
		if err != nil {
			return nil, err
		}
		owner = api.Named{ID: vpc.Projectid, Name: vpc.Project}
	}
	l := aclRules.Open(c.API, owner, aclID)
	l.Editing = aclEditing
	read := l.ReadRules
	l.ReadRules = func(ctx context.Context, expected []string) ([]rulelist.Rule, error) {
		rules, err := read(ctx, expected)
		if err == nil {
			err = c.markClusterRules(ctx, owner.ID, acl, rules)
		}
		return rules, err
	}
	l.Explain = func(ctx context.Context, _ rulelist.Rule, err error) error {
		return network.WithFindings(err, func() []string { return c.Networks.VpcState(ctx, owner.ID, acl.Vpcid) })
	}
	l.Edit = func(ctx context.Context, rule rulelist.Rule) error {
		// A partial update cannot clear a description, ports or ICMP fields.
		req := api.Idempotent(api.SDK.NetworkACL.UpdateNetworkACLItem, api.SDK.NetworkACL.NewUpdateNetworkACLItemParams(rule.ID))
		return c.API.Do(ctx, withACLRule(req, rule).With("partialupgrade", "false"))
	}
	return l, nil
}
