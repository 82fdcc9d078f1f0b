package infrastructure

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
	"terraform-provider-cloudstack/internal/acctest/simulator/identity"
)

// guestVLANs are a range of a physical network's VLANs that is dedicated to their Owner.
type guestVLANs struct {
	cloud.Record
	network     *physicalNetwork
	first, last int
}

var dedicatedVLANs = cloud.NewTable[*guestVLANs](&cloud.Kind{Name: "guestvlans", Noun: "dedicated VLAN range"})

func guestVLANPart() cloud.Part {
	return cloud.Part{
		Kinds: []*cloud.Kind{dedicatedVLANs.Kind},
		Commands: []cloud.Command{
			{Name: "listDedicatedGuestVlanRanges", Admin: true, Run: listGuestVLANs,
				Params: cloud.PageParams + "id:guestvlans physicalnetworkid:physicalnetwork guestvlanrange"},
			{Name: "dedicateGuestVlanRange", Admin: true, Params: cloud.OwnerParams + "physicalnetworkid:physicalnetwork! vlanrange!", Run: dedicateGuestVLANs},
			{Name: "releaseDedicatedGuestVlanRange", Admin: true, Class: "network.ReleaseDedicatedGuestVlanRangeCmd", Params: "id:guestvlans!",
				Run: func(r *cloud.Request) (cloud.Body, error) {
					dedicatedVLANs.Remove(r, cloud.Arg[*guestVLANs](r, "id"))
					return cloud.Success()
				}},
		},
		Replies: cloud.Replies{"listDedicatedGuestVlanRanges": reflect.TypeFor[guestVLANReply]()},
	}
}

// guestVLANReply has the database's numbers in place of IDs.
type guestVLANReply struct {
	cloud.OwnerFields
	ID      string `json:"id"`
	Range   string `json:"guestvlanrange"`
	Network int    `json:"physicalnetworkid"`
	Zone    int    `json:"zoneid"`
}

func (v *guestVLANs) text() string { return fmt.Sprintf("%d-%d", v.first, v.last) }

func (v *guestVLANs) reply() guestVLANReply {
	return guestVLANReply{identity.FieldsWithAccount(v.Owner), v.ID, v.text(), v.network.Number, v.network.Zone.Number}
}

func listGuestVLANs(r *cloud.Request) (cloud.Body, error) {
	return cloud.Listing[*guestVLANs, guestVLANReply]{
		Key: "dedicatedguestvlanrange", Rows: dedicatedVLANs.All(r), Reply: (*guestVLANs).reply,
		Fields: cloud.Fields[*guestVLANs]{"physicalnetworkid": func(v *guestVLANs) string { return v.network.ID }, "guestvlanrange": (*guestVLANs).text},
	}.Answer(r)
}

func bounds(vlans string) (first, last int) {
	from, to, _ := strings.Cut(vlans, "-")
	return cloud.Atoi(from), cloud.Atoi(to)
}

// dedicateGuestVLANs widens a neighbouring range of the same owner, and answers with that.
func dedicateGuestVLANs(r *cloud.Request) (_ cloud.Body, err error) {
	v := &guestVLANs{network: cloud.Arg[*physicalNetwork](r, "physicalnetworkid")}
	v.first, v.last = bounds(r.Text("vlanrange"))
	if v.Owner, err = r.Owner(); err != nil {
		return nil, err
	}
	offers := func(vlans string) bool {
		first, last := bounds(vlans)
		return first <= v.first && v.first <= v.last && v.last <= last
	}
	switch {
	case !r.HasAny("account", "projectid"):
		return nil, cloud.Invalid("Unable to find account by name null")
	case !slices.ContainsFunc(cloud.SplitList(v.network.vlan), offers):
		return nil, cloud.Invalid("Unable to find guest vlan by range %s", r.Text("vlanrange"))
	case dedicatedVLANs.Any(r, func(other *guestVLANs) bool {
		return other.network == v.network && other.first <= v.last && v.first <= other.last
	}):
		return nil, cloud.Invalid("The VLAN range %s is already dedicated", v.text())
	}
	neighbours := dedicatedVLANs.Where(r, func(other *guestVLANs) bool {
		return other.network == v.network && other.Owner == v.Owner && (other.last+1 == v.first || v.last+1 == other.first)
	})
	if len(neighbours) == 0 {
		return cloud.Wrap("dedicatedguestvlanrange", dedicatedVLANs.Insert(r, v).reply())
	}
	kept := neighbours[0]
	for _, merged := range append(neighbours, v) {
		kept.first, kept.last = min(kept.first, merged.first), max(kept.last, merged.last)
	}
	dedicatedVLANs.Drop(r, func(other *guestVLANs) bool { return slices.Contains(neighbours[1:], other) })
	return cloud.Wrap("dedicatedguestvlanrange", kept.reply())
}
