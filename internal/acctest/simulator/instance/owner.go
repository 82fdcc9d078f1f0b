package instance

import (
	"cmp"
	"errors"
	"slices"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
	"terraform-provider-cloudstack/internal/acctest/simulator/compute"
	"terraform-provider-cloudstack/internal/acctest/simulator/network"
)

func ownerPart() cloud.Part {
	return cloud.Part{Commands: []cloud.Command{{
		Name: "assignVirtualMachine", Since: "3.0.0", AnyAdmin: true, Run: assignVM,
		Params: cloud.OwnerParams + "virtualmachineid:vm! networkids:[]network securitygroupids:[]securitygroup",
	}}}
}

// assignVM hides the cause of a refusal, as the command does.
func assignVM(r *cloud.Request) (cloud.Body, error) {
	vm := cloud.Arg[*VM](r, "virtualmachineid")
	err := vm.assign(r)
	if refusal, refused := errors.AsType[*cloud.Error](err); refused {
		code := cloud.CodeInternal
		if refusal.Code == cloud.CodeInvalid && r.Knows("4.22") {
			code = cloud.CodeInvalid
		}
		return nil, cloud.APIError(code, "Failed to move Instance due to [%d].", vm.Number)
	}
	return Result(r, vm)
}

func (vm *VM) checkAssignable(r *cloud.Request, to *cloud.Account) error {
	switch {
	case vm.State == Running || to == vm.Owner || !r.Has("domainid"):
		return cloud.Invalid("The instance must be stopped, the owner another one, and the domain given")
	case slices.ContainsFunc(vm.nics, func(card *NIC) bool { return exposed(r.Cloud, card.network, card.IP) }) || len(vm.PublicAddresses) > 0:
		return cloud.Invalid("Rules lead to the instance")
	case !to.MayUse(&vm.template.Record):
		return to.ErrDenied(&vm.template.Record)
	}
	for o := range r.Objects() {
		if snapshot, isCopy := o.(Copy); isCopy && !o.Row().Removed {
			if v, _ := snapshot.CopiedVolume(); v.VM == vm {
				return cloud.Invalid("Volume %s has snapshots", v.Name)
			}
		}
	}
	return nil
}

// assign leaves the tags with the former owner, and the instance with that owner's keys and affinity groups.
func (vm *VM) assign(r *cloud.Request) error {
	to, err := r.Owner()
	if err == nil {
		err = vm.checkAssignable(r, to)
	}
	if err != nil {
		return err
	}
	cards, err := vm.nicsFor(r, to)
	if err != nil {
		return err
	}
	groups, err := compute.ChosenGroups(r, compute.SecurityGroups, "securitygroup", to)
	if err != nil {
		return err
	}
	for _, card := range vm.nics {
		unplugNIC(r.Cloud, card)
	}
	for _, row := range append(cloud.Each(vm.Volumes, (*Volume).Row), vm.Row()) {
		row.LeaveTags()
	}
	vm.firstOwner = cmp.Or(vm.firstOwner, vm.Owner)
	vm.Owner, vm.group, vm.securityGroups = to, nil, groups
	for _, v := range vm.Volumes {
		v.Owner = to
	}
	for _, card := range cards {
		card.vm = vm
		plugNIC(r.Cloud, card)
	}
	joinDefaultGroup(r.Cloud, vm)
	return nil
}

// nicsFor plans the NICs that the instance has under another owner. In a shared network it keeps its address.
func (vm *VM) nicsFor(r *cloud.Request, to *cloud.Account) (cards []*NIC, _ error) {
	next := &VM{Record: cloud.Record{Name: vm.Name, Owner: to, Zone: vm.Zone}}
	networks := cloud.Args[*network.Network](r, "networkids")
	switch old := vm.defaultNIC(); {
	case len(networks) > 0 && vm.Zone.Basic:
		return nil, cloud.Invalid("A basic zone takes no networks")
	case len(networks) > 0:
	case old != nil && old.network.Public:
		networks = append(networks, old.network)
	default:
		n, err := (&deployment{Request: r, vm: next}).defaultNetwork()
		if err != nil {
			return nil, err
		}
		networks = append(networks, n)
	}
	for _, n := range networks {
		if old := vm.NICIn(n); old != nil && n.Public {
			cards = append(cards, &NIC{Record: cloud.Record{Owner: to}, network: n, IP: old.IP, ip6: old.ip6})
			continue
		}
		card, err := next.planNIC(nicWish{network: n})
		if err != nil {
			return nil, err
		}
		cards = append(cards, card)
	}
	return cards, nil
}
