package rules_test

import (
	"testing"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/contract"
	"terraform-provider-cloudstack/internal/acctest/simulator"
)

var (
	lanWithAddress  = acctest.Network("lan", "10.1.1.0/24", "source_nat_ip = true")
	filteredForward = acctest.Instance("web", "lan") + acctest.Block("port_forward.it", "ip_address_id = cloudstack_network.lan.source_nat_ip_id", "forward {",
		contract.Args("protocol", "tcp", "public_port", "22", "private_port", "22"), "virtual_machine_id = cloudstack_instance.web.id",
		`cidr_list = ["192.0.2.0/24"]`, "}")
)

func TestAForwardsFilterOutsideAVPCIsRefusedInThePlan(t *testing.T) {
	cloud := acctest.New(t, simulator.Options{}).Needs("4.20.1").As(simulator.User)
	cloud.ServeInProcess()
	w := cloud.Workspace().Configure(lanWithAddress)
	w.Apply()
	w.Configure(lanWithAddress+filteredForward).Fails("plan", "only a VPC filters a forward")
}

func TestAForwardsFilterOnAnOldServerIsRefusedInThePlan(t *testing.T) {
	acctest.SimulatorOnly(t, "it needs 4.20.0")
	cloud := acctest.New(t, simulator.Options{Version: "4.20.0.0"}).As(simulator.User)
	cloud.ServeInProcess()
	cloud.Workspace().Configure(lanWithAddress+filteredForward).Fails("plan", "`cidr_list` of a forward needs CloudStack 4.20.1")
}
