package network

import (
	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
)

const sourceNATParam = " sourcenatipaddress@4.19 "

// chooseSourceNAT gives a new VPC or, without one, a new network the address that the request names, if any.
func chooseSourceNAT(r *cloud.Request, home *cloud.Record, n *Network, v *VPC) error {
	if !r.Has("sourcenatipaddress") {
		return nil
	}
	a, err := acquire(r.Cloud, home.Owner, home.Zone, r.Text("sourcenatipaddress"))
	if err == nil {
		a.Network, a.VPC, a.SourceNAT = n, v, true
	}
	return err
}

// switchSourceNAT ignores an address that the network or VPC does not have, and reports whether it changed anything.
func switchSourceNAT(r *cloud.Request, n *Network, v *VPC) bool {
	if !r.Has("sourcenatipaddress") {
		return false
	}
	next := Addresses.First(r, func(a *Address) bool {
		return a.Name == r.Text("sourcenatipaddress") && a.VPC == v && (v != nil || a.Network == n)
	})
	old := SourceNATOf(r.Cloud, n, v)
	if next == nil || old == nil || next == old {
		return false
	}
	old.SourceNAT, next.SourceNAT = false, true
	return true
}
