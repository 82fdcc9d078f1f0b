package network

import (
	"cmp"
	"net/netip"
	"reflect"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
	"terraform-provider-cloudstack/internal/acctest/simulator/offering"
)

type VPC struct {
	cloud.Record
	offering  *offering.VPC
	CIDR      netip.Prefix
	domain    string
	dns       resolvers
	publicMTU int
	hostNames map[string]bool
}

var VPCs = cloud.NewTable[*VPC](&cloud.Kind{
	Name: "vpc", Noun: "VPC", InstanceType: "Vpc", TagType: "Vpc", KeepsRow: true, MissedByJob: true, BlocksProject: true,
})

// DeletingVPC is raised before a VPC gives up its addresses and goes.
const DeletingVPC cloud.Event[*VPC] = "deleting a VPC"

func vpcPart() cloud.Part {
	return cloud.Part{
		Kinds: []*cloud.Kind{VPCs.Kind},
		Commands: []cloud.Command{
			{Name: "createVPC", Class: "vpc.CreateVPCCmd", Begin: createVPC,
				Params: cloud.OwnerParams + dnsParams + `name! displaytext!<4.19 cidr!<4.20 vpcofferingid:vpcoffering!
			zoneid:zone! networkdomain publicmtu:int@4.18.0 start:bool@4.3 cidrsize:int@4.20.0`},
			{Name: "updateVPC", Class: "vpc.UpdateVPCCmd", Subject: "id", Params: "id:vpc! name displaytext publicmtu:int@4.18.0", Run: updateVPC},
			{Name: "deleteVPC", Class: "vpc.DeleteVPCCmd", Subject: "id", Params: "id:vpc!", Run: deleteVPC},
			{Name: "restartVPC", Class: "vpc.RestartVPCCmd", Subject: "id", Params: "id:vpc! cleanup:bool", Run: func(r *cloud.Request) (cloud.Body, error) {
				v := cloud.Arg[*VPC](r, "id")
				ensureSourceNAT(r.Cloud, v.Owner, v.Zone, nil, v)
				return cloud.Success()
			}},
			{Name: "listVPCs", Params: cloud.TaggedParams + "id:vpc name displaytext cidr zoneid:zone vpcofferingid:vpcoffering", Run: listVPCs},
		},
		Replies: cloud.Replies{"listVPCs": reflect.TypeFor[vpcReply]()},
		Hooks: []cloud.Hook{offering.VPCOfferingUsers.AnsweredBy(func(c *cloud.Cloud, o *offering.VPC) []*cloud.Record {
			return cloud.Each(VPCs.Where(c, func(v *VPC) bool { return v.offering == o }), (*VPC).Row)
		})},
	}
}

func tiersOf(c *cloud.Cloud, v *VPC) []*Network {
	return Networks.Where(c, func(n *Network) bool { return n.VPC == v })
}

type vpcReply struct {
	cloud.IdentityReply
	cloud.OwnerFields
	cloud.ZoneFields
	resolvers
	DisplayText   string           `json:"displaytext"`
	State         string           `json:"state"`
	Created       string           `json:"created"`
	CIDR          string           `json:"cidr"`
	OfferingID    string           `json:"vpcofferingid"`
	OfferingName  string           `json:"vpcofferingname"`
	NetworkDomain string           `json:"networkdomain"`
	PublicMTU     int              `json:"publicmtu"`
	Redundant     bool             `json:"redundantvpcrouter"`
	Networks      []networkReply   `json:"network"`
	Tags          []cloud.TagReply `json:"tags"`
}

func describeVPC(c *cloud.Cloud, v *VPC) vpcReply {
	return vpcReply{
		v.Identity(), v.Owner.Fields(), v.Zone.Fields(), v.dns, v.DisplayText, "Enabled", cloud.Stamp(v.Created),
		v.CIDR.String(), v.offering.ID, v.offering.Name,
		v.domain, v.publicMTU, v.offering.Name == offering.RedundantVPCOffering, cloud.Each(tiersOf(c, v), (*Network).reply), v.TagReplies(),
	}
}

func createVPC(r *cloud.Request) (cloud.Work, error) {
	owner, err := r.Owner()
	if err := cmp.Or(err, checkNetworkDomain(r.Text("networkdomain"))); err != nil {
		return cloud.Work{}, err
	}
	o := cloud.Arg[*offering.VPC](r, "vpcofferingid")
	if !o.Enabled {
		return cloud.Work{}, cloud.Invalid("Unable to find vpc offering in Enabled state by specified id")
	}
	cidr, err := rangeOfVPC(r, o.Routed())
	if err != nil {
		return cloud.Work{}, err
	}
	v := &VPC{
		Record: r.Described(), offering: o, CIDR: cidr, hostNames: map[string]bool{},
		domain: cmp.Or(r.Text("networkdomain"), defaultNetworkDomain(owner)), dns: resolvers{}.requested(r),
		publicMTU: requestedMTU(r, "publicmtu", maxMTU, true),
	}
	v.Owner, v.Zone = owner, cloud.Arg[*cloud.Zone](r, "zoneid")
	if v.Zone.SecurityGroups {
		return cloud.Work{}, cloud.Invalid("Cannot create a VPC in a zone with security groups")
	}
	if err := v.dns.check(false); err != nil {
		return cloud.Work{}, err
	}
	VPCs.Insert(r, v)
	return cloud.Work{Created: v, Abandon: func() { VPCs.Remove(r, v) }, Finish: func() (cloud.Body, error) {
		if r.FlagOr("start", true) && !v.offering.Routed() {
			ensureSourceNAT(r.Cloud, owner, v.Zone, nil, v)
		}
		return cloud.Wrap("vpc", describeVPC(r.Cloud, v))
	}}, nil
}

func updateVPC(r *cloud.Request) (cloud.Body, error) {
	v := cloud.Arg[*VPC](r, "id")
	r.SetText("name", &v.Name)
	r.SetText("displaytext", &v.DisplayText)
	// VpcManagerImpl tests the setting backwards here.
	v.publicMTU = requestedMTU(r, "publicmtu", v.publicMTU, !r.SettingOn(SettingUsersSetMTU))
	return cloud.Wrap("vpc", describeVPC(r.Cloud, v))
}

func deleteVPC(r *cloud.Request) (cloud.Body, error) {
	v := cloud.Arg[*VPC](r, "id")
	v.Tags = nil // The server erases them before it looks for tiers.
	if tiers := tiersOf(r.Cloud, v); len(tiers) > 0 {
		return nil, cloud.Invalid("Can't delete VPC %s as its used by %d networks", v.ID, len(tiers))
	}
	DeletingVPC.Raise(r, v)
	for _, a := range Addresses.Where(r, func(a *Address) bool { return a.VPC == v }) {
		release(r.Cloud, a)
	}
	for _, list := range ACLs.Where(r, func(list *ACL) bool { return list.vpc == v }) {
		removeACL(r.Cloud, list)
	}
	VPCs.Remove(r, v)
	return cloud.Success()
}

func listVPCs(r *cloud.Request) (cloud.Body, error) {
	return cloud.Listing[*VPC, vpcReply]{
		Key: "vpc", Rows: VPCs.All(r), Reply: cloud.With(r.Cloud, describeVPC), Scope: cloud.ByOwner,
		Keep: func(v *VPC) bool { return cloud.ContainsFold(v.DisplayText, r.Text("displaytext")) },
		Fields: cloud.Fields[*VPC]{
			"cidr":          func(v *VPC) string { return v.CIDR.String() },
			"vpcofferingid": func(v *VPC) string { return v.offering.ID },
		},
	}.Answer(r)
}
