package simulator

import (
	"cmp"
	"slices"
	"strings"
)

const defaultGroup = "default"

type securityGroup struct {
	record
	rules []*securityRule
}

type securityRule struct {
	record
	group *securityGroup
	grant
}

// grant is what makes two rules the same. ICMP keeps its type and code in the ports.
type grant struct {
	egress         bool
	protocol, cidr string
	start, end     int
	peer           *securityGroup
}

func securityGroupCommands() []command {
	const ruleParams = ownerParams + `securitygroupid:securitygroup securitygroupname protocol startport:int endport:int
		icmptype:int icmpcode:int cidrlist:list usersecuritygrouplist:map`
	return []command{
		{name: "createSecurityGroup", params: ownerParams + "name! description", run: createSecurityGroup},
		{name: "updateSecurityGroup", since: "4.14.0.0", params: "id:securitygroup! name", run: renameSecurityGroup},
		{name: "deleteSecurityGroup", params: ownerParams + "id:securitygroup name", run: deleteSecurityGroup},
		{name: "listSecurityGroups", params: taggedParams + "id:securitygroup securitygroupname virtualmachineid:vm", run: listSecurityGroups},
		{name: "authorizeSecurityGroupIngress", class: "securitygroup.AuthorizeSecurityGroupIngressCmd", subject: "securitygroupid", params: ruleParams, run: authorize("ingress")},
		{name: "authorizeSecurityGroupEgress", since: "3.0.0", class: "securitygroup.AuthorizeSecurityGroupEgressCmd", subject: "securitygroupid", params: ruleParams, run: authorize("egress")},
		{name: "revokeSecurityGroupIngress", class: "securitygroup.RevokeSecurityGroupIngressCmd", params: "id:securityrule!", run: revoke("ingress")},
		{name: "revokeSecurityGroupEgress", since: "3.0.0", class: "securitygroup.RevokeSecurityGroupEgressCmd", params: "id:securityrule!", run: revoke("egress")},
	}
}

type securityRuleReply struct {
	RuleID    string     `json:"ruleid"`
	Protocol  string     `json:"protocol"`
	StartPort *int       `json:"startport,omitempty"`
	EndPort   *int       `json:"endport,omitempty"`
	ICMPType  *int       `json:"icmptype,omitempty"`
	ICMPCode  *int       `json:"icmpcode,omitempty"`
	CIDR      string     `json:"cidr,omitempty"`
	GroupName string     `json:"securitygroupname,omitempty"`
	Account   string     `json:"account,omitempty"`
	Tags      []tagReply `json:"tags"`
}

func (s *securityRule) reply() securityRuleReply {
	reply := securityRuleReply{RuleID: s.id, Protocol: s.protocol, CIDR: s.cidr, Tags: s.tagReplies()}
	switch s.protocol {
	case icmp:
		reply.ICMPType, reply.ICMPCode = &s.start, &s.end
	case tcp, udp:
		reply.StartPort, reply.EndPort = &s.start, &s.end
	}
	if s.peer != nil {
		reply.GroupName, reply.Account = s.peer.name, s.peer.owner.name
	}
	return reply
}

type securityGroupReply struct {
	identityReply
	ownerFields
	Description  string              `json:"description,omitempty"`
	Ingress      []securityRuleReply `json:"ingressrule"`
	Egress       []securityRuleReply `json:"egressrule"`
	MachineCount int                 `json:"virtualmachinecount,omitempty"`
	MachineIDs   []string            `json:"virtualmachineids"`
	Tags         []tagReply          `json:"tags"`
}

func (g *securityGroup) replyWith(rules []*securityRule) securityGroupReply {
	going := func(egress bool) []securityRuleReply {
		return each(where(rules, func(s *securityRule) bool { return s.egress == egress }), (*securityRule).reply)
	}
	return securityGroupReply{g.identity(), g.owner.fields(), g.displayText, going(false), going(true), 0, []string{}, g.tagReplies()}
}

func (c *cloud) members(g *securityGroup) []*machine {
	return where(c.machines, func(m *machine) bool { return slices.Contains(m.securityGroups, g) })
}

func (c *cloud) securityGroupReply(g *securityGroup) securityGroupReply {
	reply := g.replyWith(g.rules)
	reply.MachineIDs = each(c.members(g), idOf)
	reply.MachineCount = len(reply.MachineIDs)
	return reply
}

func (c *cloud) addSecurityGroup(owner *account, name, description string) *securityGroup {
	return insert(c, &c.securityGroups, "securitygroup", &securityGroup{record: record{name: name, displayText: description, owner: owner}})
}

func (c *cloud) defaultSecurityGroup(owner *account) *securityGroup {
	if g := ownedBy(c.securityGroups, owner, defaultGroup); g != nil {
		return g
	}
	return c.addSecurityGroup(owner, defaultGroup, "Default Security Group")
}

func createSecurityGroup(r *request) (body, error) {
	owner, err := r.owner()
	if err != nil {
		return nil, err
	}
	if ownedBy(r.securityGroups, owner, r.text("name")) != nil {
		return nil, invalid("Unable to create security group, a group with name %s already exists.", r.text("name"))
	}
	return wrap("securitygroup", r.securityGroupReply(r.addSecurityGroup(owner, r.text("name"), r.text("description"))))
}

func renameSecurityGroup(r *request) (body, error) {
	g := arg[*securityGroup](r, "id")
	name := cmp.Or(r.text("name"), g.name)
	if name != g.name && (g.name == defaultGroup || name == defaultGroup) {
		return nil, invalid("The default security group cannot be renamed, and its name is reserved")
	}
	if other := ownedBy(r.securityGroups, g.owner, name); other != nil && other != g {
		return nil, invalid("Unable to update security group, a group with name %s already exists.", name)
	}
	g.name = name
	return wrap("securitygroup", r.securityGroupReply(g))
}

func deleteSecurityGroup(r *request) (body, error) {
	g, err := byIDOrName(r, r.securityGroups, "id", "name")
	if err != nil {
		return nil, err
	}
	if g.name == defaultGroup {
		return nil, invalid("The network group default is reserved")
	}
	for _, other := range r.securityGroups {
		if slices.ContainsFunc(other.rules, func(s *securityRule) bool { return s.peer == g }) {
			return nil, apiError(codeInUse, "Cannot delete group when there are security rules that allow this group")
		}
	}
	if len(r.members(g)) > 0 {
		return nil, apiError(codeInUse, "Cannot delete group when it's in use by virtual machines")
	}
	drop(r.cloud, &g.rules, always)
	remove(r.cloud, &r.securityGroups, g)
	return success()
}

func listSecurityGroups(r *request) (body, error) {
	m := arg[*machine](r, "virtualmachineid")
	return listing[*securityGroup, securityGroupReply]{
		key: "securitygroup", rows: r.securityGroups, reply: r.securityGroupReply, scope: byOwner,
		keep:   func(g *securityGroup) bool { return m == nil || slices.Contains(m.securityGroups, g) },
		fields: fields[*securityGroup]{"securitygroupname": func(g *securityGroup) string { return g.name }},
	}.answer(r)
}

// grantedTraffic reads the protocol and ports of a security group rule.
func (r *request) grantedTraffic() (grant, error) {
	g := grant{protocol: strings.ToLower(cmp.Or(r.text("protocol"), allProtocols))}
	switch g.protocol {
	case icmp:
		if !r.has("icmptype") || !r.has("icmpcode") {
			return g, invalid("Invalid ICMP type/code specified, icmpType = %s, icmpCode = %s", r.text("icmptype"), r.text("icmpcode"))
		}
		g.start, g.end = r.integer("icmptype"), r.integer("icmpcode")
		if g.start == -1 && g.end != -1 {
			return g, invalid("Invalid icmp code")
		}
	case tcp, udp:
		g.start, g.end = r.integerOr("startport", -1), r.integerOr("endport", -1)
		if g.start == 0 && g.end == 0 {
			g.end = maxPort
		}
		if g.start < 0 || g.start > g.end || g.end > maxPort {
			return g, invalid("Invalid port range specified, startPort = %s, endPort = %s", r.text("startport"), r.text("endport"))
		}
	case allProtocols:
	default:
		if !isProtocolNumber(g.protocol) {
			return g, invalid("Invalid protocol %s", g.protocol)
		}
	}
	return g, nil
}

// grants returns a rule for each CIDR and each peer group of the request.
func (r *request) grants(egress bool) ([]grant, error) {
	traffic, err := r.grantedTraffic()
	if err := cmp.Or(err, checkCIDRs(r.list("cidrlist"))); err != nil {
		return nil, err
	}
	traffic.egress = egress
	grants := each(r.list("cidrlist"), func(cidr string) grant {
		g := traffic
		g.cidr = cidr
		return g
	})
	for _, entry := range r.entries("usersecuritygrouplist") {
		if entry["group"] == "" || entry["account"] == "" {
			return nil, invalid("Invalid user group specified, fields 'group' and 'account' cannot be null")
		}
		traffic.peer = first(r.securityGroups, func(g *securityGroup) bool {
			return strings.EqualFold(g.owner.name, entry["account"]) && strings.EqualFold(g.name, entry["group"])
		})
		if traffic.peer == nil {
			return nil, invalid("Nonexistent group %s for account %s is given, unable to authorize security group rule.", entry["group"], entry["account"])
		}
		grants = append(grants, traffic)
	}
	if len(grants) == 0 {
		return nil, invalid("At least one cidr or at least one security group needs to be specified")
	}
	return grants, nil
}

func authorize(direction string) handler {
	return func(r *request) (body, error) {
		g, err := byIDOrName(r, r.securityGroups, "securitygroupid", "securitygroupname")
		if err != nil {
			return nil, err
		}
		grants, err := r.grants(direction == "egress")
		if err != nil {
			return nil, err
		}
		before := len(g.rules)
		for _, wanted := range grants {
			if !slices.ContainsFunc(g.rules, func(s *securityRule) bool { return s.grant == wanted }) {
				insert(r.cloud, &g.rules, "securityrule", &securityRule{record{owner: g.owner}, g, wanted})
			}
		}
		if len(g.rules) == before {
			return nil, apiError(codeInternal, "Failed to authorize security group %s rule(s)", direction)
		}
		return wrap("securitygroup", g.replyWith(g.rules[before:]))
	}
}

func revoke(direction string) handler {
	return func(r *request) (body, error) {
		s := arg[*securityRule](r, "id")
		if s.egress != (direction == "egress") {
			return nil, invalid("Mismatch in rule type for security rule with id %d", s.number)
		}
		remove(r.cloud, &s.group.rules, s)
		return success()
	}
}
