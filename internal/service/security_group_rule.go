package service

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"
)

// GroupRulesClash reports whether the server refuses to hold both rules of a security group.
func GroupRulesClash(a, b Rule) bool {
	return a.Traffic == b.Traffic && slices.Equal(a.CIDRs, b.CIDRs) && strings.EqualFold(a.Peer, b.Peer)
}

// GroupRules opens the rules of a security group. Each has one CIDR or one peer.
func (c *Client) GroupRules(ctx context.Context, project, groupID string) (*RuleList, error) {
	group, err := c.SecurityGroup(ctx, project, groupID)
	if err != nil {
		return nil, err
	}
	l := &RuleList{Project: Named{ID: group.Projectid, Name: group.Project}, client: c, parentID: groupID, clash: GroupRulesClash}
	l.read = func(ctx context.Context, expected []string) ([]Rule, error) {
		if rules := rulesOfGroup(group); len(expected) > 0 && holdsAll(rules, expected) {
			return rules, nil
		}
		now, err := c.SecurityGroup(ctx, group.Projectid, groupID)
		if err != nil {
			return nil, err
		}
		return rulesOfGroup(now), nil
	}
	l.stored = func(rule Rule) Rule {
		if rule.Ports == PortRange(0, 0) {
			rule.Ports.Last = MaxPort
		}
		return rule
	}
	l.add = func(ctx context.Context, rule Rule, isNew func(Rule) bool) (string, error) {
		req, err := c.authorization(ctx, group, rule)
		if err != nil {
			return "", err
		}
		// Only the job's result names the rule, so an interrupt must not cut the wait short at once.
		ctx, cancel := Linger(ctx, interruptGrace)
		defer cancel()
		holdsIt := func(g *cloudstack.SecurityGroup) bool { return slices.ContainsFunc(rulesOfGroup(g), isNew) }
		now, err := securityGroups.change(ctx, c, group.Projectid, groupID, req, holdsIt)
		if err != nil {
			return "", err
		}
		if rules := rulesOfGroup(now); holdsIt(now) {
			return rules[slices.IndexFunc(rules, isNew)].ID, nil
		}
		return "", fmt.Errorf("%s succeeded, but its result lacks the rule", req.command)
	}
	l.deletion = func(rule Rule) request {
		if rule.Egress {
			return encode(sdk.SecurityGroup.RevokeSecurityGroupEgress, sdk.SecurityGroup.NewRevokeSecurityGroupEgressParams(rule.ID))
		}
		return encode(sdk.SecurityGroup.RevokeSecurityGroupIngress, sdk.SecurityGroup.NewRevokeSecurityGroupIngressParams(rule.ID))
	}
	return l, nil
}

func (c *Client) authorization(ctx context.Context, group *cloudstack.SecurityGroup, rule Rule) (request, error) {
	req := encode(sdk.SecurityGroup.AuthorizeSecurityGroupIngress, &cloudstack.AuthorizeSecurityGroupIngressParams{})
	if rule.Egress {
		req = encode(sdk.SecurityGroup.AuthorizeSecurityGroupEgress, &cloudstack.AuthorizeSecurityGroupEgressParams{})
	}
	req = req.with("securitygroupid", group.Id).withTraffic(rule)
	if rule.Peer == "" {
		return req, nil
	}
	account, err := c.accountOfPeer(ctx, group, rule.Peer)
	return req.withMap("usersecuritygrouplist", map[string]string{"account": account, "group": rule.Peer}), err
}

// accountOfPeer names the owner of the group that a rule refers to. The rule's own owner comes first.
func (c *Client) accountOfPeer(ctx context.Context, group *cloudstack.SecurityGroup, name string) (string, error) {
	peers, err := list[cloudstack.SecurityGroup](ctx, c, securityGroups.list.inProject(group.Projectid).with("securitygroupname", name))
	if err != nil {
		return "", err
	}
	peers = slices.DeleteFunc(peers, func(peer *cloudstack.SecurityGroup) bool {
		return !strings.EqualFold(peer.Name, name) || peer.Domainid != group.Domainid
	})
	switch {
	case len(peers) == 0:
		return "", &UnknownNameError{Kind: "security group", Name: name}
	case group.Projectid != "":
		// A project's objects do not name the account that stands behind it.
		projects, err := list[cloudstack.Project](ctx, c, listProjects.with("details", "all").with("id", group.Projectid))
		if err != nil || len(projects) == 0 {
			return "", cmp.Or(err, fmt.Errorf("project %s is not listed", group.Project))
		}
		return projects[0].Projectaccountname, nil
	case slices.ContainsFunc(peers, func(peer *cloudstack.SecurityGroup) bool { return peer.Account == group.Account }):
		return group.Account, nil
	case len(peers) > 1:
		return "", fmt.Errorf("%d other accounts have a security group named %q, and account %s has none", len(peers), name, group.Account)
	}
	return peers[0].Account, nil
}

func rulesOfGroup(group *cloudstack.SecurityGroup) (rules []Rule) {
	for i, row := range slices.Concat(group.Ingressrule, group.Egressrule) {
		rule := Rule{ID: row.Ruleid, Peer: row.Securitygroupname, CIDRs: strings.Fields(row.Cidr)}
		rule.Protocol, _ = ParseProtocol(row.Protocol)
		rule.Egress = i >= len(group.Ingressrule)
		if rule.Protocol == ICMP {
			rule.ICMPType, rule.ICMPCode = row.Icmptype, row.Icmpcode
		} else if HasPorts(rule.Protocol) {
			rule.Ports = PortRange(row.Startport, row.Endport)
		}
		rules = append(rules, rule)
	}
	return rules
}
