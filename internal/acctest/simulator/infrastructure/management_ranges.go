package infrastructure

import (
	"cmp"
	"slices"
	"strings"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
)

// podRange is some of a pod's management addresses.
type podRange struct {
	start, end, vlan string
	forSystemVMs     bool
}

func (p podRange) in(subnet addressRange) addressRange {
	return addressRange{subnet.gateway, subnet.netmask, p.start, p.end}
}

func (p podRange) overlaps(other addressRange) bool { return p.in(other).overlaps(other) }

func (p podRange) reply() podRangeReply {
	if p.forSystemVMs {
		return podRangeReply{p.start, p.end, "1", p.vlan}
	}
	return podRangeReply{p.start, p.end, "0", p.vlan}
}

func managementRangePart() cloud.Part {
	return cloud.Part{Commands: []cloud.Command{
		{Name: "createManagementNetworkIpRange", Since: "4.11.0.0", Admin: true, Class: "network.CreateManagementNetworkIpRangeCmd", Run: createPodRange,
			Params: "podid:pod! gateway! netmask! startip! endip forsystemvms:bool vlan"},
		{Name: "updatePodManagementNetworkIpRange", Since: "4.16.0.0", Admin: true, Class: "network.UpdatePodManagementNetworkIpRangeCmd", Run: updatePodRange,
			Params: "podid:pod! currentstartip! currentendip! newstartip newendip"},
		{Name: "deleteManagementNetworkIpRange", Since: "4.11.0.0", Admin: true, Class: "network.DeleteManagementNetworkIpRangeCmd", Run: deletePodRange,
			Params: "podid:pod! startip! endip! vlan!"},
	}}
}

func vlanOf(r *cloud.Request) string {
	return "vlan://" + strings.TrimPrefix(cmp.Or(r.Text("vlan"), untagged), "vlan://")
}

// checkRange holds a range against the pod's subnet, and against its ranges but one.
func (p *Pod) checkRange(wanted, except podRange) error {
	addresses := wanted.in(p.subnet)
	if slices.ContainsFunc(p.ranges, func(held podRange) bool { return held != except && held.overlaps(addresses) }) {
		return cloud.Invalid("The new range overlaps with existing range.")
	}
	return addresses.check()
}

// createPodRange answers with the pod.
func createPodRange(r *cloud.Request) (cloud.Body, error) {
	p := cloud.Arg[*Pod](r, "podid")
	if r.Text("gateway") != p.subnet.gateway || r.Text("netmask") != p.subnet.netmask {
		return nil, cloud.Invalid("The gateway and the netmask must be those of the pod")
	}
	added := podRange{r.Text("startip"), cmp.Or(r.Text("endip"), r.Text("startip")), vlanOf(r), r.Flag("forsystemvms")}
	if err := p.checkRange(added, podRange{}); err != nil {
		return nil, err
	}
	p.ranges = append(p.ranges, added)
	return cloud.Wrap("pod", p.reply())
}

// updatePodRange replaces the bounds as text, in all the pod's ranges.
func updatePodRange(r *cloud.Request) (cloud.Body, error) {
	p := cloud.Arg[*Pod](r, "podid")
	from := cloud.First(p.ranges, func(held podRange) bool {
		return held.start == r.Text("currentstartip") && held.end == r.Text("currentendip")
	})
	if from.start == "" {
		return nil, cloud.APIError(cloud.CodeInternal, "The IP range [%s-%s] could not be found in the pod", r.Text("currentstartip"), r.Text("currentendip"))
	}
	to := podRange{start: cmp.Or(r.Text("newstartip"), from.start), end: cmp.Or(r.Text("newendip"), from.end)}
	if err := p.checkRange(to, from); err != nil {
		return nil, err
	}
	for i := range p.ranges {
		for _, bound := range []*string{&p.ranges[i].start, &p.ranges[i].end} {
			moved := strings.TrimSuffix(strings.ReplaceAll(*bound+"-", from.start+"-", to.start+"-"), "-")
			*bound = strings.ReplaceAll(moved, from.end, to.end)
		}
	}
	return cloud.Success()
}

// deletePodRange reverses the order of the ranges that stay. Here system VMs use those that are reserved for them.
func deletePodRange(r *cloud.Request) (cloud.Body, error) {
	p := cloud.Arg[*Pod](r, "podid")
	held := cloud.First(p.ranges, func(held podRange) bool {
		return held.start == r.Text("startip") && held.end == r.Text("endip") && held.vlan == vlanOf(r)
	})
	switch {
	case held.start == "":
		return nil, cloud.APIError(cloud.CodeInternal, "The pod has no IP range %s-%s", r.Text("startip"), r.Text("endip"))
	case held.forSystemVMs && hasSystemVM(r, p.Zone):
		return nil, cloud.APIError(cloud.CodeInternal, "Some IPs of the range has been allocated, so it cannot be deleted.")
	}
	p.ranges = cloud.NewestFirst(cloud.Without(p.ranges, held))
	return cloud.Success()
}
