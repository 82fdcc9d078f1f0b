package infrastructure

import (
	"cmp"
	"reflect"
	"strings"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
)

type Pod struct {
	cloud.Record
	addresses addressRange
	enabled   bool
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
			{Name: "createPod", Admin: true, Params: editable + "name! zoneid:zone!", Run: createPod},
			{Name: "updatePod", Admin: true, Params: editable + "id:pod! name", Run: updatePod},
			{Name: "updatePodManagementNetworkIpRange", Since: "4.16.0.0", Admin: true, Class: "network.UpdatePodManagementNetworkIpRangeCmd",
				Run:    updatePodRange,
				Params: "podid:pod! currentstartip! currentendip! newstartip newendip"},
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
	Gateway         string          `json:"gateway"`
	Netmask         string          `json:"netmask"`
	StartIP         []string        `json:"startip"`
	EndIP           []string        `json:"endip"`
	VLAN            []string        `json:"vlanid"`
	Ranges          []podRangeReply `json:"ipranges"`
	AllocationState string          `json:"allocationstate"`
}

func (p *Pod) reply() podReply {
	a := p.addresses
	return podReply{
		p.Identity(), p.Zone.Fields(), a.gateway, a.netmask, []string{a.start}, []string{a.end}, []string{untagged},
		[]podRangeReply{{a.start, a.end, "0", untagged}}, stateOf(p.enabled),
	}
}

func checkPod(r *cloud.Request, p *Pod, addresses addressRange) error {
	for _, other := range Pods.Where(r, func(other *Pod) bool { return other != p && other.Zone == p.Zone }) {
		if strings.EqualFold(other.Name, r.Text("name")) {
			return cloud.Invalid("A pod with name: %s already exists in zone %d. Please specify a different pod name. ", other.Name, p.Zone.Number)
		}
		if other.addresses.subnet().Overlaps(addresses.subnet()) {
			return cloud.Invalid("Warning: The subnet of the pod you are adding conflicts with the subnet of pod %s. Please specify a different CIDR.",
				other.Name)
		}
	}
	return addresses.check()
}

func createPod(r *cloud.Request) (cloud.Body, error) {
	p := &Pod{cloud.Record{Name: r.Text("name"), Zone: cloud.Arg[*cloud.Zone](r, "zoneid")}, addressRange{}.edited(r), wantsEnabled(r, "allocationstate", true)}
	p.addresses.end = cmp.Or(p.addresses.end, p.addresses.last())
	if err := checkPod(r, p, p.addresses); err != nil {
		return nil, err
	}
	return cloud.Wrap("pod", Pods.Insert(r, p).reply())
}

// updatePod ignores startip and endip.
func updatePod(r *cloud.Request) (cloud.Body, error) {
	p := cloud.Arg[*Pod](r, "id")
	addresses := p.addresses.edited(r)
	addresses.start, addresses.end = p.addresses.start, p.addresses.end
	if err := checkPod(r, p, addresses); err != nil {
		return nil, err
	}
	p.Name, p.addresses, p.enabled = cmp.Or(r.Text("name"), p.Name), addresses, wantsEnabled(r, "allocationstate", p.enabled)
	return cloud.Wrap("pod", p.reply())
}

func updatePodRange(r *cloud.Request) (cloud.Body, error) {
	p := cloud.Arg[*Pod](r, "podid")
	a := p.addresses
	if a.start != r.Text("currentstartip") || a.end != r.Text("currentendip") {
		return nil, cloud.APIError(cloud.CodeInternal, "The IP range [%s-%s] could not be found in the pod", r.Text("currentstartip"), r.Text("currentendip"))
	}
	a.start, a.end = cmp.Or(r.Text("newstartip"), a.start), cmp.Or(r.Text("newendip"), a.end)
	if err := a.check(); err != nil {
		return nil, err
	}
	p.addresses = a
	return cloud.Success()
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
