package vpn_test

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/contract"
	"terraform-provider-cloudstack/internal/acctest/simulator"
	"terraform-provider-cloudstack/internal/service/api"
)

const officeAddress = "cloudstack_vpn_customer_gateway.it"

func office(more ...string) string {
	return acctest.Block("vpn_customer_gateway.it", append(more, contract.Args("name", "office", "gateway", "203.0.113.7", "cidr", "192.168.0.0/24",
		"ipsec_psk", "shared-key", "ike_policy", "aes256-sha256;modp2048", "esp_policy", "aes256-sha256"))...)
}

func timeOutCreate(_ *testing.T, _ *acctest.Cloud, w *acctest.Workspace) {
	w.TimesOut(acctest.Occurrence{Command: "createVpnCustomerGateway", N: 1}, func(timeouts string) string { return office(timeouts) })
}

// interruptCreate presses Ctrl-C as the command arrives, and leaves its job pending.
func interruptCreate(t *testing.T, cloud *acctest.Cloud, w *acctest.Workspace) {
	apply, process := w.Configure(office()).Command("apply", "-auto-approve"), make(chan *os.Process, 1)
	var output strings.Builder
	apply.Stdout, apply.Stderr = &output, &output
	cloud.Inject(simulator.Fault{Times: 1, Match: func(call simulator.Call) bool {
		return call.Command == "createVpnCustomerGateway" && (<-process).Signal(os.Interrupt) == nil
	}})
	cloud.SetJobTimes(0, time.Hour)
	defer cloud.SetJobTimes(0, 0)
	if err := apply.Start(); err != nil {
		t.Fatal(err)
	}
	if process <- apply.Process; apply.Wait() == nil || !strings.Contains(output.String(), "interrupted") {
		t.Fatalf("apply was not interrupted:\n%s", &output)
	}
}

// Only the job's result names the gateway, so state holds the job until then, and the identity has to change.
func TestAnUnfinishedCreateOfACustomerGatewayIsSettled(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		cutShort func(*testing.T, *acctest.Cloud, *acctest.Workspace)
		next     func(*acctest.Workspace)
		left     int
	}{
		"Ctrl-C, then apply": {interruptCreate, func(w *acctest.Workspace) {
			w.Applies("1 added, 0 changed, 1 destroyed")
			w.PlansEmpty()
		}, 1},
		"Ctrl-C, then untaint": {interruptCreate, func(w *acctest.Workspace) {
			w.Run("untaint", officeAddress)
			w.Applies("0 added, 0 changed, 0 destroyed")
		}, 1},
		"Ctrl-C, then destroy without a refresh": {interruptCreate, func(w *acctest.Workspace) { w.Run("destroy", "-auto-approve", "-refresh=false") }, 0},
		"timeout, then plan and destroy": {timeOutCreate, func(w *acctest.Workspace) {
			w.Configure(office()).Run("plan")
			w.Destroy()
		}, 0},
	} {
		t.Run(name, func(t *testing.T) {
			cloud := acctest.New(t, simulator.Options{})
			w := cloud.Workspace()
			test.cutShort(t, cloud, w)
			acctest.Equal(cloud, "state names the job", api.IsProvisional(w.Object(officeAddress).Text("id")), true)
			cloud.FinishJobs()
			test.next(w)
			acctest.Equal(cloud, "state still names the job", strings.Contains(w.Read(acctest.StateFile), `"job:`), false)
			acctest.Equal(cloud, "gateways", len(acctest.List[api.Named](cloud, "listVpnCustomerGateways")), test.left)
		})
	}
}

func TestRemovedSettingsOfACustomerGatewayGoBackToTheirDefaults(t *testing.T) {
	cloud := acctest.New(t, simulator.Options{}).As(simulator.User)
	w := cloud.Workspace()
	w.Configure(office("dpd = true", "force_encapsulation = true", "ike_lifetime = 7200", "esp_lifetime = 900", `ike_version = "ikev2"`)).Apply()
	w.Configure(office()).Applies("0 added, 1 changed, 0 destroyed")
	g := acctest.One[cloudstack.VpnCustomerGateway](cloud, "listVpnCustomerGateways")
	acctest.Equal(cloud, "settings", fmt.Sprintln(g.Dpd, g.Forceencap, g.Ikelifetime, g.Esplifetime, g.Ikeversion), "false false 86400 3600 ike\n")
}
