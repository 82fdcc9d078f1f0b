package infrastructure

import (
	"reflect"
	"slices"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
)

// trafficType has the kind of traffic as its name.
type trafficType struct {
	cloud.Record
	network *physicalNetwork
	labels  labelFields
}

var trafficTypes = cloud.NewTable[*trafficType](&cloud.Kind{Name: "traffictype", Noun: "traffic type"})

// GuestNetworks finds a zone's networks, all of which are on its oldest physical network.
const GuestNetworks cloud.Query[*cloud.Zone, *cloud.Record] = "networks of a zone"

func trafficTypePart() cloud.Part {
	const labels = " hypervnetworklabel kvmnetworklabel ovm3networklabel vmwarenetworklabel xennetworklabel "
	return cloud.Part{
		Kinds: []*cloud.Kind{trafficTypes.Kind},
		Commands: []cloud.Command{
			{Name: "listTrafficTypes", Since: "3.0.0", Admin: true, Params: cloud.PageParams + "physicalnetworkid:physicalnetwork!", Run: listTrafficTypes},
			{Name: "addTrafficType", Since: "3.0.0", Admin: true, Class: "usage.AddTrafficTypeCmd", Begin: addTrafficType,
				Params: labels + "physicalnetworkid:physicalnetwork! traffictype! isolationmethod vlan"},
			{Name: "updateTrafficType", Since: "3.0.0", Admin: true, Class: "usage.UpdateTrafficTypeCmd", Params: labels + "id:traffictype!",
				Run: func(r *cloud.Request) (cloud.Body, error) {
					return cloud.Wrap("traffictype", cloud.Arg[*trafficType](r, "id").edit(r).reply())
				}},
			{Name: "deleteTrafficType", Since: "3.0.0", Admin: true, Class: "usage.DeleteTrafficTypeCmd", Params: "id:traffictype!", Run: deleteTrafficType},
		},
		// The server describes its listing as one of providers.
		Replies: cloud.Replies{"addTrafficType": reflect.TypeFor[trafficTypeReply]()},
	}
}

type labelFields struct {
	HyperV string `json:"hypervnetworklabel,omitempty"`
	KVM    string `json:"kvmnetworklabel,omitempty"`
	OVM3   string `json:"ovm3networklabel,omitempty"`
	VMware string `json:"vmwarenetworklabel,omitempty"`
	Xen    string `json:"xennetworklabel,omitempty"`
}

type trafficTypeReply struct {
	labelFields
	ID        string `json:"id"`
	Type      string `json:"traffictype"`
	NetworkID string `json:"physicalnetworkid"`
}

func (t *trafficType) reply() trafficTypeReply {
	return trafficTypeReply{t.labels, t.ID, t.Name, t.network.ID}
}

func (t *trafficType) edit(r *cloud.Request) *trafficType {
	l := &t.labels
	for hypervisor, label := range map[string]*string{"hyperv": &l.HyperV, "kvm": &l.KVM, "ovm3": &l.OVM3, "vmware": &l.VMware, "xen": &l.Xen} {
		r.SetText(hypervisor+"networklabel", label)
	}
	return t
}

func trafficIn(r *cloud.Request, z *cloud.Zone, name string) *trafficType {
	return trafficTypes.First(r, func(t *trafficType) bool { return t.Zone == z && t.Name == name })
}

func listTrafficTypes(r *cloud.Request) (cloud.Body, error) {
	n := cloud.Arg[*physicalNetwork](r, "physicalnetworkid")
	if n.Removed {
		return nil, cloud.Invalid("Physical Network with specified id doesn't exist in the system")
	}
	return cloud.Page(r, "traffictype", trafficTypes.Where(r, func(t *trafficType) bool { return t.network == n }), (*trafficType).reply)
}

func addTrafficType(r *cloud.Request) (cloud.Work, error) {
	n, name := cloud.Arg[*physicalNetwork](r, "physicalnetworkid"), r.Text("traffictype")
	switch {
	case !slices.Contains([]string{"Public", "Guest", "Management", "Storage"}, name):
		return cloud.Work{}, cloud.Invalid("Unable to resolve trafficType '%s' to a supported value", name)
	case trafficTypes.Any(r, func(t *trafficType) bool { return t.network == n && t.Name == name }):
		return cloud.Work{}, cloud.Uncaught("This physical network already supports the traffic type: %s", name)
	case name != "Guest" && trafficIn(r, n.Zone, name) != nil:
		return cloud.Work{}, cloud.Uncaught("Fail to add the traffic type to physical network"+
			" because Zone already has a physical network with this traffic type: %s", name)
	}
	t := trafficTypes.Insert(r, &trafficType{Record: cloud.Record{Name: name, Zone: n.Zone}, network: n}).edit(r)
	return cloud.Work{Created: t, Finish: func() (cloud.Body, error) { return cloud.Wrap("traffictype", t.reply()) }}, nil
}

// deleteTrafficType keeps guest traffic for the networks of any zone.
func deleteTrafficType(r *cloud.Request) (cloud.Body, error) {
	t := cloud.Arg[*trafficType](r, "id")
	switch {
	case t.Name == "Guest" && Zones.Any(r, func(z *cloud.Zone) bool { return len(GuestNetworks.Ask(r, z)) > 0 }):
		return nil, cloud.Uncaught("The Traffic Type is not deletable because there are existing networks with this traffic type:Guest")
	case t.Name == "Storage" && hasSystemVM(r, t.Zone) && storageRanges.Any(r, func(s *storageRange) bool { return s.Zone == t.Zone }):
		return nil, cloud.Uncaught("The Traffic Type is not deletable because there are still some storage network IP addresses in use:Storage")
	}
	trafficTypes.Remove(r, t)
	return cloud.Success()
}
