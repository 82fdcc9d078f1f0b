package network

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
)

// ACL is an ACL list. The two default ones have no VPC.
type ACL struct {
	cloud.Record
	vpc   *VPC
	items []*aclItem
}

type aclItem struct {
	cloud.Record
	Traffic
	list                      *ACL
	position                  int
	action, direction, reason string
	state                     string
	forCluster                bool
}

var (
	ACLs        = cloud.NewTable[*ACL](&cloud.Kind{Name: "acl", Noun: "network ACL"})
	aclItemKind = &cloud.Kind{Name: "aclitem", Noun: "network ACL item", TagType: "NetworkACL"}
)

func aclPart() cloud.Part {
	const itemParams = PortParams + "action traffictype number:int reason "
	return cloud.Part{
		Kinds: []*cloud.Kind{ACLs.Kind, aclItemKind},
		Commands: []cloud.Command{
			{Name: "createNetworkACLList", Class: "network.CreateNetworkACLListCmd", Params: "name! description vpcid:vpc!<4.19", Begin: createACL},
			{Name: "updateNetworkACLList", Since: "4.4", Class: "network.UpdateNetworkACLListCmd", Params: "id:acl! name description", Run: updateACL},
			{Name: "deleteNetworkACLList", Class: "network.DeleteNetworkACLListCmd", Params: "id:acl!", Run: deleteACL},
			{Name: "replaceNetworkACLList", Class: "network.ReplaceNetworkACLListCmd",
				Params: "aclid:acl! networkid:network gatewayid:privategateway", Run: replaceACL},
			{Name: "listNetworkACLLists", Params: cloud.ScopeParams + "id:acl name vpcid:vpc networkid:network", Run: listACLs},
			{Name: "createNetworkACL", Class: "network.CreateNetworkACLCmd",
				Params: itemParams + "protocol! aclid:acl networkid:network", Begin: createACLItem},
			{Name: "updateNetworkACLItem", Class: "network.UpdateNetworkACLItemCmd",
				Params: itemParams + "id:aclitem! protocol partialupgrade:bool", Run: updateACLItem},
			{Name: "deleteNetworkACL", Class: "network.DeleteNetworkACLCmd", Params: "id:aclitem!", Run: deleteACLItem},
			{Name: "listNetworkACLs", Params: cloud.TaggedParams + "id:aclitem aclid:acl networkid:network action protocol traffictype", Run: listACLItems},
		},
		Replies: cloud.Replies{
			"listNetworkACLLists": reflect.TypeFor[aclReply](),
			"listNetworkACLs":     reflect.TypeFor[aclItemReply](),
		},
		Stock: stockACLs,
	}
}

// DeniesAll reports a tier under the default list that lets nothing through.
func (n *Network) DeniesAll() bool { return n.acl != nil && n.acl.vpc == nil && n.acl.Name == DenyACL }

// OpenFirst puts a rule that allows a TCP port at the top of a tier's own list, and shifts those that are in its way.
func (n *Network) OpenFirst(c *cloud.Cloud, port int) {
	list := n.acl
	if list == nil || list.vpc == nil {
		return
	}
	free := 1
	for _, item := range slices.SortedFunc(slices.Values(list.items), func(a, b *aclItem) int { return a.position - b.position }) {
		if item.position == free {
			free++
			item.position = free
		}
	}
	cloud.Insert(c, &list.items, aclItemKind, &aclItem{
		Record: cloud.Record{Owner: list.Owner}, Traffic: Traffic{Protocol: TCP, Start: &port, End: &port, CIDRs: []string{Anywhere}},
		list: list, position: 1, action: "Allow", direction: "Ingress", state: RuleActive, forCluster: true,
	})
}

// CloseOpened removes what OpenFirst added for a port. The server tells those rules by the protocol "TCP" in upper case.
func (n *Network) CloseOpened(c *cloud.Cloud, port int) {
	if n.acl != nil {
		cloud.Drop(c, &n.acl.items, func(item *aclItem) bool { return item.forCluster && *item.Start == port })
	}
}

func (list *ACL) checkEditable() error {
	if list.vpc == nil {
		return cloud.Invalid("Default ACL cannot be modified or removed")
	}
	return nil
}

type aclReply struct {
	cloud.IdentityReply
	Description string `json:"description,omitempty"`
	VPCID       string `json:"vpcid,omitempty"`
	Display     bool   `json:"fordisplay"`
}

func (list *ACL) reply() aclReply {
	return aclReply{list.Identity(), list.DisplayText, cloud.IDOf(list.vpc), true}
}

func createACL(r *cloud.Request) (cloud.Work, error) {
	v := cloud.Arg[*VPC](r, "vpcid")
	if v == nil {
		return cloud.Work{}, cloud.Invalid("Unable to find VPC")
	}
	list := ACLs.Insert(r, &ACL{Record: cloud.Record{Name: r.Text("name"), DisplayText: r.Text("description"), Owner: v.Owner}, vpc: v})
	return cloud.Work{
		Created: list,
		Finish:  func() (cloud.Body, error) { return cloud.Wrap("networkacllist", list.reply()) },
		Abandon: func() { removeACL(r.Cloud, list) },
	}, nil
}

func updateACL(r *cloud.Request) (cloud.Body, error) {
	list := cloud.Arg[*ACL](r, "id")
	if err := list.checkEditable(); err != nil {
		return nil, err
	}
	list.Name, list.DisplayText = cmp.Or(r.Text("name"), list.Name), cmp.Or(r.Text("description"), list.DisplayText)
	return cloud.Wrap("networkacllist", list.reply())
}

func removeACL(c *cloud.Cloud, list *ACL) {
	cloud.Drop(c, &list.items, cloud.Always)
	ACLs.Remove(c, list)
}

func deleteACL(r *cloud.Request) (cloud.Body, error) {
	list := cloud.Arg[*ACL](r, "id")
	if err := list.checkEditable(); err != nil {
		return nil, err
	}
	if users := Networks.Where(r, func(n *Network) bool { return n.acl == list }); len(users) > 0 {
		return nil, cloud.Uncaught("ACL is still associated with %d tier(s). Cannot delete network ACL: %s", len(users), list.ID)
	}
	if users := privateGateways.Where(r, func(g *PrivateGateway) bool { return g.acl == list }); len(users) > 0 {
		return nil, cloud.Uncaught("ACL is still associated with %d private gateway(s). Cannot delete network ACL: %s", len(users), list.ID)
	}
	removeACL(r.Cloud, list)
	return cloud.Success()
}

func replaceACL(r *cloud.Request) (cloud.Body, error) {
	list, n := cloud.Arg[*ACL](r, "aclid"), cloud.Arg[*Network](r, "networkid")
	if g := cloud.Arg[*PrivateGateway](r, "gatewayid"); g != nil && n == nil {
		if err := g.checkACL(list); err != nil {
			return nil, err
		}
		g.acl = list
		return cloud.Success()
	}
	switch {
	case n == nil:
		return nil, cloud.Invalid("Network ID and private gateway can't be null at the same time")
	case n.VPC == nil:
		return nil, cloud.Invalid("Network is not part of a VPC: %s", n.ID)
	case list.vpc != nil && list.vpc != n.VPC:
		return nil, cloud.Invalid("Network: %d and ACL: %d do not belong to the same VPC", n.Number, list.Number)
	}
	n.acl = list
	return cloud.Success()
}

func listACLs(r *cloud.Request) (cloud.Body, error) {
	scope, err := r.ScopeUnless("vpcid")
	if err != nil {
		return nil, err
	}
	v, n := cloud.Arg[*VPC](r, "vpcid"), cloud.Arg[*Network](r, "networkid")
	return cloud.Listing[*ACL, aclReply]{
		Key: "networkacllist", Rows: cloud.NewestFirst(ACLs.All(r)), Reply: (*ACL).reply, Scope: scope,
		Keep: func(list *ACL) bool {
			return (v == nil || list.vpc == nil || list.vpc == v) && (n == nil || n.acl == list)
		},
	}.Answer(r)
}

type aclItemReply struct {
	ID          string           `json:"id"`
	ACLID       string           `json:"aclid"`
	ACLName     string           `json:"aclname"`
	Number      int              `json:"number"`
	Action      string           `json:"action"`
	TrafficType string           `json:"traffictype"`
	Protocol    string           `json:"protocol"`
	StartPort   string           `json:"startport,omitempty"`
	EndPort     string           `json:"endport,omitempty"`
	ICMPType    *int             `json:"icmptype,omitempty"`
	ICMPCode    *int             `json:"icmpcode,omitempty"`
	CIDRList    string           `json:"cidrlist"`
	Reason      string           `json:"reason,omitempty"`
	State       string           `json:"state"`
	Display     bool             `json:"fordisplay"`
	Tags        []cloud.TagReply `json:"tags"`
}

func (item *aclItem) reply() aclItemReply {
	return aclItemReply{
		item.ID, item.list.ID, item.list.Name, item.position, item.action, item.direction, item.Protocol, PortText(item.Start), PortText(item.End),
		item.ICMPType, item.ICMPCode, strings.Join(item.CIDRs, ","), item.reason, item.state, true, item.TagReplies(),
	}
}

// applyACLItem sets what the request sends, and checks the outcome.
func applyACLItem(r *cloud.Request, item *aclItem) error {
	sent := RequestedTraffic(r)
	item.Traffic = Traffic{
		Protocol: cmp.Or(sent.Protocol, item.Protocol), Start: cmp.Or(sent.Start, item.Start), End: cmp.Or(sent.End, item.End),
		ICMPType: cmp.Or(r.Optional("icmptype"), item.ICMPType), ICMPCode: cmp.Or(r.Optional("icmpcode"), item.ICMPCode), CIDRs: item.CIDRs,
	}
	if item.Protocol == "1" {
		item.Protocol = ICMP
	}
	if item.Protocol == ICMP {
		item.ICMPType, item.ICMPCode = cmp.Or(item.ICMPType, new(-1)), cmp.Or(item.ICMPCode, new(-1))
	}
	if len(sent.CIDRs) > 0 {
		item.CIDRs = sent.CIDRs
	} else if item.CIDRs == nil {
		item.CIDRs = []string{Anywhere, "::/0"}
	}
	item.action = cloud.OneOf(cmp.Or(r.Text("action"), item.action, "Allow"), "Allow", "Deny")
	item.direction = cloud.OneOf(cmp.Or(r.Text("traffictype"), item.direction, "Ingress"), "Ingress", "Egress")
	item.position, item.reason = r.IntegerOr("number", item.position), cmp.Or(r.Text("reason"), item.reason)

	switch {
	case item.action == "":
		return cloud.Invalid("Invalid action. Allowed actions are Allow and Deny")
	case item.direction == "":
		return cloud.Invalid("Invalid traffic type %s", r.Text("traffictype"))
	case item.position < 1:
		return cloud.Invalid("Invalid number. Number cannot be < 1")
	case slices.ContainsFunc(item.list.items, func(other *aclItem) bool { return other.ID != item.ID && other.position == item.position }):
		return cloud.Invalid("ACL item with number %d already exists in ACL: %s", item.position, item.list.ID)
	case cloud.OneOf(item.Protocol, TCP, UDP, ICMP, AllProtocols) == "" && !IsProtocolNumber(item.Protocol):
		return cloud.Invalid("Invalid protocol [%s]. Expected one of: [tcp, udp, icmp, all]", item.Protocol)
	}
	return cmp.Or(item.list.checkEditable(), item.Check())
}

func createACLItem(r *cloud.Request) (cloud.Work, error) {
	list := cloud.Arg[*ACL](r, "aclid")
	if n := cloud.Arg[*Network](r, "networkid"); list == nil && n != nil {
		list = n.acl
	}
	if list == nil {
		return cloud.Work{}, cloud.Invalid("Cannot create Network ACL Item. ACL Id or network Id is required")
	}
	item := &aclItem{Record: cloud.Record{Owner: list.Owner}, list: list, position: 1, state: RuleAdding}
	for _, other := range list.items {
		item.position = max(item.position, other.position+1)
	}
	if err := applyACLItem(r, item); err != nil {
		return cloud.Work{}, err
	}
	cloud.Insert(r.Cloud, &list.items, aclItemKind, item)
	return cloud.Work{Created: item, Abandon: func() { cloud.Remove(r.Cloud, &list.items, item) }, Finish: func() (cloud.Body, error) {
		item.state = RuleActive
		return cloud.Wrap("networkacl", item.reply())
	}}, nil
}

func updateACLItem(r *cloud.Request) (cloud.Body, error) {
	item := cloud.Arg[*aclItem](r, "id")
	next := *item
	if !r.FlagOr("partialupgrade", true) {
		next = aclItem{Record: item.Record, list: item.list, position: item.position, state: item.state}
	}
	if err := applyACLItem(r, &next); err != nil {
		return nil, err
	}
	*item = next
	// The result is made of the row as it was before the router had it.
	reply := item.reply()
	reply.State = "Add"
	return cloud.Wrap("networkacl", reply)
}

func deleteACLItem(r *cloud.Request) (cloud.Body, error) {
	item := cloud.Arg[*aclItem](r, "id")
	if err := item.list.checkEditable(); err != nil {
		return nil, err
	}
	cloud.Remove(r.Cloud, &item.list.items, item)
	return cloud.Success()
}

func listACLItems(r *cloud.Request) (cloud.Body, error) {
	scope, err := r.ScopeUnless("aclid", "networkid")
	if err != nil {
		return nil, err
	}
	var rows []*aclItem
	for _, list := range ACLs.All(r) {
		rows = append(rows, list.items...)
	}
	n := cloud.Arg[*Network](r, "networkid")
	return cloud.Listing[*aclItem, aclItemReply]{
		Key: "networkacl", Rows: cloud.NewestFirst(rows), Reply: (*aclItem).reply, Scope: scope,
		Keep: func(item *aclItem) bool { return n == nil || n.acl == item.list },
		Fields: cloud.Fields[*aclItem]{
			"aclid":       func(item *aclItem) string { return item.list.ID },
			"action":      func(item *aclItem) string { return item.action },
			"protocol":    func(item *aclItem) string { return item.Protocol },
			"traffictype": func(item *aclItem) string { return item.direction },
		},
	}.Answer(r)
}
