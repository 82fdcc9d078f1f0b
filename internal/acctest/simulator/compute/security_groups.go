package compute

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
	"terraform-provider-cloudstack/internal/acctest/simulator/network"
)

const defaultGroup = "default"

type SecurityGroup struct {
	cloud.Record
	rules []*securityRule
}

type securityRule struct {
	cloud.Record
	group *SecurityGroup
	grant
}

// grant is what makes two rules the same. ICMP keeps its type and code in the ports.
type grant struct {
	egress         bool
	protocol, cidr string
	start, end     int
	peer           *SecurityGroup
}

var (
	SecurityGroups = cloud.NewTable[*SecurityGroup](&cloud.Kind{
		Name: "securitygroup", Noun: "security group", InstanceType: "SecurityGroup", TagType: "SecurityGroup",
	})
	securityRuleKind = &cloud.Kind{Name: "securityrule", Noun: "security group rule", TagType: "SecurityGroupRule"}
)

func securityGroupPart() cloud.Part {
	const ruleParams = cloud.OwnerParams + `securitygroupid:securitygroup securitygroupname protocol startport:int endport:int
		icmptype:int icmpcode:int cidrlist:list usersecuritygrouplist:map`
	return cloud.Part{
		Kinds: []*cloud.Kind{SecurityGroups.Kind, securityRuleKind},
		Commands: []cloud.Command{
			{Name: "createSecurityGroup", Params: cloud.OwnerParams + "name! description", Run: createSecurityGroup},
			{Name: "updateSecurityGroup", Since: "4.14.0.0", Admin: true, Params: "id:securitygroup! name", Run: renameSecurityGroup},
			{Name: "deleteSecurityGroup", Params: cloud.OwnerParams + "id:securitygroup name", Run: deleteSecurityGroup},
			{Name: "listSecurityGroups", Params: cloud.TaggedParams + "id:securitygroup securitygroupname virtualmachineid:vm", Run: listSecurityGroups},
			{
				Name: "authorizeSecurityGroupIngress", Class: "securitygroup.AuthorizeSecurityGroupIngressCmd",
				Subject: "securitygroupid", Params: ruleParams, Begin: locking(authorize("ingress")),
			},
			{
				Name: "authorizeSecurityGroupEgress", Since: "3.0.0", Class: "securitygroup.AuthorizeSecurityGroupEgressCmd",
				Subject: "securitygroupid", Params: ruleParams, Begin: locking(authorize("egress")),
			},
			{
				Name: "revokeSecurityGroupIngress", Class: "securitygroup.RevokeSecurityGroupIngressCmd",
				Params: "id:securityrule!", Begin: locking(revoke("ingress")),
			},
			{
				Name: "revokeSecurityGroupEgress", Since: "3.0.0", Class: "securitygroup.RevokeSecurityGroupEgressCmd",
				Params: "id:securityrule!", Begin: locking(revoke("egress")),
			},
		},
		Replies: cloud.Replies{"listSecurityGroups": reflect.TypeFor[SecurityGroupReply]()},
	}
}

type securityRuleReply struct {
	RuleID    string           `json:"ruleid"`
	Protocol  string           `json:"protocol"`
	StartPort *int             `json:"startport,omitempty"`
	EndPort   *int             `json:"endport,omitempty"`
	ICMPType  *int             `json:"icmptype,omitempty"`
	ICMPCode  *int             `json:"icmpcode,omitempty"`
	CIDR      string           `json:"cidr,omitempty"`
	GroupName string           `json:"securitygroupname,omitempty"`
	Account   string           `json:"account,omitempty"`
	Tags      []cloud.TagReply `json:"tags"`
}

func (s *securityRule) reply() securityRuleReply {
	reply := securityRuleReply{RuleID: s.ID, Protocol: s.protocol, CIDR: s.cidr, Tags: s.TagReplies()}
	switch s.protocol {
	case network.ICMP:
		reply.ICMPType, reply.ICMPCode = &s.start, &s.end
	default:
		reply.StartPort, reply.EndPort = &s.start, &s.end
	}
	if s.peer != nil {
		reply.GroupName, reply.Account = s.peer.Name, s.peer.Owner.Name
	}
	return reply
}

type SecurityGroupReply struct {
	cloud.IdentityReply
	cloud.OwnerFields
	Description string              `json:"description,omitempty"`
	Ingress     []securityRuleReply `json:"ingressrule"`
	Egress      []securityRuleReply `json:"egressrule"`
	VMCount     int                 `json:"virtualmachinecount,omitempty"`
	VMIDs       []string            `json:"virtualmachineids"`
	Tags        []cloud.TagReply    `json:"tags"`
}

func (g *SecurityGroup) replyWith(rules []*securityRule) SecurityGroupReply {
	going := func(egress bool) []securityRuleReply {
		return cloud.Each(cloud.Where(rules, func(s *securityRule) bool { return s.egress == egress }), (*securityRule).reply)
	}
	return SecurityGroupReply{g.Identity(), g.Owner.Fields(), g.DisplayText, going(false), going(true), 0, []string{}, g.TagReplies()}
}

// Summary is the group as an instance's reply shows it.
func (g *SecurityGroup) Summary() SecurityGroupReply { return g.replyWith(nil) }

func describeSecurityGroup(c *cloud.Cloud, g *SecurityGroup) SecurityGroupReply {
	reply := g.replyWith(g.rules)
	reply.VMIDs = cloud.Each(Members.Ask(c, g), cloud.IDOf)
	reply.VMCount = len(reply.VMIDs)
	return reply
}

func addSecurityGroup(c *cloud.Cloud, owner *cloud.Account, name, description string) *SecurityGroup {
	return SecurityGroups.Insert(c, &SecurityGroup{Record: cloud.Record{Name: name, DisplayText: description, Owner: owner}})
}

// DefaultSecurityGroup returns an account's default group, made if need be.
func DefaultSecurityGroup(c *cloud.Cloud, owner *cloud.Account) *SecurityGroup {
	if g := SecurityGroups.Named(c, owner, defaultGroup); g != nil {
		return g
	}
	return addSecurityGroup(c, owner, defaultGroup, "Default Security Group")
}

func createSecurityGroup(r *cloud.Request) (cloud.Body, error) {
	owner, err := r.Owner()
	if err != nil {
		return nil, err
	}
	if SecurityGroups.Named(r, owner, r.Text("name")) != nil {
		return nil, cloud.Invalid("Unable to create security group, a group with name %s already exists.", r.Text("name"))
	}
	return cloud.Wrap("securitygroup", describeSecurityGroup(r.Cloud, addSecurityGroup(r.Cloud, owner, r.Text("name"), r.Text("description"))))
}

func renameSecurityGroup(r *cloud.Request) (cloud.Body, error) {
	g := cloud.Arg[*SecurityGroup](r, "id")
	name := cmp.Or(r.Text("name"), g.Name)
	if name != g.Name && (g.Name == defaultGroup || name == defaultGroup) {
		return nil, cloud.Invalid("The default security group cannot be renamed, and its name is reserved")
	}
	if other := SecurityGroups.Named(r, g.Owner, name); other != nil && other != g {
		return nil, cloud.APIError(cloud.CodeInternal, "Unable to update security group, a group with name %s already exists.", name)
	}
	g.Name = name
	return cloud.Wrap("securitygroup", describeSecurityGroup(r.Cloud, g))
}

func deleteSecurityGroup(r *cloud.Request) (cloud.Body, error) {
	g, err := byIDOrName(r, SecurityGroups, "id", "name")
	if err != nil {
		return nil, err
	}
	if g.Name == defaultGroup {
		return nil, cloud.Invalid("The network group default is reserved")
	}
	for _, other := range SecurityGroups.All(r) {
		if slices.ContainsFunc(other.rules, func(s *securityRule) bool { return s.peer == g }) {
			return nil, cloud.APIError(cloud.CodeInUse, "Cannot delete group when there are security rules that allow this group")
		}
	}
	if len(Members.Ask(r, g)) > 0 {
		return nil, cloud.APIError(cloud.CodeInUse, "Cannot delete group when it's in use by virtual machines")
	}
	cloud.Drop(r.Cloud, &g.rules, cloud.Always)
	SecurityGroups.Remove(r, g)
	return cloud.Success()
}

func listSecurityGroups(r *cloud.Request) (cloud.Body, error) {
	vm := cloud.Arg[Member](r, "virtualmachineid")
	return cloud.Listing[*SecurityGroup, SecurityGroupReply]{
		Key: "securitygroup", Rows: SecurityGroups.All(r), Reply: cloud.With(r.Cloud, describeSecurityGroup), Scope: cloud.ByOwner,
		Keep:   func(g *SecurityGroup) bool { return vm == nil || vm.BelongsTo(g) },
		Fields: cloud.Fields[*SecurityGroup]{"securitygroupname": func(g *SecurityGroup) string { return g.Name }},
	}.Answer(r)
}

// grantedTraffic reads the protocol and ports of a security group rule.
func grantedTraffic(r *cloud.Request) (grant, error) {
	g := grant{protocol: strings.ToLower(cmp.Or(r.Text("protocol"), network.AllProtocols))}
	switch g.protocol {
	case network.ICMP:
		if !r.Has("icmptype") || !r.Has("icmpcode") {
			return g, cloud.Invalid("Invalid ICMP type/code specified, icmpType = %s, icmpCode = %s", r.Text("icmptype"), r.Text("icmpcode"))
		}
		g.start, g.end = r.Integer("icmptype"), r.Integer("icmpcode")
		if (g.start == -1) != (g.end == -1) {
			return g, cloud.Invalid("Invalid icmp code")
		}
	case network.TCP, network.UDP:
		g.start, g.end = r.IntegerOr("startport", -1), r.IntegerOr("endport", -1)
		if g.start == 0 && g.end == 0 {
			g.end = network.MaxPort
		}
		if g.start < 0 || g.start > g.end || g.end > network.MaxPort {
			return g, cloud.Invalid("Invalid port range specified, startPort = %s, endPort = %s", r.Text("startport"), r.Text("endport"))
		}
	case network.AllProtocols:
	default:
		if !network.IsProtocolNumber(g.protocol) {
			return g, cloud.Invalid("Invalid protocol %s", g.protocol)
		}
	}
	return g, nil
}

// requestedGrants returns a rule for each CIDR and each peer group of the request.
func requestedGrants(r *cloud.Request, egress bool) ([]grant, error) {
	traffic, err := grantedTraffic(r)
	if err := cmp.Or(err, network.CheckCIDRs(r.List("cidrlist"))); err != nil {
		return nil, err
	}
	traffic.egress = egress
	grants := cloud.Each(r.List("cidrlist"), func(cidr string) grant {
		g := traffic
		g.cidr = cidr
		return g
	})
	for _, entry := range r.Entries("usersecuritygrouplist") {
		if entry["group"] == "" || entry["account"] == "" {
			return nil, cloud.Invalid("Invalid user group specified, fields 'group' and 'account' cannot be null")
		}
		traffic.peer = SecurityGroups.First(r, func(g *SecurityGroup) bool {
			return strings.EqualFold(g.Owner.Name, entry["account"]) && strings.EqualFold(g.Name, entry["group"])
		})
		if traffic.peer == nil {
			return nil, cloud.Invalid("Nonexistent group %s for account %s is given, unable to authorize security group rule.", entry["group"], entry["account"])
		}
		grants = append(grants, traffic)
	}
	if len(grants) == 0 {
		return nil, cloud.Invalid("At least one cidr or at least one security group needs to be specified")
	}
	return grants, nil
}

// locking makes a job hold the lock of the group whose rules it changes.
func locking(run cloud.Handler) func(*cloud.Request) (cloud.Work, error) {
	return func(r *cloud.Request) (cloud.Work, error) {
		work := cloud.Work{Finish: func() (cloud.Body, error) { return run(r) }}
		if s := cloud.Arg[*securityRule](r, "id"); s != nil {
			work.Locks = s.group
		} else if g := cloud.Arg[*SecurityGroup](r, "securitygroupid"); g != nil {
			work.Locks = g
		}
		return work, nil
	}
}

func authorize(direction string) cloud.Handler {
	return func(r *cloud.Request) (cloud.Body, error) {
		g, err := byIDOrName(r, SecurityGroups, "securitygroupid", "securitygroupname")
		if err != nil {
			return nil, err
		}
		grants, err := requestedGrants(r, direction == "egress")
		if err != nil {
			return nil, err
		}
		before := len(g.rules)
		for _, wanted := range grants {
			if !slices.ContainsFunc(g.rules, func(s *securityRule) bool { return s.grant == wanted }) {
				cloud.Insert(r.Cloud, &g.rules, securityRuleKind, &securityRule{cloud.Record{Owner: g.Owner}, g, wanted})
			}
		}
		if len(g.rules) == before {
			return nil, cloud.APIError(cloud.CodeInternal, "Failed to authorize security group %s rule(s)", direction)
		}
		return cloud.Wrap("securitygroup", g.replyWith(g.rules[before:]))
	}
}

func revoke(direction string) cloud.Handler {
	return func(r *cloud.Request) (cloud.Body, error) {
		s := cloud.Arg[*securityRule](r, "id")
		if s.egress != (direction == "egress") {
			return nil, cloud.Invalid("Mismatch in rule type for security rule with id %d", s.Number)
		}
		cloud.Remove(r.Cloud, &s.group.rules, s)
		return cloud.Success()
	}
}
