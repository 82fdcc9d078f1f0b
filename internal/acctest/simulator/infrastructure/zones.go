package infrastructure

import (
	"cmp"
	"net/netip"
	"reflect"
	"slices"
	"strings"

	"github.com/google/uuid"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
)

// States that many objects have.
const (
	enabled     = "Enabled"
	disabled    = "Disabled"
	maintenance = "Maintenance"
	up          = "Up"
)

func stateOf(on bool) string {
	if on {
		return enabled
	}
	return disabled
}

// wantsEnabled reads a parameter that is Enabled or Disabled.
func wantsEnabled(r *cloud.Request, param string, absent bool) bool {
	return strings.EqualFold(cmp.Or(r.Text(param), stateOf(absent)), enabled)
}

var Zones = cloud.NewTable[*cloud.Zone](&cloud.Kind{Name: "zone", Noun: "zone", KeepsRow: true})

func zonePart() cloud.Part {
	const editable = " allocationstate dns2 internaldns2 ip6dns1 ip6dns2 domain guestcidraddress localstorageenabled:bool "
	return cloud.Part{
		Kinds: []*cloud.Kind{Zones.Kind},
		Commands: []cloud.Command{
			{Name: "listZones",
				Params: cloud.PageParams + "id:zone ids:[]zone@4.19.0 name available:bool networktype domainid:domain showcapacities:bool tags:map@4.3", Run: listZones},
			{Name: "createZone", Admin: true, Run: createZone,
				Params: editable + accessParam + "name! networktype! dns1! internaldns1! domainid:domain securitygroupenabled:bool isedge:bool@4.18.0"},
			{Name: "updateZone", Admin: true, Params: editable + "id:zone! name dns1 internaldns1 dhcpprovider", Run: updateZone},
			{Name: "deleteZone", Admin: true, Params: "id:zone!", Run: deleteZone},
		},
		Replies: cloud.Replies{"listZones": reflect.TypeFor[zoneReply]()},
		Stock:   stockZones,
	}
}

func networkTypeOf(z *cloud.Zone) string {
	if z.Basic {
		return "Basic"
	}
	return "Advanced"
}

type zoneReply struct {
	cloud.IdentityReply
	cloud.ZoneSettings
	NetworkType     string            `json:"networktype"`
	SecurityGroups  bool              `json:"securitygroupsenabled"`
	AllocationState string            `json:"allocationstate"`
	DHCPProvider    string            `json:"dhcpprovider"`
	LocalStorage    bool              `json:"localstorageenabled"`
	GuestCIDR       string            `json:"guestcidraddress,omitempty"`
	DomainID        string            `json:"domainid,omitempty"`
	Type            string            `json:"type"`
	Tags            []cloud.TagReply  `json:"tags"`
	Details         map[string]string `json:"resourcedetails,omitempty"`
	accessFields
}

func describeZone(r *cloud.Request, z *cloud.Zone) zoneReply {
	reply := zoneReply{
		IdentityReply: z.Identity(), NetworkType: networkTypeOf(z), SecurityGroups: z.SecurityGroups, AllocationState: stateOf(z.Enabled),
		DHCPProvider: cmp.Or(z.DHCPProvider, "VirtualRouter"), LocalStorage: z.LocalStorage, DomainID: cloud.IDOf(z.Dedicated), Type: "Core",
		Tags: z.TagReplies(), Details: z.Details, accessFields: accessOf(z.AccessGroups),
	}
	if z.Edge {
		reply.Type = "Edge"
	}
	if r.Caller.Admin {
		reply.ZoneSettings, reply.GuestCIDR = z.ZoneSettings, cmp.Or(z.GuestCIDRText, cloud.PrefixText(z.GuestCIDR))
	}
	return reply
}

func listZones(r *cloud.Request) (cloud.Body, error) {
	return cloud.Listing[*cloud.Zone, zoneReply]{
		Key: "zone", Rows: Zones.All(r), Reply: cloud.With(r, describeZone), Fields: cloud.Fields[*cloud.Zone]{"networktype": networkTypeOf},
		Keep: func(z *cloud.Zone) bool { return z.Enabled || r.Caller.Admin },
	}.Answer(r)
}

func editZone(r *cloud.Request, z *cloud.Zone) error {
	if twin := Zones.Named(r, nil, r.Text("name")); twin != nil && twin != z {
		return cloud.Invalid("A zone with that name already exists. Please specify a unique zone name.")
	}
	if r.Has("guestcidraddress") {
		cidr, err := netip.ParsePrefix(r.Text("guestcidraddress"))
		if err != nil || !cidr.Addr().Is4() || z.Basic {
			return cloud.Invalid("Please enter a valid guest cidr; a Basic zone takes none")
		}
		z.GuestCIDR, z.GuestCIDRText = cidr.Masked(), r.Text("guestcidraddress")
	}
	for name, field := range map[string]*string{
		"name": &z.Name, "dns1": &z.DNS1, "dns2": &z.DNS2, "internaldns1": &z.InternalDNS1, "internaldns2": &z.InternalDNS2,
		"ip6dns1": &z.IP6DNS1, "ip6dns2": &z.IP6DNS2, "domain": &z.NetworkDomain, "dhcpprovider": &z.DHCPProvider,
	} {
		r.SetText(name, field)
	}
	r.SetFlag("localstorageenabled", &z.LocalStorage)
	z.Enabled = wantsEnabled(r, "allocationstate", z.Enabled)
	return nil
}

// createZone enables a zone without the checks of an update.
func createZone(r *cloud.Request) (cloud.Body, error) {
	networkType := cloud.OneOf(r.Text("networktype"), "Basic", "Advanced")
	if networkType == "" {
		return nil, cloud.Invalid("Invalid zone type; only Advanced and Basic values are supported")
	}
	z := &cloud.Zone{Basic: networkType == "Basic", Edge: r.Flag("isedge"), AccessGroups: r.List("storageaccessgroups")}
	if z.Basic && z.Edge {
		return nil, cloud.Invalid("An edge zone must be an advanced one")
	}
	z.SecurityGroups = z.Basic || r.Flag("securitygroupenabled")
	if err := editZone(r, z); err != nil {
		return nil, err
	}
	if addZone(r.Cloud, z); r.Has("domainid") {
		addDedication(r, z, cloud.Arg[*cloud.Domain](r, "domainid"), nil)
	}
	return cloud.Wrap("zone", describeZone(r, z))
}

// updateZone gives a zone that it enables storage traffic, on the management network, if it has none.
func updateZone(r *cloud.Request) (cloud.Body, error) {
	z := cloud.Arg[*cloud.Zone](r, "id")
	enabling, management := wantsEnabled(r, "allocationstate", false) && !z.Edge, trafficIn(r, z, "Management")
	if enabling && (management == nil || !z.SecurityGroups && trafficIn(r, z, "Public") == nil) {
		return nil, cloud.Invalid("Cannot enable this Zone since:" +
			" Unable to find the default physical network with Management and Public traffic in the specified zone id")
	}
	if err := editZone(r, z); err != nil {
		return nil, err
	}
	if enabling && trafficIn(r, z, "Storage") == nil {
		trafficTypes.Insert(r, &trafficType{Record: cloud.Record{Name: "Storage", Zone: z}, network: management.network, labels: management.labels})
	}
	return cloud.Wrap("zone", describeZone(r, z))
}

func deleteZone(r *cloud.Request) (cloud.Body, error) {
	z := cloud.Arg[*cloud.Zone](r, "id")
	blocking := []string{"host", "pod", "physicalnetwork", "imagestore", "systemvm", "vm", "volume"}
	for o := range r.Objects() {
		if row := o.Row(); row.Zone == z && !row.Removed && slices.Contains(blocking, row.Kind.Name) {
			return nil, cloud.Uncaught("The zone cannot be deleted because there is a %s in this zone.", row.Kind.Noun)
		}
	}
	Zones.Remove(r, z)
	return cloud.Success()
}

func addZone(c *cloud.Cloud, z *cloud.Zone) *cloud.Zone {
	z.PublicNetworkID, z.Details = uuid.NewString(), map[string]string{}
	return Zones.Insert(c, z)
}
