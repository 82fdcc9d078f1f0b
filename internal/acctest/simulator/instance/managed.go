package instance

import (
	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
	"terraform-provider-cloudstack/internal/acctest/simulator/image"
	"terraform-provider-cloudstack/internal/acctest/simulator/network"
	"terraform-provider-cloudstack/internal/acctest/simulator/offering"
)

// Launch runs an instance for a service of the server, such as an autoscale group.
func Launch(r *cloud.Request, name string, owner *cloud.Account, o *offering.Service, t *image.Template, n *network.Network) (*VM, error) {
	vm := &VM{
		Record: cloud.Record{Name: name, Owner: owner, Zone: n.Zone}, Size: o.Size, State: Stopped, Offering: o,
		template: t, Hypervisor: t.Hypervisor, osType: t.OSType, creator: r.Caller.User, details: map[string]string{},
		scalable: t.Scalable && !o.Static && r.SettingOn(cloud.SettingDynamicScaling),
	}
	card, err := vm.planNIC(nicWish{network: n})
	if err != nil {
		return nil, err
	}
	VMs.Insert(r, vm)
	plugNIC(r.Cloud, card)
	addVMDisk(r.Cloud, vm, &Volume{Root: true, Template: t, GiB: image.TemplateSizeGiB})
	_, err = boot(r, vm)
	return vm, err
}

// Expunge erases such an instance, unless it is gone already.
func Expunge(c *cloud.Cloud, vm *VM) {
	if !vm.Removed {
		destroy(c, vm)
		expunge(c, vm)
	}
}

// Power starts or stops such an instance.
func Power(r *cloud.Request, vm *VM, on bool) (err error) {
	if vm.halt(); on {
		_, err = boot(r, vm)
	}
	return err
}

// CheckLiveScale reports why such an instance cannot move to an offering of fixed size while it runs.
func CheckLiveScale(r *cloud.Request, vm *VM, to *offering.Service) error {
	return checkLiveScale(r, vm, to, to.Size)
}

// IsScaling asks whether an autoscale group is anything but disabled.
const IsScaling cloud.Query[*cloud.Record, bool] = "is scaling"

// Template returns what the instance was installed from.
func (vm *VM) Template() *image.Template { return vm.template }

// DefaultNetwork returns the network of the instance's default NIC.
func (vm *VM) DefaultNetwork() *network.Network { return vm.defaultNIC().network }
