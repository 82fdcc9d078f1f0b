package simulator

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// acl is an ACL list. The two default ones have no VPC.
type acl struct {
	record
	vpc   *vpc
	items []*aclItem
}

type aclItem struct {
	record
	traffic
	list                      *acl
	position                  int
	action, direction, reason string
	state                     string
}

func (list *acl) queueID() string { return list.id }

func (item *aclItem) queueID() string { return item.list.id }

func aclCommands() []command {
	const itemParams = portParams + "action traffictype number:int reason "
	return []command{
		{name: "createNetworkACLList", class: "network.CreateNetworkACLListCmd", params: "name! description vpcid:vpc", begin: createACL},
		{name: "updateNetworkACLList", since: "4.4", class: "network.UpdateNetworkACLListCmd", params: "id:acl! name description", run: updateACL},
		{name: "deleteNetworkACLList", class: "network.DeleteNetworkACLListCmd", params: "id:acl!", run: deleteACL},
		{name: "replaceNetworkACLList", class: "network.ReplaceNetworkACLListCmd", params: "aclid:acl! networkid:network", run: replaceACL},
		{name: "listNetworkACLLists", params: scopeParams + "id:acl name vpcid:vpc networkid:network", run: listACLs},
		{name: "createNetworkACL", class: "network.CreateNetworkACLCmd", params: itemParams + "protocol! aclid:acl networkid:network", begin: createACLItem},
		{name: "updateNetworkACLItem", class: "network.UpdateNetworkACLItemCmd", queue: "id", params: itemParams + "id:aclitem! protocol partialupgrade:bool", run: updateACLItem},
		{name: "deleteNetworkACL", class: "network.DeleteNetworkACLCmd", queue: "id", params: "id:aclitem!", run: deleteACLItem},
		{name: "listNetworkACLs", params: taggedParams + "id:aclitem aclid:acl networkid:network action protocol traffictype", run: listACLItems},
	}
}

func (c *cloud) addDefaultACL(name, action string) {
	list := insert(c, &c.acls, "acl", &acl{record: record{name: name, displayText: "Default Network ACL " + action + " All"}})
	for i, direction := range []string{"Ingress", "Egress"} {
		insert(c, &list.items, "aclitem", &aclItem{
			traffic: traffic{protocol: allProtocols, cidrs: []string{anywhere}}, list: list, position: i + 1, action: action, direction: direction, state: active,
		})
	}
}

func (list *acl) checkEditable() error {
	if list.vpc == nil {
		return invalid("Default ACL cannot be modified or removed")
	}
	return nil
}

type aclReply struct {
	identityReply
	Description string `json:"description,omitempty"`
	VPCID       string `json:"vpcid,omitempty"`
	Display     bool   `json:"fordisplay"`
}

func (list *acl) reply() aclReply {
	return aclReply{list.identity(), list.displayText, idOf(list.vpc), true}
}

func createACL(r *request) (work, error) {
	v := arg[*vpc](r, "vpcid")
	if v == nil {
		return work{}, invalid("Unable to find VPC")
	}
	list := insert(r.cloud, &r.acls, "acl", &acl{record: record{name: r.text("name"), displayText: r.text("description"), owner: v.owner}, vpc: v})
	return work{
		created: list,
		finish:  func() (body, error) { return wrap("networkacllist", list.reply()) },
		abandon: func() { r.deleteACL(list) },
	}, nil
}

func updateACL(r *request) (body, error) {
	list := arg[*acl](r, "id")
	if err := list.checkEditable(); err != nil {
		return nil, err
	}
	list.name, list.displayText = cmp.Or(r.text("name"), list.name), cmp.Or(r.text("description"), list.displayText)
	return wrap("networkacllist", list.reply())
}

func (c *cloud) deleteACL(list *acl) {
	drop(c, &list.items, always)
	remove(c, &c.acls, list)
}

func deleteACL(r *request) (body, error) {
	list := arg[*acl](r, "id")
	if err := list.checkEditable(); err != nil {
		return nil, err
	}
	if users := where(r.networks, func(n *network) bool { return n.acl == list }); len(users) > 0 {
		return nil, uncaught("ACL is still associated with %d tier(s). Cannot delete network ACL: %s", len(users), list.id)
	}
	r.deleteACL(list)
	return success()
}

func replaceACL(r *request) (body, error) {
	list, n := arg[*acl](r, "aclid"), arg[*network](r, "networkid")
	switch {
	case n == nil:
		return nil, invalid("Network ID and private gateway can't be null at the same time")
	case n.vpc == nil:
		return nil, invalid("Network is not part of a VPC: %s", n.id)
	case list.vpc != nil && list.vpc != n.vpc:
		return nil, invalid("Network: %d and ACL: %d do not belong to the same VPC", n.number, list.number)
	}
	n.acl = list
	return success()
}

// scopeUnless drops the scope of a list that names its parent, and checks access to that instead.
func (r *request) scopeUnless(parents ...string) (scoping, error) {
	if r.hasAny(parents...) {
		return unscoped, r.checkAccess()
	}
	return byOwner, nil
}

func newestFirst[T any](all []T) []T {
	reversed := slices.Clone(all)
	slices.Reverse(reversed)
	return reversed
}

func listACLs(r *request) (body, error) {
	scope, err := r.scopeUnless("vpcid")
	if err != nil {
		return nil, err
	}
	v, n := arg[*vpc](r, "vpcid"), arg[*network](r, "networkid")
	return listing[*acl, aclReply]{
		key: "networkacllist", rows: newestFirst(r.acls), reply: (*acl).reply, scope: scope,
		keep: func(list *acl) bool {
			return (v == nil || list.vpc == nil || list.vpc == v) && (n == nil || n.acl == list)
		},
	}.answer(r)
}

type aclItemReply struct {
	ID          string     `json:"id"`
	ACLID       string     `json:"aclid"`
	ACLName     string     `json:"aclname"`
	Number      int        `json:"number"`
	Action      string     `json:"action"`
	TrafficType string     `json:"traffictype"`
	Protocol    string     `json:"protocol"`
	StartPort   string     `json:"startport,omitempty"`
	EndPort     string     `json:"endport,omitempty"`
	ICMPType    *int       `json:"icmptype,omitempty"`
	ICMPCode    *int       `json:"icmpcode,omitempty"`
	CIDRList    string     `json:"cidrlist"`
	Reason      string     `json:"reason,omitempty"`
	State       string     `json:"state"`
	Display     bool       `json:"fordisplay"`
	Tags        []tagReply `json:"tags"`
}

func portText(port *int) string {
	if port == nil {
		return ""
	}
	return strconv.Itoa(*port)
}

func (item *aclItem) reply() aclItemReply {
	return aclItemReply{
		item.id, item.list.id, item.list.name, item.position, item.action, item.direction, item.protocol, portText(item.start), portText(item.end),
		item.icmpType, item.icmpCode, strings.Join(item.cidrs, ","), item.reason, item.state, true, item.tagReplies(),
	}
}

// applyACLItem sets what the request sends, and checks the outcome.
func (r *request) applyACLItem(item *aclItem) error {
	sent := r.traffic()
	item.traffic = traffic{
		protocol: cmp.Or(sent.protocol, item.protocol), start: cmp.Or(sent.start, item.start), end: cmp.Or(sent.end, item.end),
		icmpType: cmp.Or(r.optional("icmptype"), item.icmpType), icmpCode: cmp.Or(r.optional("icmpcode"), item.icmpCode), cidrs: item.cidrs,
	}
	if item.protocol == "1" {
		item.protocol = icmp
	}
	if item.protocol == icmp {
		item.icmpType, item.icmpCode = cmp.Or(item.icmpType, new(-1)), cmp.Or(item.icmpCode, new(-1))
	}
	if len(sent.cidrs) > 0 {
		item.cidrs = sent.cidrs
	} else if item.cidrs == nil {
		item.cidrs = []string{anywhere, "::/0"}
	}
	item.action = oneOf(cmp.Or(r.text("action"), item.action, "Allow"), "Allow", "Deny")
	item.direction = oneOf(cmp.Or(r.text("traffictype"), item.direction, "Ingress"), "Ingress", "Egress")
	item.position, item.reason = r.integerOr("number", item.position), cmp.Or(r.text("reason"), item.reason)

	switch {
	case item.action == "":
		return invalid("Invalid action. Allowed actions are Allow and Deny")
	case item.direction == "":
		return invalid("Invalid traffic type %s", r.text("traffictype"))
	case item.position < 1:
		return invalid("Invalid number. Number cannot be < 1")
	case slices.ContainsFunc(item.list.items, func(other *aclItem) bool { return other.id != item.id && other.position == item.position }):
		return invalid("ACL item with number %d already exists in ACL: %s", item.position, item.list.id)
	case oneOf(item.protocol, tcp, udp, icmp, allProtocols) == "" && !isProtocolNumber(item.protocol):
		return invalid("Invalid protocol [%s]. Expected one of: [tcp, udp, icmp, all]", item.protocol)
	}
	return cmp.Or(item.list.checkEditable(), item.check())
}

func createACLItem(r *request) (work, error) {
	list := arg[*acl](r, "aclid")
	if n := arg[*network](r, "networkid"); list == nil && n != nil {
		list = n.acl
	}
	if list == nil {
		return work{}, invalid("Cannot create Network ACL Item. ACL Id or network Id is required")
	}
	item := &aclItem{record: record{owner: list.owner}, list: list, position: 1, state: adding}
	for _, other := range list.items {
		item.position = max(item.position, other.position+1)
	}
	if err := r.applyACLItem(item); err != nil {
		return work{}, err
	}
	insert(r.cloud, &list.items, "aclitem", item)
	return work{created: item, abandon: func() { remove(r.cloud, &list.items, item) }, finish: func() (body, error) {
		item.state = active
		return wrap("networkacl", item.reply())
	}}, nil
}

func updateACLItem(r *request) (body, error) {
	item := arg[*aclItem](r, "id")
	next := *item
	if !r.flagOr("partialupgrade", true) {
		next = aclItem{record: item.record, list: item.list, position: item.position, state: item.state}
	}
	if err := r.applyACLItem(&next); err != nil {
		return nil, err
	}
	*item = next
	return wrap("networkacl", item.reply())
}

func deleteACLItem(r *request) (body, error) {
	item := arg[*aclItem](r, "id")
	if err := item.list.checkEditable(); err != nil {
		return nil, err
	}
	remove(r.cloud, &item.list.items, item)
	return success()
}

func listACLItems(r *request) (body, error) {
	scope, err := r.scopeUnless("aclid", "networkid")
	if err != nil {
		return nil, err
	}
	var rows []*aclItem
	for _, list := range r.acls {
		rows = append(rows, list.items...)
	}
	n := arg[*network](r, "networkid")
	return listing[*aclItem, aclItemReply]{
		key: "networkacl", rows: newestFirst(rows), reply: (*aclItem).reply, scope: scope,
		keep: func(item *aclItem) bool { return n == nil || n.acl == item.list },
		fields: fields[*aclItem]{
			"aclid":       func(item *aclItem) string { return item.list.id },
			"action":      func(item *aclItem) string { return item.action },
			"protocol":    func(item *aclItem) string { return item.protocol },
			"traffictype": func(item *aclItem) string { return item.direction },
		},
	}.answer(r)
}
