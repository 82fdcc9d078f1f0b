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
	upstream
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
				Params: cloud.OwnerParams + dnsParams + upstreamParams + sourceNATParam + `name! displaytext!<4.19 cidr!<4.20 vpcofferingid:vpcoffering!
			zoneid:zone! networkdomain publicmtu:int@4.18.0 start:bool@4.3 cidrsize:int@4.20.0`},
			{Name: "updateVPC", Class: "vpc.UpdateVPCCmd", Subject: "id", Run: updateVPC,
				Params: sourceNATParam + "id:vpc! name displaytext publicmtu:int@4.18.0"},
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
	upstreamFields
	DisplayText     string           `json:"displaytext"`
	State           string           `json:"state"`
	Created         string           `json:"created"`
	CIDR            string           `json:"cidr"`
	OfferingID      string           `json:"vpcofferingid"`
	OfferingName    string           `json:"vpcofferingname"`
	NetworkDomain   string           `json:"networkdomain"`
	PublicMTU       int              `json:"publicmtu"`
	Redundant       bool             `json:"redundantvpcrouter"`
	Networks        []networkReply   `json:"network"`
	Tags            []cloud.TagReply `json:"tags"`
	RestartRequired bool             `json:"restartrequired"`
}

func describeVPC(r *cloud.Request, v *VPC) vpcReply {
	tiers := tiersOf(r.Cloud, v)
	return vpcReply{
		IdentityReply: v.Identity(), OwnerFields: v.Owner.Fields(), ZoneFields: v.Zone.Fields(), resolvers: v.dns,
		upstreamFields: v.describe(r, v.routingMode(), tiers...), DisplayText: v.DisplayText, State: "Enabled", Created: cloud.Stamp(v.Created),
		CIDR: v.CIDR.String(), OfferingID: v.offering.ID, OfferingName: v.offering.Name, NetworkDomain: v.domain, PublicMTU: v.publicMTU,
		Redundant: v.offering.Name == offering.RedundantVPCOffering, Networks: cloud.Each(tiers, cloud.With(r, describeNetwork)), Tags: v.TagReplies(),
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
	v := &VPC{
		Record: r.Described(), offering: o, hostNames: map[string]bool{},
		domain: cmp.Or(r.Text("networkdomain"), defaultNetworkDomain(owner)), dns: resolvers{}.requested(r),
		publicMTU: requestedMTU(r, "publicmtu", maxMTU, true),
	}
	v.Owner, v.Zone = owner, cloud.Arg[*cloud.Zone](r, "zoneid")
	if v.CIDR, err = rangeOfVPC(r, v); err != nil {
		return cloud.Work{}, err
	}
	if v.Zone.SecurityGroups {
		return cloud.Work{}, cloud.Invalid("Cannot create a VPC in a zone with security groups")
	}
	if err := v.dns.check(false); err != nil {
		return cloud.Work{}, err
	}
	if err := v.connect(r, v.Row(), v.CIDR, v.routingMode(), o.SpecifyASNumber); err != nil {
		return cloud.Work{}, err
	}
	VPCs.Insert(r, v)
	if chooseSourceNAT(r, v.Row(), nil, v) != nil {
		removeVPC(r.Cloud, v)
		return cloud.Work{}, cloud.Uncaught("new source NAT address cannot be acquired")
	}
	return cloud.Work{Created: v, Abandon: func() { removeVPC(r.Cloud, v) }, Finish: func() (cloud.Body, error) {
		if r.FlagOr("start", true) {
			ensureSourceNAT(r.Cloud, owner, v.Zone, nil, v)
		}
		return cloud.Wrap("vpc", describeVPC(r, v))
	}}, nil
}

func updateVPC(r *cloud.Request) (cloud.Body, error) {
	v := cloud.Arg[*VPC](r, "id")
	r.SetText("name", &v.Name)
	r.SetText("displaytext", &v.DisplayText)
	if !switchSourceNAT(r, nil, v) && r.Has("sourcenatipaddress") && !r.HasAny("name", "displaytext", "publicmtu") {
		return nil, cloud.APIError(cloud.CodeInternal, "Failed to update VPC")
	}
	// VpcManagerImpl tests the setting backwards here.
	v.publicMTU = requestedMTU(r, "publicmtu", v.publicMTU, !r.SettingOn(SettingUsersSetMTU))
	return cloud.Wrap("vpc", describeVPC(r, v))
}

func deleteVPC(r *cloud.Request) (cloud.Body, error) {
	v := cloud.Arg[*VPC](r, "id")
	v.Tags = nil // The server erases them before it looks for tiers.
	if tiers := tiersOf(r.Cloud, v); len(tiers) > 0 {
		return nil, cloud.Invalid("Can't delete VPC %s as its used by %d networks", v.ID, len(tiers))
	}
	removeVPC(r.Cloud, v)
	return cloud.Success()
}

func removeVPC(c *cloud.Cloud, v *VPC) {
	DeletingVPC.Raise(c, v)
	for _, a := range Addresses.Where(c, func(a *Address) bool { return a.VPC == v }) {
		release(c, a)
	}
	for _, list := range ACLs.Where(c, func(list *ACL) bool { return list.vpc == v }) {
		removeACL(c, list)
	}
	VPCs.Remove(c, v)
}

func listVPCs(r *cloud.Request) (cloud.Body, error) {
	return cloud.Listing[*VPC, vpcReply]{
		Key: "vpc", Rows: VPCs.All(r), Reply: cloud.With(r, describeVPC), Scope: cloud.ByOwner,
		Keep: func(v *VPC) bool { return cloud.ContainsFold(v.DisplayText, r.Text("displaytext")) },
		Fields: cloud.Fields[*VPC]{
			"cidr":          func(v *VPC) string { return v.CIDR.String() },
			"vpcofferingid": func(v *VPC) string { return v.offering.ID },
		},
	}.Answer(r)
}
