package network_test

import (
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/simulator"
	"terraform-provider-cloudstack/internal/service/api"
)

// attachment is a resource on parents that an earlier run has made.
type attachment struct {
	command, config string
	// held counts what the server has of it.
	held func() int
}

func attachmentOf(cloud *acctest.Cloud, kind string) attachment {
	zone := cloud.IDOf("listZones", acctest.Zone)
	network := func(name, gateway string) string {
		return cloud.Make("createNetwork", "name", name, "displaytext", name, "zoneid", zone, "gateway", gateway, "netmask", "255.255.255.0",
			"networkofferingid", cloud.IDOf("listNetworkOfferings", simulator.IsolatedNetworkOffering))
	}
	front, back := network("front", "10.1.1.1"), network("back", "10.1.2.1")
	instance := cloud.Make("deployVirtualMachine", "zoneid", zone, "networkids", front,
		"serviceofferingid", cloud.IDOf("listServiceOfferings", simulator.SmallOffering),
		"templateid", cloud.IDOf("listTemplates", simulator.Template, "templatefilter", "executable", "zoneid", zone))
	address, group := cloud.Make("associateIpAddress", "networkid", front), cloud.Make("createSecurityGroup", "name", "web")
	volume := cloud.Make("createVolume", "name", "data", "zoneid", zone, "diskofferingid", cloud.IDOf("listDiskOfferings", simulator.SmallDisk))
	nics := func() []cloudstack.Nic {
		return acctest.One[cloudstack.VirtualMachine](cloud, "listVirtualMachines").Nic
	}
	count := func(command string, params ...string) func() int {
		return func() int { return len(acctest.List[api.Named](cloud, command, params...)) }
	}
	onInstance := `virtual_machine_id = "` + instance + "\"\n"
	const ssh = "\nrule {\n protocol = \"tcp\"\n ports = [\"22\"]\n cidr_list = [\"10.0.0.0/8\"]\n}"
	a := map[string]attachment{
		"nic":                 {"addNicToVirtualMachine", onInstance + `network_id = "` + back + `"`, func() int { return len(nics()) - 1 }},
		"secondary_ipaddress": {"addIpToNic", onInstance, func() int { return len(nics()[0].Secondaryip) }},
		"static_nat":          {"enableStaticNat", onInstance + `ip_address_id = "` + address + `"`, count("listPublicIpAddresses", "isstaticnat", "true")},
		"attach_volume":       {"attachVolume", onInstance + `volume_id = "` + volume + `"`, count("listVolumes", "id", volume, "virtualmachineid", instance)},
		"ipaddress":           {"associateIpAddress", `network_id = "` + back + `"`, count("listPublicIpAddresses", "associatednetworkid", back)},
		"firewall":            {"createFirewallRule", `ip_address_id = "` + address + `"` + ssh, count("listFirewallRules")},
		"security_group_rule": {"authorizeSecurityGroupIngress", `security_group_id = "` + group + `"` + ssh, func() int {
			return len(acctest.One[cloudstack.SecurityGroup](cloud, "listSecurityGroups", "id", group).Ingressrule)
		}},
	}[kind]
	a.config = `resource "cloudstack_` + kind + "\" \"it\" {\n" + a.config + "\n}\n"
	return a
}

// interrupt presses Ctrl-C as the command arrives. Its job stays pending; without one, its reply never comes.
func interrupt(t *testing.T, cloud *acctest.Cloud, w *acctest.Workspace, command string) {
	apply, process := w.Command("apply", "-auto-approve"), make(chan *os.Process, 1)
	var output strings.Builder
	apply.Stdout, apply.Stderr = &output, &output
	fault := simulator.Fault{Times: 1, Match: func(call simulator.Call) bool {
		return call.Command == command && (<-process).Signal(os.Interrupt) == nil
	}}
	if command == "enableStaticNat" {
		fault.AfterActing, fault.Handler = true, func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }
	}
	cloud.Inject(fault)
	cloud.SetJobTimes(0, time.Hour)
	if err := apply.Start(); err != nil {
		t.Fatal(err)
	}
	if process <- apply.Process; apply.Wait() == nil || !strings.Contains(output.String(), "interrupted") {
		t.Fatalf("apply was not interrupted:\n%s", &output)
	}
	cloud.SetJobTimes(0, 0)
}

func TestTheNextApplySettlesAnInterruptedCreate(t *testing.T) {
	t.Parallel()
	for _, kind := range []string{"nic", "secondary_ipaddress", "static_nat", "security_group_rule"} {
		t.Run(kind, func(t *testing.T) {
			cloud := acctest.New(t, simulator.Options{})
			a := attachmentOf(cloud, kind)
			w := cloud.Workspace().Configure(a.config)
			interrupt(t, cloud, w, a.command)
			// A refresh that comes before the job ends must not lose track of it.
			w.Apply("-refresh-only")
			cloud.FinishJobs()
			w.Applies("1 added, 0 changed, 1 destroyed")
			acctest.Equal(cloud, "on the server", a.held(), 1)
		})
	}
}

func TestAnInterruptedCreateCanBeKept(t *testing.T) {
	t.Parallel()
	for _, kind := range []string{"nic", "security_group_rule"} {
		t.Run(kind, func(t *testing.T) {
			cloud := acctest.New(t, simulator.Options{})
			a := attachmentOf(cloud, kind)
			w := cloud.Workspace().Configure(a.config)
			interrupt(t, cloud, w, a.command)
			cloud.FinishJobs()
			w.Run("untaint", "cloudstack_"+kind+".it")
			w.Applies("0 added, 0 changed, 0 destroyed")
			acctest.Equal(cloud, "state still names the job", strings.Contains(w.Read("terraform.tfstate"), `"job:`), false)
		})
	}
}

func TestAJobThatOutlastsItsApplyIsAwaited(t *testing.T) {
	t.Parallel()
	for kind, refresh := range map[string]string{"nic": "false", "security_group_rule": "false", "attach_volume": "true"} {
		t.Run(kind, func(t *testing.T) {
			cloud := acctest.New(t, simulator.Options{})
			a := attachmentOf(cloud, kind)
			w := cloud.Workspace().Configure(a.config)
			interrupt(t, cloud, w, a.command)
			cloud.Inject(simulator.Fault{Match: func(call simulator.Call) bool {
				if call.Command == "queryAsyncJobResult" {
					cloud.FinishJobs()
				}
				return false
			}})
			w.Run("destroy", "-auto-approve", "-refresh="+refresh)
			cloud.FinishJobs()
			acctest.Equal(cloud, "left on the server", a.held(), 0)
		})
	}
}

func TestASecondWritersAttachmentIsNotAdopted(t *testing.T) {
	t.Parallel()
	for _, kind := range []string{"nic", "secondary_ipaddress", "ipaddress", "firewall", "security_group_rule"} {
		t.Run(kind, func(t *testing.T) {
			cloud := acctest.New(t, simulator.Options{})
			a := attachmentOf(cloud, kind)
			cloud.Inject(simulator.Fault{Drop: true, Times: 1, Match: func(call simulator.Call) bool {
				if call.Command == a.command {
					cloud.Do(call.Command, call.Arguments()...)
				}
				return call.Command == a.command
			}})
			w := cloud.Workspace().Configure(a.config)
			w.Fails("apply", "nothing proves", "terraform import cloudstack_"+kind+".NAME")
			w.Destroy()
			acctest.Equal(cloud, "theirs, after our destroy", a.held(), 1)
		})
	}
}

func TestAFailedAddressLeavesNoIDForItsNextHolder(t *testing.T) {
	acctest.SimulatorOnly(t, "a job must fail after the server has named its address")
	cloud := acctest.New(t, simulator.Options{})
	a := attachmentOf(cloud, "ipaddress")
	var theirs []string
	cloud.Inject(simulator.Fault{JobCode: 530, JobText: "the router is unwell", Times: 1, Match: func(call simulator.Call) bool {
		theirs = call.Arguments()
		return call.Command == a.command
	}})
	w := cloud.Workspace().Configure(a.config)
	w.Fails("apply", "the router is unwell")
	cloud.Do(a.command, theirs...)
	w.Destroy()
	acctest.Equal(cloud, "theirs, after our destroy", a.held(), 1)
}

func TestPartsWithProofSurviveALostAnswer(t *testing.T) {
	cloud := acctest.New(t, simulator.Options{}).As(simulator.User)
	cloud.Inject(simulator.Fault{Match: simulator.Command("associateIpAddress", "createVolume"), Drop: true, Late: 1})
	w := cloud.Workspace().Configure(acctest.Network("lan", "10.1.1.0/24", "source_nat_ip = true") +
		acctest.Instance("web", "lan", `data_disk { disk_offering = "Small" }`))
	w.Apply()
	acctest.Equal(cloud, "the source NAT address", w.Object("cloudstack_network.lan").Text("source_nat_ip_id"),
		acctest.One[api.Named](cloud, "listPublicIpAddresses").ID)
	acctest.Equal(cloud, "the data disk", w.Object("cloudstack_instance.web").Text("data_disk.0.volume_id"),
		acctest.One[api.Named](cloud, "listVolumes", "type", "DATADISK").ID)
}

func TestAnInstancesFailedAddressIsNotTakenFromItsNextHolder(t *testing.T) {
	acctest.SimulatorOnly(t, "a job must fail after the server has named its address")
	cloud := acctest.New(t, simulator.Options{})
	cloud.Inject(simulator.Fault{Match: simulator.Command("associateIpAddress"), JobCode: 530, JobText: "the router is unwell"})
	lan := acctest.Network("lan", "10.1.1.0/24")
	w := cloud.Workspace().Configure(lan + acctest.Instance("web", "lan", "associate_public_ip_address = true"))
	w.Fails("apply", "the router is unwell")
	theirs := cloud.Make("associateIpAddress", "networkid", w.Object("cloudstack_network.lan").Text("id"))
	w.Configure(lan).Apply()
	acctest.Equal(cloud, "theirs, after our destroy", len(acctest.List[api.Named](cloud, "listPublicIpAddresses", "id", theirs, "allocatedonly", "true")), 1)
}

func TestTheNextApplySettlesACreateThatTimedOut(t *testing.T) {
	t.Parallel()
	for _, kind := range []string{"nic", "security_group_rule"} {
		t.Run(kind, func(t *testing.T) {
			cloud := acctest.New(t, simulator.Options{})
			a := attachmentOf(cloud, kind)
			w := cloud.Workspace()
			w.TimesOut(acctest.Occurrence{Command: a.command, N: 1}, func(timeouts string) string {
				return strings.TrimSuffix(a.config, "}\n") + timeouts + "\n}\n"
			})
			cloud.FinishJobs()
			w.Configure(a.config).Applies("1 added, 0 changed, 1 destroyed")
			acctest.Equal(cloud, "on the server", a.held(), 1)
		})
	}
}
