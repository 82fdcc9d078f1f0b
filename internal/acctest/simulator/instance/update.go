package instance

import (
	"cmp"
	"errors"
	"strings"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
	"terraform-provider-cloudstack/internal/acctest/simulator/compute"
	"terraform-provider-cloudstack/internal/acctest/simulator/image"
)

func updatePart() cloud.Part {
	return cloud.Part{Commands: []cloud.Command{{
		Name: "updateVirtualMachine", Run: updateVM,
		Params: leaseParams + `id:vm! name@4.4 displayname group ostypeid:ostype haenable:bool isdynamicallyscalable:bool displayvm:bool^
			deleteprotection:bool@4.20.0 details:map cleanupdetails:bool securitygroupids:[]securitygroup securitygroupnames:list
			userdata@4.16.0#1048576 userdataid:userdata@4.18 userdatadetails:map@4.18`,
	}}}
}

func updateVM(r *cloud.Request) (cloud.Body, error) {
	vm := cloud.Arg[*VM](r, "id")
	// The changes go to a copy, so that a refusal leaves the instance as it was.
	next := *vm
	for _, change := range []func(*cloud.Request, *VM) error{checkUpdatable, rename, changeFlags, changeDetails, changeUserData, changeSecurityGroups,
		changeLease} {
		err := change(r, &next)
		if refusal, refused := errors.AsType[*cloud.Error](err); refused {
			// The command turns every refusal into a failure, whose text only root administrators get.
			err = cloud.Uncaught("Failed to update Instance, due to: %s", refusal.Text)
		}
		if err != nil {
			return nil, err
		}
	}
	vm.claimName(false)
	*vm = next
	vm.claimName(true)
	vm.joinGroup(r)
	return Result(r, vm)
}

func checkUpdatable(_ *cloud.Request, vm *VM) error {
	if vm.State == Failed {
		return cloud.Invalid("Vm with id %d is not in the right state", vm.Number)
	}
	return nil
}

func rename(r *cloud.Request, vm *VM) error {
	r.SetText("displayname", &vm.DisplayText)
	if !r.Has("name") {
		return nil
	}
	name := r.Text("name")
	if follows := r.Knows("4.22.1") || r.Knows("4.20.3") && !r.Knows("4.21"); follows && r.Text("displayname") == "" {
		vm.DisplayText = name
	}
	for _, card := range vm.nics {
		if !strings.EqualFold(name, vm.Name) && card.network.HostNames[strings.ToLower(name)] {
			return errNameTaken(name, card.network)
		}
	}
	vm.Name = name
	return checkHostName(name)
}

func changeFlags(r *cloud.Request, vm *VM) error {
	switch scalable := r.Flag("isdynamicallyscalable"); {
	case r.Flag("haenable") && !vm.Offering.HA:
		return cloud.Invalid("Can't enable ha for the vm as it's created from the Service offering having HA disabled")
	case scalable && !vm.template.Scalable:
		return cloud.Invalid("Dynamic Scaling cannot be enabled for the VM since its template does not have dynamic scaling enabled")
	case scalable && (vm.Offering.Static || !r.SettingOn(cloud.SettingDynamicScaling)):
		return cloud.Invalid("Dynamic Scaling cannot be enabled for the VM since its service offering or the global setting does not have dynamic scaling enabled")
	}
	r.SetFlag("haenable", &vm.ha)
	r.SetFlag("isdynamicallyscalable", &vm.scalable)
	r.SetFlag("deleteprotection", &vm.protected)
	vm.hidden = !r.FlagOr("displayvm", !vm.hidden)
	vm.osType = cmp.Or(cloud.Arg[*cloud.Record](r, "ostypeid"), vm.osType)
	return nil
}

// changeUserData runs on every update, so one that sends none brings back the template's, unless that is deleted.
func changeUserData(r *cloud.Request, vm *VM) error {
	template := vm.template
	if template.Removed {
		template = &image.Template{}
	}
	sent, err := RequestedUserData(r, template)
	old := vm.userData
	vm.userData = UserData{cmp.Or(sent.Content, old.Content), cmp.Or(sent.Registered, old.Registered), cmp.Or(sent.Details, old.Details)}
	return err
}

func changeSecurityGroups(r *cloud.Request, vm *VM) (err error) {
	if !r.HasAny("securitygroupids", "securitygroupnames") || !vm.Zone.SecurityGroups {
		return nil
	}
	if vm.State != Stopped {
		return cloud.Invalid("Virtual machine must be stopped prior to update security groups ")
	}
	vm.securityGroups, err = compute.ChosenGroups(r, compute.SecurityGroups, "securitygroup", vm.Owner)
	return err
}
