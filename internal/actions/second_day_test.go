package actions_test

import (
	"fmt"
	"testing"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/contract"
	"terraform-provider-cloudstack/internal/acctest/simulator"
	"terraform-provider-cloudstack/internal/service/api"
)

func configured(cloud *acctest.Cloud, name, arguments string) *acctest.Workspace {
	return cloud.Workspace().Configure(fmt.Sprintf("action \"cloudstack_%s\" \"it\" {\nconfig {\n%s\n}\n}\n", name, arguments))
}

// invokes runs one action by itself, and checks the commands that it sends.
func invokes(cloud *acctest.Cloud, name, arguments string, commands ...string) string {
	w := configured(cloud, name, arguments)
	cloud.ResetCalls()
	output := w.Apply("-invoke=action.cloudstack_" + name + ".it")
	acctest.Equal(cloud, "the commands of "+name, cloud.Changes(), commands)
	return output
}

func TestAnInstanceIsSavedAndBroughtBack(t *testing.T) {
	acctest.TerraformOnly(t, "actions")
	cloud := acctest.New(t, simulator.Options{Settings: simulator.On(simulator.Backups, simulator.UsersMayExpunge)}).As(simulator.User)
	owner := acctest.Owner{Cloud: cloud}
	id := owner.Instance("db", owner.Network("db", "10.1.1.1", "255.255.255.0"))
	instance := contract.Args("virtual_machine_id", id)
	newest := func(command string) string { return acctest.One[api.Named](cloud, command, "virtualmachineid", id).ID }

	invokes(cloud, "instance_create_snapshot", instance+"snapshot_memory = true", "createVMSnapshot")
	output := invokes(cloud, "instance_revert", contract.Args("snapshot_id", newest("listVMSnapshot")), "revertToVMSnapshot")
	cloud.Says(output, `The data on all the disks of instance "db" will be overwritten`)
	cloud.Do("deleteVMSnapshot", "vmsnapshotid", newest("listVMSnapshot"))

	cloud.Do("assignVirtualMachineToBackupOffering", "virtualmachineid", id, "backupofferingid", cloud.Offered("listBackupOfferings", simulator.BackupOffering))
	invokes(cloud, "instance_create_backup", instance, "createBackup")
	invokes(cloud, "instance_restore_backup", contract.Args("backup_id", newest("listBackups")), "stopVirtualMachine", "restoreBackup", "startVirtualMachine")
	cloud.Do("removeVirtualMachineFromBackupOffering", "virtualmachineid", id, "forced", "true")

	cloud.Do("destroyVirtualMachine", "id", id)
	invokes(cloud, "instance_recover", instance, "recoverVirtualMachine")
	acctest.Equal(cloud, "state", acctest.One[cloudstack.VirtualMachine](cloud, "listVirtualMachines", "id", id).State, "Stopped")
}

func TestAVPCAndItsTunnelAreRestarted(t *testing.T) {
	acctest.TerraformOnly(t, "actions")
	cloud := acctest.New(t, simulator.Options{}).As(simulator.User)
	vpcID := acctest.Owner{Cloud: cloud}.CreateInZone("createVPC", "name", "it", "displaytext", "it", "cidr", "10.0.0.0/16",
		"vpcofferingid", cloud.IDOf("listVPCOfferings", simulator.VPCOffering))
	far := cloud.Make("createVpnCustomerGateway", "name", "office", "gateway", "198.51.100.77", "cidrlist", "192.168.0.0/16", "ipsecpsk", "shared",
		"ikepolicy", "aes256-sha256;modp2048", "esppolicy", "aes256-sha256")
	tunnel := cloud.Make("createVpnConnection", "s2svpngatewayid", cloud.Make("createVpnGateway", "vpcid", vpcID), "s2scustomergatewayid", far, "passive", "true")
	invokes(cloud, "vpc_restart", contract.Args("vpc_id", vpcID), "restartVPC")
	invokes(cloud, "vpn_connection_reset", contract.Args("vpn_connection_id", tunnel), "resetVpnConnection")
}
