package instance_test

import (
	"fmt"
	"testing"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/contract"
	"terraform-provider-cloudstack/internal/acctest/simulator"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/instance"
)

// tenancy is a domain administrator's cloud, with a project and a tenant's account that each have a network and a key pair named deploy.
type tenancy struct {
	*acctest.Cloud
	w                                        *acctest.Workspace
	projectID, inProject, inAccount, parents string
}

func newTenancy(cloud *acctest.Cloud) tenancy {
	tenant := acctest.One[cloudstack.Account](cloud, "listAccounts")
	project := cloud.As(simulator.DomainAdmin).ProjectOr(simulator.Project)
	r := tenancy{
		Cloud: cloud, w: cloud.Workspace(), projectID: cloud.IDOf("listProjects", project),
		inProject: contract.Args("project", project), inAccount: contract.Args("account", tenant.Name, "domain_id", tenant.Domainid),
	}
	r.parents = acctest.Network("front", "10.1.1.0/24", r.inProject) + acctest.Network("back", "10.1.2.0/24", r.inAccount) +
		acctest.Network("admin", "10.1.3.0/24", r.inAccount)
	cloud.Do("createSSHKeyPair", "name", "deploy", "projectid", r.projectID)
	cloud.Do("createSSHKeyPair", "name", "deploy", "account", tenant.Name, "domainid", tenant.Domainid)
	return r
}

func (r tenancy) with(arguments ...string) *acctest.Workspace {
	r.ResetCalls()
	return r.w.Configure(r.parents + machine(arguments...))
}

func (r tenancy) instance() cloudstack.VirtualMachine {
	return acctest.One[cloudstack.VirtualMachine](r.Cloud, "listVirtualMachines", "id", r.w.Object(web).Text("id"))
}

const inBack = "network_id = cloudstack_network.back.id"

func TestAnAdministratorMovesAnInstanceInPlace(t *testing.T) {
	r := newTenancy(stockUser(t))
	apart := r.Make("createAffinityGroup", "name", "apart", "type", "host anti-affinity", "projectid", r.projectID)
	same := []string{
		`keypair = "deploy"`, `group = "shop"`, `tags = { a = "1" }`, "associate_public_ip_address = true", block("data_disk", `disk_offering = "Small"`),
	}
	r.with(append(same, r.inProject, fmt.Sprintf("affinity_group_ids = [%q]", apart))...).Apply()
	before, disk := r.instance(), r.w.Object(web).Text("data_disk.0.volume_id")

	output := r.with(append(same, r.inAccount, block("network_interface", inBack, `ip_address = "10.1.2.50"`),
		block("network_interface", "network_id = cloudstack_network.admin.id"))...).Apply()
	r.Says(output, "web will be moved to another owner", "0 added, 1 changed, 0 destroyed")
	r.w.PlansEmpty()
	after := r.instance()
	acctest.Equal(r.Cloud, "stops", calls(r.Cloud, "stopVirtualMachine"), 1)
	acctest.Equal(r.Cloud, "the instance",
		[]string{after.Id, after.Projectid, after.State, after.Group, instance.DefaultNIC(&after).Ipaddress, contract.Tags(after.Tags), after.Publicip},
		[]string{before.Id, "", "Running", "shop", "10.1.2.50", "a=1", r.w.Object(web).Text("public_ip")})
	acctest.Equal(r.Cloud, "NICs and affinity groups", []int{len(after.Nic), len(after.Affinitygroup)}, []int{2, 0})
	acctest.Equal(r.Cloud, "has the new owner's key", after.Details["SSH.PublicKey"] != before.Details["SSH.PublicKey"], true)
	acctest.Equal(r.Cloud, "the disk's owner", acctest.One[cloudstack.Volume](r.Cloud, "listVolumes", "id", disk).Account, after.Account)
	acctest.Equal(r.Cloud, "the project in state", r.w.Object(web).Text("project"), "")
	acctest.Equal(r.Cloud, "addresses left in the project",
		len(acctest.List[api.Named](r.Cloud, "listPublicIpAddresses", "projectid", r.projectID, "issourcenat", "false")), 0)

	// Without a network, the server takes the project's only one.
	r.Needs("4.22")
	r.with(append(same, r.inProject, "network_id = null")...).Applies("0 added, 1 changed, 0 destroyed")
	r.w.PlansEmpty()
	acctest.Equal(r.Cloud, "owner and network", []string{r.instance().Projectid, r.w.Object(web).Text("account"), r.w.Object(web).Text("network_id")},
		[]string{r.projectID, "", r.w.Object("cloudstack_network.front").Text("id")})
}

func TestAMoveThatCannotSucceedLeavesTheInstanceAsItIs(t *testing.T) {
	r := newTenancy(stockUser(t))
	r.with(r.inProject).Apply()
	r.with(r.inAccount).Fails("plan", `the network "front" belongs to the project`)
	r.with(r.inAccount, inBack, "allow_stop_for_update = false").Fails("plan", "must be stopped to change `account`")
	r.with(r.inAccount, inBack, `keypair = "other"`).Fails("apply", "the new owner needs its own key pair")

	snapshot := r.Make("createSnapshot", "volumeid", r.w.Object(web).Text("root_volume_id"), "name", "nightly")
	r.with(r.inAccount, inBack).Fails("apply", `web has snapshot "nightly"`)
	acctest.Equal(r.Cloud, "commands", r.Changes(), nil)
	r.Do("deleteSnapshot", "id", snapshot)

	address := r.Make("associateIpAddress", "networkid", r.instance().Nic[0].Networkid, "projectid", r.projectID)
	r.Do("createPortForwardingRule", "ipaddressid", address, "virtualmachineid", r.instance().Id, "protocol", "tcp", "publicport", "22", "privateport", "22")
	r.w.Fails("apply", "It refuses if a port forward")
	acctest.Equal(r.Cloud, "state and account", []string{r.instance().State, r.w.Object(web).Text("account")}, []string{"Running", ""})

	r.Do("disassociateIpAddress", "id", address)
	r.Inject(simulator.Fault{Match: simulator.Command("assignVirtualMachine"), Drop: true, AfterActing: true, Times: 1})
	r.w.Applies("0 added, 1 changed, 0 destroyed")
	r.w.PlansEmpty()
}

func TestTheApplyAfterAFailedMoveInstallsTheNewOwnersKey(t *testing.T) {
	r := newTenancy(stockUser(t))
	r.with(r.inProject, `keypair = "deploy"`).Apply()
	key := r.instance().Details["SSH.PublicKey"]
	r.Inject(simulator.Fault{Match: simulator.Command("resetSSHKeyForVirtualMachine"), Code: 431, Text: "not now", Times: 1})
	r.with(r.inAccount, inBack, `keypair = "deploy"`).Fails("apply", "not now")
	r.w.Applies("0 added, 1 changed, 0 destroyed")
	acctest.Equal(r.Cloud, "has the new owner's key", r.instance().Details["SSH.PublicKey"] != key, true)
	r.w.PlansEmpty()
}

func TestAnInstanceThatCannotBeMovedIsReplaced(t *testing.T) {
	r := newTenancy(stockUser(t))
	r.with(r.inProject).Apply()
	r.Says(r.with(r.inAccount, block("network_interface", inBack, `mac_address = "02:00:4c:5f:00:01"`)).Run("plan"),
		"web is replaced, and not moved", "1 to add, 0 to change, 1 to destroy")
	r.w.Configure(acctest.Network("front", "10.1.1.0/24", r.inAccount) + machine(r.inAccount))
	r.Says(r.w.Run("plan"), "this plan replaces its network", "2 to add, 0 to change")
}

func TestAnOlderServerIsGivenOnlyTheNewOwnersNetworks(t *testing.T) {
	r := newTenancy(served(t, simulator.Options{Version: "4.18.2.5"}).As(simulator.User))
	r.with(r.inAccount, inBack).Apply()
	r.with(r.inProject, inBack).Fails("apply", `the network "back" is not the new owner's`)
	r.with(r.inProject, "network_id = null").Fails("apply", "name a network of the new owner")
	acctest.Equal(r.Cloud, "commands", r.Changes(), nil)
	r.with(r.inProject).Applies("0 added, 1 changed, 0 destroyed")
	r.w.PlansEmpty()
}

func TestMovesAnswerLikeTheServer(t *testing.T) {
	contract.Compare(t, "moves", func(s *contract.Script) {
		s.Unmodelled("the server notes its own bookkeeping among the details, and reports a boot type only without any", "details", "bootmode", "boottype")
		id, caller := s.Instance(s.Network(1)), s.Account()
		vm := subject{s, id}
		back := []string{"virtualmachineid", id, "account", caller.Name, "domainid", caller.Domainid}
		if !s.Serves("assignVirtualMachine") {
			s.Send("assignVirtualMachine", back...)
			return
		}
		tenant := s.Tenant()
		away := []string{"virtualmachineid", id, "account", tenant.Name, "domainid", tenant.Domainid}
		s.Send("assignVirtualMachine", away...)
		s.Do("stopVirtualMachine", "id", id)
		s.Send("assignVirtualMachine", back...)
		// An older server changes the owner before it refuses the network.
		if s.AtLeast("4.22") {
			s.Send("assignVirtualMachine", append(away, "networkids", vm.held().Nic[0].Networkid)...)
		}
		s.Do("updateVirtualMachine", "id", id, "group", "fleet")
		s.Do("updateVMAffinityGroup", "id", id, "affinitygroupids", s.Parent("createAffinityGroup", "", "name", s.ParentName(), "type", "host anti-affinity"))
		s.Do("createTags", "resourcetype", "UserVm", "resourceids", id, "tags[0].key", "a", "tags[0].value", "1")
		before := vm.held()
		s.Send("assignVirtualMachine", away...)
		after := vm.held()
		s.Note("keeps its group, affinity group, tag, network and hypervisor's name", []bool{
			after.Group != "", len(after.Affinitygroup) > 0, len(after.Tags) > 0, after.Nic[0].Networkid == before.Nic[0].Networkid,
			after.Instancename == before.Instancename,
		})
		s.Send("assignVirtualMachine", back...)
	})
}
