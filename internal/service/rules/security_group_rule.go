package rules

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/catalog"
	"terraform-provider-cloudstack/internal/service/network"
	"terraform-provider-cloudstack/internal/service/rulelist"
)

// groupState says whether a security group holds a rule, since the server refuses its like without saying so.
func (c *Client) groupState(ctx context.Context, group *cloudstack.SecurityGroup, rule rulelist.Rule) []string {
	now, err := c.Networks.SecurityGroup(ctx, group.Projectid, group.Id)
	if api.IsNotFound(err) {
		return []string{fmt.Sprintf("security group %q no longer exists", group.Name)}
	} else if err != nil {
		return nil
	}
	for _, held := range rulesOfGroup(now) {
		if held.Satisfies(rule) {
			return []string{fmt.Sprintf("security group %q holds such a rule (%s)", now.Name, held.ID)}
		}
	}
	return []string{fmt.Sprintf("security group %q holds no such rule", now.Name)}
}

// GroupRuleClaims is a security group's rule as a whole: the server refuses only its like.
func GroupRuleClaims(rule rulelist.Rule) []rulelist.Claim {
	return []rulelist.Claim{{Key: rulelist.Key{Traffic: rule.Traffic, CIDRs: strings.Join(rule.CIDRs, ","), Peer: strings.ToLower(rule.Peer)}}}
}

// GroupRules opens the rules of a security group. Each has one CIDR or one peer.
func (c *Client) GroupRules(ctx context.Context, project, groupID string) (*rulelist.List, error) {
	group, err := c.Networks.SecurityGroup(ctx, project, groupID)
	if err != nil {
		return nil, err
	}
	l := &rulelist.List{Project: api.Named{ID: group.Projectid, Name: group.Project}, Client: c.API, ParentID: groupID, Claims: GroupRuleClaims}
	l.AddLock = "security group " + groupID
	l.RemoveLock = l.AddLock
	l.ReadRules = func(ctx context.Context, expected []string) ([]rulelist.Rule, error) {
		if held := rulesOfGroup(group); len(expected) > 0 && rulelist.HoldsAll(held, expected) {
			return held, nil
		}
		now, err := c.Networks.SecurityGroup(ctx, group.Projectid, groupID)
		if err != nil {
			return nil, err
		}
		return rulesOfGroup(now), nil
	}
	l.Normalize = func(rule rulelist.Rule) rulelist.Rule {
		if rule.Ports == rulelist.PortRange(0, 0) {
			rule.Ports.Last = rulelist.MaxPort
		}
		return rule
	}
	l.Add = func(ctx context.Context, rule rulelist.Rule, isNew func(rulelist.Rule) bool, _ bool) (string, error) {
		return c.authorize(ctx, group, rule, isNew)
	}
	l.Explain = func(ctx context.Context, rule rulelist.Rule, err error) error {
		return network.WithFindings(err, func() []string { return c.groupState(ctx, group, rule) })
	}
	l.Settle = func(ctx context.Context, id string) (string, error) {
		return api.Settle(ctx, c.API, id, func(result *cloudstack.SecurityGroup) string {
			// The result holds only the new rules, and each of our requests makes one.
			if made := rulesOfGroup(result); len(made) == 1 {
				return made[0].ID
			}
			return ""
		})
	}
	l.Deletion = func(rule rulelist.Rule) api.Request {
		if rule.Egress {
			return api.Write(api.SDK.SecurityGroup.RevokeSecurityGroupEgress, api.SDK.SecurityGroup.NewRevokeSecurityGroupEgressParams(rule.ID))
		}
		return api.Write(api.SDK.SecurityGroup.RevokeSecurityGroupIngress, api.SDK.SecurityGroup.NewRevokeSecurityGroupIngressParams(rule.ID))
	}
	return l, nil
}

func (c *Client) authorize(ctx context.Context, group *cloudstack.SecurityGroup, rule rulelist.Rule, isNew func(rulelist.Rule) bool) (string, error) {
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
	creation, err := api.Create(ctx, c.API, req, api.Recovery[cloudstack.SecurityGroup]{
		Description: "the rule " + rule.String(),
		Nested: func(ctx context.Context) (map[string]*cloudstack.SecurityGroup, error) {
			now, err := c.Networks.SecurityGroup(ctx, group.Projectid, group.Id)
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

func (c *Client) authorization(ctx context.Context, group *cloudstack.SecurityGroup, rule rulelist.Rule) (api.Request, error) {
	req := api.Write(api.SDK.SecurityGroup.AuthorizeSecurityGroupIngress, &cloudstack.AuthorizeSecurityGroupIngressParams{})
	if rule.Egress {
		req = api.Write(api.SDK.SecurityGroup.AuthorizeSecurityGroupEgress, &cloudstack.AuthorizeSecurityGroupEgressParams{})
	}
	req = rulelist.WithTraffic(req.With("securitygroupid", group.Id), rule)
	if rule.Peer == "" {
		return req, nil
	}
	account, err := c.accountOfPeer(ctx, group, rule.Peer)
	return req.WithMap("usersecuritygrouplist", map[string]string{"account": account, "group": rule.Peer}), err
}

// accountOfPeer names the owner of the group that a rule refers to. The rule's own owner comes first.
func (c *Client) accountOfPeer(ctx context.Context, group *cloudstack.SecurityGroup, name string) (string, error) {
	peers, err := api.List[cloudstack.SecurityGroup](ctx, c.API, catalog.SecurityGroups.List.InProject(group.Projectid).With("securitygroupname", name))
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
		projects, err := api.List[cloudstack.Project](ctx, c.API, catalog.ListProjects.With("listall", "true").With("id", group.Projectid))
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

func rulesOfGroup(group *cloudstack.SecurityGroup) (held []rulelist.Rule) {
	for i, listed := range slices.Concat(group.Ingressrule, group.Egressrule) {
		rule := rulelist.Rule{ID: listed.Ruleid, Peer: listed.Securitygroupname, CIDRs: strings.Fields(listed.Cidr), Tags: api.TagMap(listed.Tags)}
		rule.Protocol, _ = rulelist.ParseProtocol(listed.Protocol)
		rule.Egress = i >= len(group.Ingressrule)
		if rule.Protocol == rulelist.ICMP {
			rule.ICMPType, rule.ICMPCode = listed.Icmptype, listed.Icmpcode
		} else if rulelist.HasPorts(rule.Protocol) {
			rule.Ports = rulelist.PortRange(listed.Startport, listed.Endport)
		}
		held = append(held, rule)
	}
	return held
}
