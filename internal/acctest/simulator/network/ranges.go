package network

import (
	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
	"terraform-provider-cloudstack/internal/acctest/simulator/infrastructure"
)

// RangePart ties addresses to the ranges that an administrator adds, and networks to physical ones.
func RangePart() cloud.Part {
	return cloud.Part{
		Hooks: []cloud.Hook{
			infrastructure.RangeChanged.Then(stockRange),
			infrastructure.RangeUsers.AnsweredBy(func(c *cloud.Cloud, v *infrastructure.VLANRange) []infrastructure.HeldAddress {
				held := Addresses.Where(c, func(a *Address) bool { return a.Owner != nil && v.Holds(&a.Record) })
				return cloud.Each(held, func(a *Address) infrastructure.HeldAddress {
					return infrastructure.HeldAddress{IP: a.Name, Translated: a.SourceNAT || a.Target.VM != nil, Release: func() { release(c, a) }}
				})
			}),
			infrastructure.GuestNetworks.AnsweredBy(func(c *cloud.Cloud, z *cloud.Zone) []*cloud.Record {
				return cloud.Each(Networks.Where(c, func(n *Network) bool { return n.Zone == z }), (*Network).Row)
			}),
		},
		Extensions: []cloud.Extension{
			{Command: "listPublicIpAddresses", Params: "vlanid:vlanrange fordisplay:bool^@4.4", Filters: map[string]cloud.Filter{
				"fordisplay": cloud.NoneHidden("fordisplay"),
				"vlanid": func(r *cloud.Request, a cloud.Object) bool {
					return cloud.Arg[*infrastructure.VLANRange](r, "vlanid").Holds(a.Row())
				},
			}},
			{Command: "listNetworks", Params: "physicalnetworkid:physicalnetwork displaynetwork:bool^@4.4", Filters: map[string]cloud.Filter{
				"displaynetwork": cloud.NoneHidden("displaynetwork"),
				"physicalnetworkid": func(r *cloud.Request, n cloud.Object) bool {
					return infrastructure.PhysicalNetworkID(r, n.Row().Zone) == r.Text("physicalnetworkid")
				},
			}},
		},
	}
}

// stockRange gives a dedicated range its addresses, and takes away those that it no longer has.
func stockRange(c *cloud.Cloud, change infrastructure.RangeChange) {
	for _, ip := range change.Added {
		Addresses.Insert(c, &Address{Record: cloud.Record{Name: ip, Zone: change.Zone}})
	}
	for _, ip := range change.Removed {
		Addresses.Drop(c, func(a *Address) bool { return a.Zone == change.Zone && a.Name == ip })
	}
}
