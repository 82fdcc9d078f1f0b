package service

import (
	"context"
	"strconv"

	"github.com/apache/cloudstack-go/v2/cloudstack"
)

var aclRules = ruleTable{
	list:        encode(sdk.NetworkACL.ListNetworkACLs, &cloudstack.ListNetworkACLsParams{}),
	parentField: "aclid",
	clash:       ACLRulesClash,
	creation: func(rule Rule) request {
		return encode(sdk.NetworkACL.CreateNetworkACL, &cloudstack.CreateNetworkACLParams{}).withACLRule(rule)
	},
	deletion: func(id string) request {
		return encode(sdk.NetworkACL.DeleteNetworkACL, sdk.NetworkACL.NewDeleteNetworkACLParams(id))
	},
}

func (r request) withACLRule(rule Rule) request {
	return r.withTraffic(rule).with("number", strconv.Itoa(rule.Number)).with("action", rule.Action()).
		with("traffictype", rule.Direction()).withOptional("reason", rule.Description)
}

// ACLRulesClash reports whether the server refuses to hold both rules.
func ACLRulesClash(a, b Rule) bool {
	return a.Number == b.Number && a.Number != 0
}

var aclEditing = editing{numbered: true, successions: []func(old, want Rule) bool{
	func(old, want Rule) bool {
		old.Number = want.Number
		return old.Satisfies(want)
	},
	ACLRulesClash,
	func(old, want Rule) bool { return want.Number == 0 && old.Traffic == want.Traffic },
}}

// ArrangeACL returns the wanted rules with the numbers that they get in an ACL that holds the others.
func ArrangeACL(have, want []Rule) []Rule {
	return aclEditing.arrange(have, want, nil)
}

// ACLRules opens the rules of a network ACL.
func (c *Client) ACLRules(ctx context.Context, project, aclID string) (*RuleList, error) {
	acl, err := c.NetworkACL(ctx, project, aclID)
	if err != nil {
		return nil, err
	}
	var owner Named
	// A global ACL has no VPC.
	if acl.Vpcid != "" {
		vpc, err := c.VPC(ctx, project, acl.Vpcid)
		if err != nil {
			return nil, err
		}
		owner = Named{ID: vpc.Projectid, Name: vpc.Project}
	}
	l := aclRules.open(c, owner, aclID)
	l.editing = aclEditing
	l.edit = func(ctx context.Context, rule Rule) error {
		// A partial update cannot clear a description, ports or ICMP fields.
		return c.do(ctx, encode(sdk.NetworkACL.UpdateNetworkACLItem, sdk.NetworkACL.NewUpdateNetworkACLItemParams(rule.ID)).
			withACLRule(rule).with("partialupgrade", "false"))
	}
	return l, nil
}
