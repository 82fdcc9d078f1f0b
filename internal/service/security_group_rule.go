package service

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/rules"
)

// GroupRuleClaims is a security group's rule as a whole: the server refuses only its like.
func GroupRuleClaims(rule rules.Rule) []rules.Claim {
	return []rules.Claim{{Key: rules.Key{Traffic: rule.Traffic, CIDRs: strings.Join(rule.CIDRs, ","), Peer: strings.ToLower(rule.Peer)}}}
}

// GroupRules opens the rules of a security group. Each has one CIDR or one peer.
func (c *Client) GroupRules(ctx context.Context, project, groupID string) (*rules.List, error) {
	group, err := c.SecurityGroup(ctx, project, groupID)
	if err != nil {
		return nil, err
	}
	l := &rules.List{Project: api.Named{ID: group.Projectid, Name: group.Project}, Client: c.api, ParentID: groupID, Claims: GroupRuleClaims}
	l.AddLock = "security group " + groupID
	l.RemoveLock = l.AddLock
	l.ReadRules = func(ctx context.Context, expected []string) ([]rules.Rule, error) {
		if held := rulesOfGroup(group); len(expected) > 0 && rules.HoldsAll(held, expected) {
			return held, nil
		}
		now, err := c.SecurityGroup(ctx, group.Projectid, groupID)
		if err != nil {
			return nil, err
		}
		return rulesOfGroup(now), nil
	}
	l.Normalize = func(rule rules.Rule) rules.Rule {
		if rule.Ports == rules.PortRange(0, 0) {
			rule.Ports.Last = rules.MaxPort
		}
		return rule
	}
	l.Add = func(ctx context.Context, rule rules.Rule, isNew func(rules.Rule) bool, _ bool) (string, error) {
		return c.authorize(ctx, group, rule, isNew)
	}
	l.Explain = func(ctx context.Context, rule rules.Rule, err error) error {
		return withFindings(err, func() []string { return c.groupState(ctx, group, rule) })
	}
	l.Settle = func(ctx context.Context, id string) (string, error) {
		return api.Settle(ctx, c.api, id, func(result *cloudstack.SecurityGroup) string {
			// The result holds only the new rules, and each of our requests makes one.
			if made := rulesOfGroup(result); len(made) == 1 {
				return made[0].ID
			}
			return ""
		})
	}
	l.Deletion = func(rule rules.Rule) api.Request {
		if rule.Egress {
			return api.Write(sdk.SecurityGroup.RevokeSecurityGroupEgress, sdk.SecurityGroup.NewRevokeSecurityGroupEgressParams(rule.ID))
		}
		return api.Write(sdk.SecurityGroup.RevokeSecurityGroupIngress, sdk.SecurityGroup.NewRevokeSecurityGroupIngressParams(rule.ID))
	}
	return l, nil
}

func (c *Client) authorize(ctx context.Context, group *cloudstack.SecurityGroup, rule rules.Rule, isNew func(rules.Rule) bool) (string, error) {
	req, err := c.authorization(ctx, group, rule)
	if err != nil {
		return "", err
	}
	idIn := func(g *cloudstack.SecurityGroup) string {
		held := rulesOfGroup(g)
		if at := slices.IndexFunc(held, isNew); at >= 0 {
			return held[at].ID
		}
		return ""
	}
	creation, err := api.Create(ctx, c.api, req, api.Recovery[cloudstack.SecurityGroup]{
		Description: "the rule " + rule.String(),
		Nested: func(ctx context.Context) (map[string]*cloudstack.SecurityGroup, error) {
			now, err := c.SecurityGroup(ctx, group.Projectid, group.Id)
			if err != nil || idIn(now) == "" {
				return nil, err
			}
			return map[string]*cloudstack.SecurityGroup{idIn(now): now}, nil
		},
		OnlyNew: true, Parent: group.Id, Unique: true, IDInResult: idIn, ImportID: group.Id,
	})
	if err != nil {
		return "", err
	}
	_, err = creation.Wait(ctx)
	return creation.ID, err
}

func (c *Client) authorization(ctx context.Context, group *cloudstack.SecurityGroup, rule rules.Rule) (api.Request, error) {
	req := api.Write(sdk.SecurityGroup.AuthorizeSecurityGroupIngress, &cloudstack.AuthorizeSecurityGroupIngressParams{})
	if rule.Egress {
		req = api.Write(sdk.SecurityGroup.AuthorizeSecurityGroupEgress, &cloudstack.AuthorizeSecurityGroupEgressParams{})
	}
	req = rules.WithTraffic(req.With("securitygroupid", group.Id), rule)
	if rule.Peer == "" {
		return req, nil
	}
	account, err := c.accountOfPeer(ctx, group, rule.Peer)
	return req.WithMap("usersecuritygrouplist", map[string]string{"account": account, "group": rule.Peer}), err
}

// accountOfPeer names the owner of the group that a rule refers to. The rule's own owner comes first.
func (c *Client) accountOfPeer(ctx context.Context, group *cloudstack.SecurityGroup, name string) (string, error) {
	peers, err := api.List[cloudstack.SecurityGroup](ctx, c.api, securityGroups.List.InProject(group.Projectid).With("securitygroupname", name))
	if err != nil {
		return "", err
	}
	peers = slices.DeleteFunc(peers, func(peer *cloudstack.SecurityGroup) bool {
		return !strings.EqualFold(peer.Name, name) || peer.Domainid != group.Domainid
	})
	switch {
	case len(peers) == 0:
		return "", &api.UnknownNameError{Kind: "security group", Name: name}
	case group.Projectid != "":
		// A project's objects do not name the account that stands behind it.
		projects, err := api.List[cloudstack.Project](ctx, c.api, listProjects.With("listall", "true").With("id", group.Projectid))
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

func rulesOfGroup(group *cloudstack.SecurityGroup) (held []rules.Rule) {
	for i, listed := range slices.Concat(group.Ingressrule, group.Egressrule) {
		rule := rules.Rule{ID: listed.Ruleid, Peer: listed.Securitygroupname, CIDRs: strings.Fields(listed.Cidr)}
		rule.Protocol, _ = rules.ParseProtocol(listed.Protocol)
		rule.Egress = i >= len(group.Ingressrule)
		if rule.Protocol == rules.ICMP {
			rule.ICMPType, rule.ICMPCode = listed.Icmptype, listed.Icmpcode
		} else if rules.HasPorts(rule.Protocol) {
			rule.Ports = rules.PortRange(listed.Startport, listed.Endport)
		}
		held = append(held, rule)
	}
	return held
}
