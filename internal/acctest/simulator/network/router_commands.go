package network

import (
	"net/http"
	"net/url"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
)

// SettingRouterVersion is the oldest template that a router may have.
const SettingRouterVersion = "minreq.sysvmtemplate.version"

// appliance is the router of a network or of a VPC.
type appliance struct {
	cloud.Record
	network *Network
	vpc     *VPC
	version string
}

var appliances = cloud.NewTable[*appliance](&cloud.Kind{Name: "router", Noun: "router", InstanceType: "DomainRouter", KeepsRow: true})

// RouterPart has the commands on routers.
func RouterPart() cloud.Part {
	return cloud.Part{
		Kinds: []*cloud.Kind{appliances.Kind},
		Commands: []cloud.Command{
			{Name: "listRouters", AnyAdmin: true, Params: cloud.ScopeParams + "id:router name zoneid:zone networkid:network vpcid:vpc", Run: listAppliances},
			{Name: "rebootRouter", AnyAdmin: true, Class: "router.RebootRouterCmd", Subject: "id", Params: "id:router! forced:bool@4.16.0", Run: rebootAppliance},
			{Name: "upgradeRouterTemplate", Admin: true, Params: "id:router", Run: upgradeAppliance},
		},
		Replies:  cloud.Replies{"listRouters": reflect.TypeFor[applianceReply]()},
		Settings: map[string]string{SettingRouterVersion: "4.18.0"},
	}
}

// findAppliances gives each VPC and each network in use its router. Here that happens when routers are listed.
func findAppliances(c *cloud.Cloud) {
	appliances.Drop(c, func(a *appliance) bool { return a.network != nil && a.network.Removed || a.vpc != nil && a.vpc.Removed })
	ensure := func(of *cloud.Record, n *Network, v *VPC) {
		if !appliances.Any(c, func(a *appliance) bool { return a.network == n && a.vpc == v }) {
			appliances.Insert(c, &appliance{
				cloud.Record{Name: "r-" + strconv.Itoa(of.Number) + "-VM", Owner: of.Owner, Zone: of.Zone}, n, v, c.Setting(SettingRouterVersion),
			})
		}
	}
	for _, v := range VPCs.All(c) {
		ensure(v.Row(), nil, v)
	}
	for _, n := range Networks.Where(c, func(n *Network) bool { return n.implemented && n.VPC == nil && len(n.Offering.Services) > 0 }) {
		ensure(n.Row(), n, nil)
	}
}

func (a *appliance) outdated(c *cloud.Cloud) bool {
	numbers := func(version string) []int { return cloud.Each(strings.Split(version, "."), cloud.Atoi) }
	return slices.Compare(numbers(a.version), numbers(c.Setting(SettingRouterVersion))) < 0
}

type applianceReply struct {
	cloud.IdentityReply
	cloud.OwnerFields
	cloud.ZoneFields
	State           string `json:"state"`
	Created         string `json:"created"`
	NetworkID       string `json:"guestnetworkid,omitempty"`
	GuestAddress    string `json:"guestipaddress,omitempty"`
	VPCID           string `json:"vpcid,omitempty"`
	PublicAddress   string `json:"publicip,omitempty"`
	Version         string `json:"version"`
	RequiresUpgrade bool   `json:"requiresupgrade"`
	RedundantState  string `json:"redundantstate"`
}

func describeAppliance(r *cloud.Request, a *appliance) applianceReply {
	reply := applianceReply{
		IdentityReply: a.Identity(), OwnerFields: a.Owner.Fields(), ZoneFields: a.Zone.Fields(), State: "Running", Created: cloud.Stamp(a.Created),
		VPCID: cloud.IDOf(a.vpc), Version: a.version, RequiresUpgrade: a.outdated(r.Cloud), RedundantState: "UNKNOWN",
	}
	if a.network != nil && r.Caller.Admin {
		reply.NetworkID, reply.GuestAddress = a.network.ID, a.network.GatewayText
	}
	if address := SourceNATOf(r.Cloud, a.network, a.vpc); address != nil {
		reply.PublicAddress = address.Name
	}
	return reply
}

func listAppliances(r *cloud.Request) (cloud.Body, error) {
	findAppliances(r.Cloud)
	n := cloud.Arg[*Network](r, "networkid")
	return cloud.Listing[*appliance, applianceReply]{
		Key: "router", Rows: appliances.All(r), Reply: cloud.With(r, describeAppliance), Scope: cloud.ByOwner,
		Keep: func(a *appliance) bool {
			return n == nil || a.network == n || a.vpc != nil && a.vpc == n.VPC && n.implemented
		},
		Fields: cloud.Fields[*appliance]{"vpcid": func(a *appliance) string { return cloud.IDOf(a.vpc) }},
	}.Answer(r)
}

// rebootAppliance starts an outdated router from the present template.
func rebootAppliance(r *cloud.Request) (cloud.Body, error) {
	a := cloud.Arg[*appliance](r, "id")
	if a.outdated(r.Cloud) {
		a.version = r.Setting(SettingRouterVersion)
	}
	return cloud.Wrap("router", describeAppliance(r, a))
}

// upgradeAppliance only submits a reboot, and answers with its job.
func upgradeAppliance(r *cloud.Request) (cloud.Body, error) {
	a := cloud.Arg[*appliance](r, "id")
	if a == nil || !a.outdated(r.Cloud) && !r.Knows("4.22") {
		return cloud.Body(`{}`), nil
	}
	if !a.outdated(r.Cloud) {
		return nil, cloud.Uncaught("Router is already at the latest version. No upgrade required")
	}
	reboot, err := r.Bind(r.Caller, "rebootRouter", http.MethodPost, url.Values{"id": {a.ID}})
	if err != nil {
		return nil, err
	}
	job, err := reboot.Submit(cloud.JobFault{})
	return slices.Concat(cloud.Body(`{"count":1,"asyncjobs":[`), job, cloud.Body(`]}`)), err
}
