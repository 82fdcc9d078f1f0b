package kubernetes_test

import (
	"bytes"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/contract"
	"terraform-provider-cloudstack/internal/acctest/simulator"
)

func clusterInTier(rules string) string {
	return fmt.Sprintf("provider \"cloudstack\" { zone = %q }\n", simulator.Zone) +
		acctest.Block("vpc.it", contract.Args("name", "it", "cidr", "10.0.0.0/16", "vpc_offering", simulator.VPCOffering)) +
		acctest.Block("network_acl.it", `name = "it"`, "vpc_id = cloudstack_vpc.it.id") +
		acctest.Block("network_acl_ruleset.it", "acl_id = cloudstack_network_acl.it.id", "managed = true", rules) +
		acctest.Block("network.it", "vpc_id = cloudstack_vpc.it.id", "acl_id = cloudstack_network_acl.it.id",
			contract.Args("name", "it", "cidr", "10.0.1.0/24", "network_offering", simulator.TierNetworkOffering)) +
		acctest.Block("kubernetes_cluster.it", "network_id = cloudstack_network.it.id", "depends_on = [cloudstack_network_acl_ruleset.it]",
			contract.Args("name", "apps", "kubernetes_version", simulator.KubernetesVersion, "service_offering", simulator.KubernetesOffering))
}

func TestAManagedACLSparesTheRulesOfACluster(t *testing.T) {
	r := try(t, simulator.Options{})
	rule := func(number int, port string) string {
		return fmt.Sprintf("rule {\nrule_number = %d\nprotocol = \"tcp\"\nport = %q\ncidr_list = [\"10.0.0.0/8\"]\n}\n", number, port)
	}
	holds := func(want ...string) {
		t.Helper()
		var held []string
		for _, item := range acctest.List[cloudstack.NetworkACL](r.Cloud, "listNetworkACLs", "aclid", r.w.Object("cloudstack_network_acl.it").Text("id")) {
			held = append(held, fmt.Sprintf("%02d %s", item.Number, item.Startport))
		}
		acctest.Equal(r.Cloud, "rules", slices.Sorted(slices.Values(held)), want)
	}
	r.w.Configure(clusterInTier(rule(1, "80"))).Apply()
	holds("01 22", "02 6443", "03 80")
	r.w.Fails("apply", `the Kubernetes cluster "apps" ... Number your rules from 10 on`)
	holds("01 22", "02 6443", "03 80")

	r.w.Configure(clusterInTier(rule(10, "80") + rule(20, "443"))).Apply()
	holds("01 22", "02 6443", "10 80", "20 443")
	r.w.PlansEmpty()
	r.Says(r.w.Destroy(), "5 destroyed")
}

func TestAClusterThatWasUpgradedElsewhereStaysAndCanBeReplaced(t *testing.T) {
	r := try(t, simulator.Options{})
	r.with().Apply()
	r.Do("upgradeKubernetesCluster", "id", r.cluster().Id,
		"kubernetesversionid", r.Offered("listKubernetesSupportedVersions", simulator.NextKubernetesVersion))
	r.Says(r.w.Apply(), "has been upgraded elsewhere", "0 added, 0 changed, 0 destroyed")
	r.w.Apply("-replace=" + address)
	acctest.Equal(r.Cloud, "the replacement's version", r.cluster().Kubernetesversionname, simulator.KubernetesVersion)

	r.Do("upgradeKubernetesCluster", "id", r.cluster().Id,
		"kubernetesversionid", r.Offered("listKubernetesSupportedVersions", simulator.NextKubernetesVersion))
	r.Says(r.w.Destroy(), "1 destroyed")
}

func TestAClusterThatIsStuckInStartingIsStoppedAndDeleted(t *testing.T) {
	r := try(t, simulator.Options{})
	r.with().Apply()
	stuck := bytes.ReplaceAll(r.Do("listKubernetesClusters", r.owner().Scope...), []byte(`"state":"Running"`), []byte(`"state":"Starting"`))
	var stopped bool
	r.Inject(simulator.Fault{
		Match: func(call simulator.Call) bool {
			stopped = stopped || call.Command == "stopKubernetesCluster"
			return !stopped && call.Command == "listKubernetesClusters"
		},
		Handler: func(w http.ResponseWriter, _ *http.Request) {
			fmt.Fprintf(w, `{"listkubernetesclustersresponse":%s}`, stuck)
		},
	})
	r.ResetCalls()
	r.w.Destroy()
	acctest.Equal(r.Cloud, "changes", strings.Join(r.Changes(), " "), "stopKubernetesCluster deleteKubernetesCluster")
}

func TestTheInstanceThatBlocksAClustersDeletionIsNamed(t *testing.T) {
	r := try(t, simulator.Options{Settings: simulator.On(simulator.UsersMayExpunge)})
	r.with().Apply()
	stranger := r.owner().Instance("stranger", r.cluster().Networkid)
	r.w.Fails("destroy", `first needs these gone from there: instance "stranger"`)
	r.Do("destroyVirtualMachine", "id", stranger, "expunge", "true")
	r.w.Destroy()
}
