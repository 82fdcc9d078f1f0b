package simulator

import (
	"cmp"
	"net/netip"
)

type vpc struct {
	record
	offering           *record
	cidr               netip.Prefix
	domain, dns1, dns2 string
	hostNames          map[string]bool
}

func vpcCommands() []command {
	return []command{
		{name: "createVPC", class: "vpc.CreateVPCCmd", begin: createVPC, params: ownerParams + `name! displaytext cidr vpcofferingid:vpcoffering!
			zoneid:zone! networkdomain dns1@4.18.0 dns2@4.18.0 start:bool@4.3`},
		{name: "updateVPC", class: "vpc.UpdateVPCCmd", subject: "id", params: "id:vpc! name displaytext", run: updateVPC},
		{name: "deleteVPC", class: "vpc.DeleteVPCCmd", subject: "id", params: "id:vpc!", run: deleteVPC},
		{name: "restartVPC", class: "vpc.RestartVPCCmd", subject: "id", params: "id:vpc! cleanup:bool", run: func(r *request) (body, error) {
			v := arg[*vpc](r, "id")
			r.ensureSourceNAT(v.owner, v.zone, nil, v)
			return success()
		}},
		{name: "listVPCs", params: taggedParams + "id:vpc name displaytext cidr zoneid:zone vpcofferingid:vpcoffering", run: listVPCs},
	}
}

func (c *cloud) tiers(v *vpc) []*network {
	return where(c.networks, func(n *network) bool { return n.vpc == v })
}

type vpcReply struct {
	identityReply
	ownerFields
	zoneFields
	DisplayText   string         `json:"displaytext"`
	State         string         `json:"state"`
	Created       string         `json:"created"`
	CIDR          string         `json:"cidr"`
	OfferingID    string         `json:"vpcofferingid"`
	OfferingName  string         `json:"vpcofferingname"`
	NetworkDomain string         `json:"networkdomain"`
	DNS1          string         `json:"dns1,omitempty"`
	DNS2          string         `json:"dns2,omitempty"`
	Redundant     bool           `json:"redundantvpcrouter"`
	Networks      []networkReply `json:"network"`
	Tags          []tagReply     `json:"tags"`
}

func (c *cloud) vpcReply(v *vpc) vpcReply {
	return vpcReply{
		v.identity(), v.owner.fields(), v.zone.fields(), v.displayText, "Enabled", stamp(v.created), v.cidr.String(), v.offering.id, v.offering.name,
		v.domain, v.dns1, v.dns2, v.offering.name == RedundantVPCOffering, each(c.tiers(v), (*network).reply), v.tagReplies(),
	}
}

func createVPC(r *request) (work, error) {
	owner, err := r.owner()
	if err := cmp.Or(err, checkNetworkDomain(r.text("networkdomain"))); err != nil {
		return work{}, err
	}
	cidr, err := netip.ParsePrefix(r.text("cidr"))
	if err != nil || !cidr.Addr().Is4() {
		return work{}, invalid("Invalid CIDR specified %s", r.text("cidr"))
	}
	v := &vpc{
		record: r.described(), offering: arg[*record](r, "vpcofferingid"), cidr: cidr, hostNames: map[string]bool{},
		domain: cmp.Or(r.text("networkdomain"), defaultNetworkDomain(owner)), dns1: r.text("dns1"), dns2: r.text("dns2"),
	}
	v.owner, v.zone = owner, arg[*zone](r, "zoneid")
	if v.zone.securityGroups {
		return work{}, invalid("Cannot create a VPC in a zone with security groups")
	}
	insert(r.cloud, &r.vpcs, "vpc", v)
	return work{created: v, abandon: func() { remove(r.cloud, &r.vpcs, v) }, finish: func() (body, error) {
		if r.flagOr("start", true) {
			r.ensureSourceNAT(owner, v.zone, nil, v)
		}
		return wrap("vpc", r.vpcReply(v))
	}}, nil
}

func updateVPC(r *request) (body, error) {
	v := arg[*vpc](r, "id")
	r.setText("name", &v.name)
	r.setText("displaytext", &v.displayText)
	return wrap("vpc", r.vpcReply(v))
}

func deleteVPC(r *request) (body, error) {
	v := arg[*vpc](r, "id")
	v.tags = nil // The server erases them before it looks for tiers.
	if tiers := r.tiers(v); len(tiers) > 0 {
		return nil, invalid("Can't delete VPC %s as its used by %d networks", v.id, len(tiers))
	}
	for _, a := range where(r.addresses, func(a *address) bool { return a.vpc == v }) {
		r.release(a)
	}
	for _, list := range where(r.acls, func(list *acl) bool { return list.vpc == v }) {
		r.deleteACL(list)
	}
	remove(r.cloud, &r.vpcs, v)
	return success()
}

func listVPCs(r *request) (body, error) {
	return listing[*vpc, vpcReply]{
		key: "vpc", rows: r.vpcs, reply: r.vpcReply, scope: byOwner,
		keep: func(v *vpc) bool { return containsFold(v.displayText, r.text("displaytext")) },
		fields: fields[*vpc]{
			"cidr":          func(v *vpc) string { return v.cidr.String() },
			"vpcofferingid": func(v *vpc) string { return v.offering.id },
		},
	}.answer(r)
}
