package storage_test

import (
	"testing"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/simulator"
	"terraform-provider-cloudstack/internal/service/api"
)

// reverting takes a snapshot of the instance's disks, and returns what writes a restore of it.
func (b backedUp) reverting() func(more string) string {
	b.Do("createVMSnapshot", "virtualmachineid", b.id)
	snapshot := acctest.One[api.Named](b.Cloud, "listVMSnapshot", "virtualmachineid", b.id)
	return func(more string) string {
		return block("restore", "it", is("instance_snapshot_id", snapshot.ID), "overwrite = true", more)
	}
}

func TestARestoreIsNotRepeatedBecauseItsInstanceDidNotStart(t *testing.T) {
	b := newBackedUp(t, "4.22.1.0")
	config := b.reverting()("")
	b.Inject(simulator.Fault{Match: simulator.Command("startVirtualMachine"), Times: 1, JobCode: 533, JobText: "no capacity"})
	output, _ := b.restores(config)
	b.Says(output, `the data is restored ... instance "db" ... no capacity`)
	b.w.PlansEmpty()
}

func TestAnInstanceIsNotStartedUnderARestoreThatMayStillRun(t *testing.T) {
	b := newBackedUp(t, "4.22.1.0")
	config := b.reverting()("")
	b.Inject(simulator.Fault{Match: simulator.Command("revertToVMSnapshot"), Times: 1, Drop: true, Late: 1000})
	b.ResetCalls()
	b.w.Configure(config).Fails("apply", `The restore may still be running, so instance "db" is left stopped`)
	acctest.Equal(b.Cloud, "commands", b.Changes(), []string{"stopVirtualMachine", "revertToVMSnapshot"})
}
