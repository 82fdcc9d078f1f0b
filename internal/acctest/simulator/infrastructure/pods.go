package infrastructure

import (
	"cmp"
	"errors"
	"reflect"
	"strings"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
)

type Pod struct {
	cloud.Record
	// subnet has no bounds, and is empty in an edge zone.
	subnet       addressRange
	ranges       []podRange
	enabled      bool
	accessGroups []string
}

var Pods = cloud.NewTable[*Pod](&cloud.Kind{Name: "pod", Noun: "pod", KeepsRow: true})

const placeParams = cloud.PageParams + "name zoneid:zone "

func podPart() cloud.Part {
	const editable = " allocationstate gateway netmask startip endip "
	return cloud.Part{
		Kinds: []*cloud.Kind{Pods.Kind},
		Commands: []cloud.Command{
			{Name: "listPods", Admin: true, Params: placeParams + "id:pod", Run: func(r *cloud.Request) (cloud.Body, error) {
				return cloud.Listing[*Pod, podReply]{Key: "pod", Rows: Pods.All(r), Reply: (*Pod).reply}.Answer(r)
			}},
			{Name: "createPod", Admin: true, Params: editable + accessParam + "name! zoneid:zone!", Run: createPod},
			{Name: "updatePod", Admin: true, Params: editable + "id:pod! name", Run: updatePod},
			{Name: "deletePod", Admin: true, Params: "id:pod!", Run: deletePod},
		},
		Replies: cloud.Replies{"listPods": reflect.TypeFor[podReply]()},
	}
}

type podRangeReply struct {
	StartIP      string `json:"startip"`
	EndIP        string `json:"endip"`
	ForSystemVMs string `json:"forsystemvms"`
	VLAN         string `json:"vlanid"`
}

type podReply struct {
	cloud.IdentityReply
	cloud.ZoneFields
	Gateway         string          `json:"gateway,omitempty"`
	Netmask         string          `json:"netmask"`
	StartIP         []string        `json:"startip"`
	EndIP           []string        `json:"endip"`
	VLAN            []string        `json:"vlanid"`
	Ranges          []podRangeReply `json:"ipranges"`
	AllocationState string          `json:"allocationstate"`
	accessFields
}

func (p *Pod) reply() podReply {
	reply := podReply{
		IdentityReply: p.Identity(), ZoneFields: p.Zone.Fields(), Gateway: p.subnet.gateway, Netmask: cmp.Or(p.subnet.netmask, "0.0.0.0"),
		AllocationState: stateOf(p.enabled), accessFields: accessOf(p.accessGroups), Ranges: cloud.Each(p.ranges, podRange.reply),
	}
	reply.StartIP = cloud.Each(reply.Ranges, func(r podRangeReply) string { return r.StartIP })
	reply.EndIP = cloud.Each(reply.Ranges, func(r podRangeReply) string { return r.EndIP })
	reply.VLAN = cloud.Each(reply.Ranges, func(r podRangeReply) string { return r.VLAN })
	return reply
}

func checkPod(r *cloud.Request, p *Pod, subnet addressRange) error {
	for _, other := range Pods.Where(r, func(other *Pod) bool { return other != p && other.Zone == p.Zone }) {
		if strings.EqualFold(other.Name, r.Text("name")) {
			return cloud.Invalid("A pod with name: %s already exists in zone %d. Please specify a different pod name. ", other.Name, p.Zone.Number)
		}
		if other.subnet.subnet().Overlaps(subnet.subnet()) {
			return cloud.Invalid("Warning: The subnet of the pod you are adding conflicts with the subnet of pod %s. Please specify a different CIDR.",
				other.Name)
		}
	}
	return errors.Join(cloud.Each(p.ranges, func(held podRange) error { return held.in(subnet).check() })...)
}

func createPod(r *cloud.Request) (cloud.Body, error) {
	p := &Pod{
		Record: cloud.Record{Name: r.Text("name"), Zone: cloud.Arg[*cloud.Zone](r, "zoneid")}, enabled: wantsEnabled(r, "allocationstate", true),
		subnet: addressRange{gateway: r.Text("gateway"), netmask: r.Text("netmask")}, accessGroups: r.List("storageaccessgroups"),
	}
	if !p.Zone.Edge {
		p.ranges = []podRange{{start: r.Text("startip"), end: cmp.Or(r.Text("endip"), p.subnet.last()), vlan: untagged}}
	} else if r.HasAny("gateway", "netmask", "startip", "endip") {
		return nil, cloud.Invalid("A pod in an edge zone takes no IP range")
	}
	if err := checkPod(r, p, p.subnet); err != nil {
		return nil, err
	}
	return cloud.Wrap("pod", Pods.Insert(r, p).reply())
}

// updatePod ignores startip and endip.
func updatePod(r *cloud.Request) (cloud.Body, error) {
	p := cloud.Arg[*Pod](r, "id")
	if p.Zone.Edge {
		return nil, cloud.Uncaught("A null pointer, from reading the ranges of a pod that has none")
	}
	subnet := addressRange{gateway: cmp.Or(r.Text("gateway"), p.subnet.gateway), netmask: cmp.Or(r.Text("netmask"), p.subnet.netmask)}
	if err := checkPod(r, p, subnet); err != nil {
		return nil, err
	}
	p.Name, p.subnet, p.enabled = cmp.Or(r.Text("name"), p.Name), subnet, wantsEnabled(r, "allocationstate", p.enabled)
	return cloud.Wrap("pod", p.reply())
}

func deletePod(r *cloud.Request) (cloud.Body, error) {
	p := cloud.Arg[*Pod](r, "id")
	if Clusters.Any(r, func(c *Cluster) bool { return c.Pod == p }) {
		return nil, cloud.Uncaught("The pod cannot be deleted because there are clusters in this pod.")
	}
	if hasSystemVM(r, p.Zone) {
		return nil, cloud.Uncaught("The pod cannot be deleted because there are private IP addresses allocated in this pod.")
	}
	storageRanges.Drop(r, func(s *storageRange) bool { return s.pod == p })
	Pods.Remove(r, p)
	return cloud.Success()
}
