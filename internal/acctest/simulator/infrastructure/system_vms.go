package infrastructure

import (
	"cmp"
	"strconv"
	"time"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
)

type systemVM struct {
	cloud.Record
	host *Host
	pool *Pool
}

var systemVMs = cloud.NewTable[*systemVM](&cloud.Kind{Name: "systemvm", Noun: "system VM", InstanceType: "SystemVm", KeepsRow: true})

func systemVMPart() cloud.Part {
	return cloud.Part{
		Kinds: []*cloud.Kind{systemVMs.Kind},
		Commands: []cloud.Command{
			{Name: "listSystemVms", Admin: true, Params: cloud.PageParams + "id:systemvm zoneid:zone hostid:host storageid:pool@3.0.1", Run: listSystemVMs},
			{Name: "destroySystemVm", Admin: true, Class: "systemvm.DestroySystemVmCmd", Subject: "id", Params: "id:systemvm!",
				Run: func(r *cloud.Request) (cloud.Body, error) {
					vm := cloud.Arg[*systemVM](r, "id")
					systemVMs.Remove(r, vm)
					startSystemVMs(r.Cloud)
					return cloud.Wrap("systemvm", vm.Identity())
				}},
		},
		Hooks: []cloud.Hook{cloud.ClockAdvanced.Then(func(c *cloud.Cloud, _ time.Time) { startSystemVMs(c) })},
	}
}

func listSystemVMs(r *cloud.Request) (cloud.Body, error) {
	startSystemVMs(r.Cloud)
	return cloud.Listing[*systemVM, cloud.IdentityReply]{Key: "systemvm", Rows: systemVMs.All(r), Reply: (*systemVM).Identity, Fields: cloud.Fields[*systemVM]{
		"hostid":    func(vm *systemVM) string { return cloud.IDOf(vm.host) },
		"storageid": func(vm *systemVM) string { return cloud.IDOf(vm.pool) },
	}}.Answer(r)
}

// startSystemVMs stands for the server's scan, which keeps a system VM in each zone that is enabled and complete.
// Here it runs when the clock is advanced, and when system VMs are listed or destroyed.
func startSystemVMs(c *cloud.Cloud) {
	for _, z := range Zones.All(c) {
		host := Hosts.First(c, func(h *Host) bool { return h.Zone == z && h.Usable() })
		if host == nil {
			continue
		}
		pool := cmp.Or(PoolOf(c, z), LocalPoolOf(c, host))
		complete := pool != nil && imageStores.Any(c, func(s *imageStore) bool { return s.Zone == z }) &&
			vlanRanges.Any(c, func(v *VLANRange) bool { return v.Zone == z })
		if z.Enabled && complete && !hasSystemVM(c, z) {
			systemVMs.Insert(c, &systemVM{cloud.Record{Name: "s-" + strconv.Itoa(z.Number) + "-VM", Zone: z}, host, pool})
			StoreInService.Raise(c, z)
		}
	}
}

// hasSystemVM reports a zone whose addresses are in use by one.
func hasSystemVM(in cloud.Holder, z *cloud.Zone) bool {
	return systemVMs.Any(in, func(vm *systemVM) bool { return vm.Zone == z })
}
