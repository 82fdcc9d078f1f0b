package offering

import (
	"cmp"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
)

// VPC is a VPC offering.
type VPC struct {
	cloud.Record
	routing
	Enabled, builtIn bool
	services         []string
	providers        map[string]string
	distributed      bool
	firstName        string
}

var VPCOfferings = cloud.NewTable[*VPC](&cloud.Kind{Name: "vpcoffering", Noun: "VPC offering", KeepsRow: true})

// VPCOfferingUsers finds the VPCs that have an offering.
const VPCOfferingUsers cloud.Query[*VPC, *cloud.Record] = "users of a VPC offering"

func vpcOfferingPart() cloud.Part {
	return cloud.Part{
		Kinds: []*cloud.Kind{VPCOfferings.Kind},
		Commands: []cloud.Command{
			{Name: "listVPCOfferings", Params: networkListParams + "id:vpcoffering zoneid:zone@4.13", Run: listVPCOfferings},
			{Name: "createVPCOffering", Admin: true, Class: "vpc.CreateVPCOfferingCmd", Begin: createVPCOffering, Params: createScope + routingParams +
				`name! displaytext!<4.19
			enable:bool@4.16 supportedservices:list!<4.20 serviceproviderlist:map servicecapabilitylist:map@4.4
			serviceofferingid:offering nsxsupportlb:bool@4.20.0`},
			{Name: "updateVPCOffering", Admin: true, Class: "vpc.UpdateVPCOfferingCmd", Params: "id:vpcoffering! state domainid#4096 zoneid@4.13" +
				updateText, Run: updateVPCOffering},
			{Name: "deleteVPCOffering", Admin: true, Class: "vpc.DeleteVPCOfferingCmd", Params: "id:vpcoffering!", Run: deleteVPCOffering},
		},
		Replies: cloud.Replies{"listVPCOfferings": reflect.TypeFor[vpcOfferingReply]()},
		Hooks:   []cloud.Hook{goesWithItsDomain(VPCOfferings)},
	}
}

type vpcOfferingReply struct {
	cloud.IdentityReply
	scopeFields
	routing
	DisplayText string         `json:"displaytext"`
	Created     string         `json:"created"`
	State       string         `json:"state"`
	Default     bool           `json:"isdefault"`
	Distributed bool           `json:"distributedvpcrouter"`
	Service     []ServiceReply `json:"service"`
}

func (o *VPC) reply() vpcOfferingReply {
	return vpcOfferingReply{
		o.Identity(), scopeOf(&o.Record), o.routing, o.DisplayText, cloud.Stamp(o.Created), stateOf(o.Enabled), o.builtIn, o.distributed,
		serviceReplies(o.services, o.providers, vpcRouter),
	}
}

func listVPCOfferings(r *cloud.Request) (cloud.Body, error) {
	return cloud.Listing[*VPC, vpcOfferingReply]{
		Key: "vpcoffering", Rows: VPCOfferings.All(r), Reply: (*VPC).reply,
		Keep: func(o *VPC) bool {
			return cloud.ContainsFold(o.DisplayText, r.Text("displaytext")) && isOpenTo(r, &o.Record)
		},
		Fields: cloud.Fields[*VPC]{
			"state":     func(o *VPC) string { return stateOf(o.Enabled) },
			"isdefault": func(o *VPC) string { return strconv.FormatBool(o.builtIn) },
		},
	}.Answer(r)
}

// createVPCOffering adds the services that every VPC needs.
func createVPCOffering(r *cloud.Request) (_ cloud.Work, err error) {
	o := &VPC{Record: r.Described(), routing: routingOf(r), Enabled: r.Flag("enable"), firstName: r.Text("name")}
	if o.services, o.providers, err = namedServices(r); err != nil {
		return cloud.Work{}, err
	}
	switch {
	case o.ForNSX && o.NetworkMode == "":
		return cloud.Work{}, cloud.Invalid("Service Gateway is not enabled for the network offering, can't add a provider to it")
	case o.ForNSX:
		o.services, o.providers = nsxServices(o.routing, vpcRouter, serviceACL)
	case len(o.services) == 0:
		return cloud.Work{}, cloud.Invalid("Supported services needs to be provided")
	}
	if slices.Contains(o.services, ServiceFirewall) || slices.Contains(o.services, ServiceSecurityGroup) {
		return cloud.Work{}, cloud.Invalid("Services Firewall and SecurityGroup are not supported in VPC")
	}
	for _, needed := range []string{serviceACL, ServiceSourceNAT} {
		if !slices.Contains(o.services, needed) && (needed == serviceACL || !o.Routed()) {
			o.services = append(o.services, needed)
		}
	}
	for _, entry := range r.Entries("servicecapabilitylist") {
		if entry["service"] == "" || entry["capabilitytype"] == "" || entry["capabilityvalue"] == "" {
			return cloud.Work{}, cloud.Invalid("Invalid capability:%s capability value:%s", entry["capabilitytype"], entry["capabilityvalue"])
		}
		o.distributed = o.distributed || strings.EqualFold(entry["capabilitytype"], "DistributedRouter") && entry["capabilityvalue"] == "true"
	}
	if err := cmp.Or(setScope(r, &o.Record), checkUniqueName(r, VPCOfferings, func(o *VPC) string { return o.firstName })); err != nil {
		return cloud.Work{}, err
	}
	return cloud.Work{Created: VPCOfferings.Insert(r, o), Finish: func() (cloud.Body, error) { return cloud.Wrap("vpcoffering", o.reply()) }}, nil
}

func updateVPCOffering(r *cloud.Request) (cloud.Body, error) {
	o := cloud.Arg[*VPC](r, "id")
	if err := edit(r, &o.Record); err != nil {
		return nil, err
	}
	setState(r, &o.Enabled)
	return cloud.Wrap("vpcoffering", o.reply())
}

func deleteVPCOffering(r *cloud.Request) (cloud.Body, error) {
	o := cloud.Arg[*VPC](r, "id")
	if o.builtIn {
		return nil, cloud.Invalid("Default network offering can't be deleted")
	}
	if users := VPCOfferingUsers.Ask(r, o); len(users) > 0 {
		return nil, cloud.Invalid("Can't delete vpc offering %d as its used by %d vpcs. To make the network offering unavailable, disable it", o.Number,
			len(users))
	}
	VPCOfferings.Remove(r, o)
	return cloud.Success()
}
