package instance

import (
	"slices"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
	"terraform-provider-cloudstack/internal/acctest/simulator/image"
)

func isoPart() cloud.Part {
	const params = "virtualmachineid:vm! forced:bool@4.15.1 "
	return cloud.Part{Commands: []cloud.Command{
		{Name: "attachIso", Class: "iso.AttachIsoCmd", Subject: "virtualmachineid", Params: params + "id:template!", Run: attachISO},
		{Name: "detachIso", Class: "iso.DetachIsoCmd", Subject: "virtualmachineid", Params: params, Run: detachISO},
	}}
}

// attachISO replaces the one that is in the drive.
func attachISO(r *cloud.Request) (cloud.Body, error) {
	vm, iso := cloud.Arg[*VM](r, "virtualmachineid"), cloud.Arg[*image.Template](r, "id")
	switch {
	case !iso.IsISO():
		return nil, cloud.Invalid("Unable to find an ISO with id %d", iso.Number)
	case !slices.Contains(iso.Zones, vm.Zone) || !iso.Ready():
		return nil, cloud.Invalid("ISO is not available in the zone of the VM: %d", vm.Zone.Number)
	case !vm.Owner.MayUse(&iso.Record):
		return nil, vm.Owner.ErrDenied(&iso.Record)
	}
	if err := vm.CheckSettled(); err != nil {
		return nil, err
	}
	vm.iso = iso
	return Result(r, vm)
}

func detachISO(r *cloud.Request) (cloud.Body, error) {
	vm := cloud.Arg[*VM](r, "virtualmachineid")
	if vm.iso == nil {
		return nil, cloud.Invalid("The specified VM has no ISO attached to it.")
	}
	if err := vm.CheckSettled(); err != nil {
		return nil, err
	}
	vm.iso = nil
	return Result(r, vm)
}
