package catalog

import (
	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
)

var Instances = api.Finder[cloudstack.VirtualMachine]{
	Kind: "instance",
	// The statistics, which come by default, are the costly part of the reply.
	List: api.Read(api.SDK.VirtualMachine.ListVirtualMachines, &cloudstack.ListVirtualMachinesParams{}).
		With("details", "group,nics,secgrp,tmpl,servoff,diskoff,affgrp,iso,backoff").With("userdata", "true"),
	TakesIDs: true,
	Gone:     Destroyed,
}

// Destroyed reports an instance that is deleted, though still listed.
func Destroyed(vm *cloudstack.VirtualMachine) bool {
	return vm.State == "Destroyed" || vm.State == "Expunging" || vm.State == "Expunged"
}
