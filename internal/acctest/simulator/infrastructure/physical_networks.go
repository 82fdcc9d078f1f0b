package infrastructure

import (
	"cmp"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
)

type physicalNetwork struct {
	cloud.Record
	domain                                      *cloud.Domain
	broadcastRange, isolation, speed, tag, vlan string
	enabled                                     bool
}

var physicalNetworks = cloud.NewTable[*physicalNetwork](&cloud.Kind{Name: "physicalnetwork", Noun: "physical network", KeepsRow: true})

func physicalNetworkPart() cloud.Part {
	const editable = " networkspeed tags:list vlan "
	return cloud.Part{
		Kinds: []*cloud.Kind{physicalNetworks.Kind},
		Commands: []cloud.Command{
			{Name: "listPhysicalNetworks", Since: "3.0.0", Admin: true, Params: placeParams + "id:physicalnetwork",
				Run: func(r *cloud.Request) (cloud.Body, error) {
					return cloud.Listing[*physicalNetwork, physicalNetworkReply]{Key: "physicalnetwork", Rows: physicalNetworks.All(r),
						Reply: (*physicalNetwork).reply}.Answer(r)
				}},
			{Name: "createPhysicalNetwork", Since: "3.0.0", Admin: true, Class: "network.CreatePhysicalNetworkCmd", Begin: createPhysicalNetwork,
				Params: editable + "name! zoneid:zone! broadcastdomainrange domainid:domain isolationmethods:list"},
			{Name: "updatePhysicalNetwork", Since: "3.0.0", Admin: true, Class: "network.UpdatePhysicalNetworkCmd",
				Params: editable + "id:physicalnetwork! state",
				Run: func(r *cloud.Request) (cloud.Body, error) {
					n := cloud.Arg[*physicalNetwork](r, "id")
					if err := n.edit(r); err != nil {
						return nil, err
					}
					return cloud.Wrap("physicalnetwork", n.reply())
				}},
			{Name: "deletePhysicalNetwork", Since: "3.0.0", Admin: true, Class: "network.DeletePhysicalNetworkCmd", Params: "id:physicalnetwork!",
				Run: deletePhysicalNetwork},
		},
		Replies: cloud.Replies{"listPhysicalNetworks": reflect.TypeFor[physicalNetworkReply]()},
	}
}

type physicalNetworkReply struct {
	cloud.IdentityReply
	cloud.ZoneFields
	DomainID       string `json:"domainid,omitempty"`
	BroadcastRange string `json:"broadcastdomainrange"`
	Isolation      string `json:"isolationmethods,omitempty"`
	Speed          string `json:"networkspeed,omitempty"`
	Tags           string `json:"tags,omitempty"`
	VLAN           string `json:"vlan,omitempty"`
	State          string `json:"state"`
}

func (n *physicalNetwork) reply() physicalNetworkReply {
	return physicalNetworkReply{n.Identity(), n.Zone.Fields(), cloud.IDOf(n.domain), n.broadcastRange, n.isolation, n.speed, n.tag, n.vlan, stateOf(n.enabled)}
}

// mergeVLANs sorts ranges such as 100-199, and joins those that touch.
func mergeVLANs(ranges []string) string {
	var numbers []int
	for _, text := range ranges {
		first, last, _ := strings.Cut(text, "-")
		for number := cloud.Atoi(first); number <= cloud.Atoi(cmp.Or(last, first)); number++ {
			numbers = append(numbers, number)
		}
	}
	numbers = slices.Compact(slices.Sorted(slices.Values(numbers)))
	var merged []string
	for start, i := 0, 0; i < len(numbers); i++ {
		if i+1 == len(numbers) || numbers[i+1] != numbers[i]+1 {
			merged, start = append(merged, strconv.Itoa(numbers[start])+"-"+strconv.Itoa(numbers[i])), i+1
		}
	}
	return strings.Join(merged, ",")
}

func (n *physicalNetwork) edit(r *cloud.Request) error {
	if len(r.List("tags")) > 1 || len(r.List("isolationmethods")) > 1 {
		return cloud.Invalid("Only one tag and one isolationMethod can be specified for a physical network at this time")
	}
	if r.Has("vlan") {
		n.vlan = mergeVLANs(r.List("vlan"))
	}
	r.SetText("networkspeed", &n.speed)
	r.SetText("tags", &n.tag)
	n.enabled = wantsEnabled(r, "state", n.enabled)
	return nil
}

func createPhysicalNetwork(r *cloud.Request) (cloud.Work, error) {
	n := &physicalNetwork{
		Record: cloud.Record{Name: r.Text("name"), Zone: cloud.Arg[*cloud.Zone](r, "zoneid")}, domain: cloud.Arg[*cloud.Domain](r, "domainid"),
		broadcastRange: cloud.OneOf(r.Text("broadcastdomainrange"), "ZONE", "POD"), isolation: r.Text("isolationmethods"),
	}
	if n.Zone.Enabled {
		return cloud.Work{}, cloud.Denied("Cannot create PhysicalNetwork since the Zone is currently enabled, zone Id: %d", n.Zone.Number)
	}
	if n.broadcastRange == "" {
		n.broadcastRange = map[bool]string{true: "POD", false: "ZONE"}[n.Zone.Basic]
	}
	if err := n.edit(r); err != nil {
		return cloud.Work{}, err
	}
	addBuiltInProviders(r.Cloud, physicalNetworks.Insert(r, n))
	return cloud.Work{Created: n, Finish: func() (cloud.Body, error) { return cloud.Wrap("physicalnetwork", n.reply()) }}, nil
}

func deletePhysicalNetwork(r *cloud.Request) (cloud.Body, error) {
	n := cloud.Arg[*physicalNetwork](r, "id")
	if len(GuestNetworks.Ask(r, n.Zone)) > 0 && PhysicalNetworkID(r, n.Zone) == n.ID {
		return nil, cloud.Uncaught("The Physical Network is not deletable because there are networks associated to this physical network")
	}
	if hasSystemVM(r, n.Zone) {
		return nil, cloud.Uncaught("The Physical Network is not deletable because there are public IP addresses allocated for this physical network")
	}
	providers.Drop(r, func(p *provider) bool { return p.network == n })
	trafficTypes.Drop(r, func(t *trafficType) bool { return t.network == n })
	vlanRanges.Drop(r, func(v *VLANRange) bool { return v.network == n })
	physicalNetworks.Remove(r, n)
	return cloud.Success()
}

// PhysicalNetworkID returns a zone's oldest. That of a stock zone is made when first asked for, so that the inventory's numbers stay.
func PhysicalNetworkID(r *cloud.Request, z *cloud.Zone) string {
	if found := physicalNetworks.First(r, func(n *physicalNetwork) bool { return n.Zone == z }); found != nil {
		return found.ID
	}
	return physicalNetworks.Insert(r, &physicalNetwork{Record: cloud.Record{Name: "Physical network of " + z.Name, Zone: z}, broadcastRange: "ZONE",
		enabled: true}).ID
}
