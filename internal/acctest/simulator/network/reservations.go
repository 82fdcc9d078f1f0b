package network

import (
	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
)

func reservationPart() cloud.Part {
	return cloud.Part{Commands: []cloud.Command{
		{Name: "reserveIpAddress", Since: "4.17", Params: cloud.OwnerParams + "id:address!", Run: reserveAddress},
		{Name: "releaseIpAddress", Since: "4.17", Params: "id:address!", Run: releaseReservation},
	}}
}

// reserveAddress succeeds for an address that the owner has reserved already.
func reserveAddress(r *cloud.Request) (cloud.Body, error) {
	a := cloud.Arg[*Address](r, "id")
	owner, err := r.Owner()
	switch {
	case err != nil:
		return nil, err
	case a.Owner == nil:
		a.Owner, a.Created, a.reserved = owner, r.Now(), true
	case !a.reserved:
		return nil, cloud.Invalid("Unable to reserve a IP in %s state.", a.state())
	case a.Owner != owner:
		return nil, cloud.Invalid("Unable to reserve a IP because it has already been reserved for another Account.")
	}
	return cloud.Wrap("ipaddress", a.reply())
}

func releaseReservation(r *cloud.Request) (cloud.Body, error) {
	switch a := cloud.Arg[*Address](r, "id"); {
	case a.state() == allocated:
		return nil, cloud.Invalid("Unable to release a public IP in Allocated state, please use disassociateIpAddress instead")
	case a.Owner != nil:
		release(r.Cloud, a)
	}
	return cloud.Success()
}
