package infrastructure

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/google/uuid"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
)

type storageRange struct {
	cloud.Record
	pod       *Pod
	addresses addressRange
	vlan      int
}

var storageRanges = cloud.NewTable[*storageRange](&cloud.Kind{Name: "storagerange", Noun: "storage IP range"})

func storageRangePart() cloud.Part {
	return cloud.Part{
		Kinds: []*cloud.Kind{storageRanges.Kind},
		Commands: []cloud.Command{
			{Name: "listStorageNetworkIpRange", Since: "3.0.0", Admin: true, Params: cloud.PageParams + "id:storagerange podid:pod",
				Run: func(r *cloud.Request) (cloud.Body, error) {
					return cloud.Listing[*storageRange, storageRangeReply]{
						Key: "storagenetworkiprange", Rows: storageRanges.All(r), Reply: (*storageRange).reply,
						Fields: cloud.Fields[*storageRange]{"podid": func(s *storageRange) string { return s.pod.ID }},
					}.Answer(r)
				}},
			{Name: "createStorageNetworkIpRange", Since: "3.0.0", Admin: true, Class: "network.CreateStorageNetworkIpRangeCmd", Run: createStorageRange,
				Params: "podid:pod! gateway! netmask! startip! endip vlan:int"},
			{Name: "updateStorageNetworkIpRange", Since: "3.0.0", Admin: true, Class: "network.UpdateStorageNetworkIpRangeCmd",
				Params: "id:storagerange! netmask startip endip vlan:int",
				Run: func(r *cloud.Request) (cloud.Body, error) {
					s := cloud.Arg[*storageRange](r, "id")
					if err := cmp.Or(s.checkUnused(r), s.edit(r, s.addresses.edited(r))); err != nil {
						return nil, err
					}
					return cloud.Wrap("storagenetworkiprange", s.reply())
				}},
			{Name: "deleteStorageNetworkIpRange", Since: "3.0.0", Admin: true, Class: "network.DeleteStorageNetworkIpRangeCmd", Params: "id:storagerange!",
				Run: func(r *cloud.Request) (cloud.Body, error) {
					s := cloud.Arg[*storageRange](r, "id")
					if err := s.checkUnused(r); err != nil {
						return nil, err
					}
					storageRanges.Remove(r, s)
					return cloud.Success()
				}},
		},
		Replies: cloud.Replies{"listStorageNetworkIpRange": reflect.TypeFor[storageRangeReply]()},
	}
}

type storageRangeReply struct {
	rangeFields
	PodID     string `json:"podid,omitempty"`
	NetworkID string `json:"networkid,omitempty"`
	VLAN      int    `json:"vlan,omitempty"`
}

func (s *storageRange) reply() storageRangeReply {
	return storageRangeReply{s.addresses.fields(&s.Record), s.pod.ID, uuid.NewSHA1(uuid.Nil, []byte(s.Zone.ID)).String(), s.vlan}
}

func (s *storageRange) checkUnused(r *cloud.Request) error {
	if hasSystemVM(r, s.Zone) {
		return cloud.Invalid("Cannot change or delete the range, some IPs are still in use")
	}
	return nil
}

// edit holds new bounds against every range of the pod, this one included.
func (s *storageRange) edit(r *cloud.Request, addresses addressRange) error {
	taken := storageRanges.Any(r, func(other *storageRange) bool { return other.pod == s.pod && other.addresses.overlaps(addresses) })
	if r.HasAny("startip", "endip") && (taken || slices.ContainsFunc(s.pod.ranges, func(held podRange) bool { return held.overlaps(addresses) })) {
		return cloud.APIError(cloud.CodeInternal, "The Storage network Start IP and endIP address range overlap with private IP")
	}
	if err := addresses.check(); err != nil {
		return err
	}
	s.addresses, s.vlan = addresses, r.IntegerOr("vlan", s.vlan)
	return nil
}

// createStorageRange is all done by its job, so only the result names the range.
func createStorageRange(r *cloud.Request) (cloud.Body, error) {
	s := &storageRange{pod: cloud.Arg[*Pod](r, "podid")}
	s.Zone = s.pod.Zone
	if err := s.edit(r, addressRange{end: r.Text("startip")}.edited(r)); err != nil {
		return nil, err
	}
	reply := storageRanges.Insert(r, s).reply()
	reply.ZoneID, reply.PodID, reply.NetworkID = "", "", ""
	return cloud.Wrap("storagenetworkiprange", reply)
}
