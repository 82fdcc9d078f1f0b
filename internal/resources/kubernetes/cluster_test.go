package kubernetes_test

import (
	"encoding/pem"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/contract"
	"terraform-provider-cloudstack/internal/acctest/live"
	"terraform-provider-cloudstack/internal/acctest/simulator"
	"terraform-provider-cloudstack/internal/service/kubernetes"
)

const address = "cloudstack_kubernetes_cluster.it"

type trial struct {
	*acctest.Cloud
	w       *acctest.Workspace
	project string
}

// needsNodes skips a test on a live cloud whose instances run no Kubernetes.
func needsNodes(t *testing.T) {
	t.Helper()
	if acctest.Live() && strings.EqualFold(live.InventoryIn(os.Getenv).Hypervisor, simulator.Hypervisor) {
		t.Skip("needs real nodes: on the hypervisor Simulator the server fails to make a control node, and none would answer")
	}
}

func try(t *testing.T, options simulator.Options) trial {
	needsNodes(t)
	return tryWithoutNodes(t, options)
}

func tryWithoutNodes(t *testing.T, options simulator.Options) trial {
	cloud := acctest.New(t, options).As(simulator.User)
	return trial{cloud, cloud.Workspace(), cloud.ProjectOr(simulator.Project)}
}

func (r trial) owner() acctest.Owner {
	return acctest.Owner{Cloud: r.Cloud, Scope: []string{"projectid", r.IDOf("listProjects", r.project)}}
}

// asRoot runs a function as a root administrator.
func (r trial) asRoot(do func()) {
	r.As(simulator.Admin)
	defer r.As(simulator.User)
	do()
}

func (r trial) addOffering(name string, params ...string) {
	r.asRoot(func() { r.Do("createServiceOffering", append(params, "name", name, "displaytext", name)...) })
}

func (r trial) addVersion(name, number, cpus string) {
	r.asRoot(func() {
		r.Do("addKubernetesSupportedVersion", "name", name, "semanticversion", number, "mincpunumber", cpus, "minmemory", "2048",
			"url", "http://images.example.com/"+name+".iso")
	})
}

// with takes argument, value pairs, of which the last for an argument counts. A value that begins with { is HCL.
func (r trial) with(pairs ...string) *acctest.Workspace {
	arguments := map[string]string{"name": "apps", "kubernetes_version": simulator.KubernetesVersion, "service_offering": simulator.KubernetesOffering}
	for pair := range slices.Chunk(pairs, 2) {
		arguments[pair[0]] = pair[1]
	}
	var lines strings.Builder
	for name, value := range arguments {
		if !strings.HasPrefix(value, "{") {
			value = strconv.Quote(value)
		}
		fmt.Fprintln(&lines, name, "=", value)
	}
	return r.w.Configure(`provider "cloudstack" {` + "\n" + contract.Args("project", r.project, "zone", simulator.Zone) + "}\n" +
		`resource "cloudstack_kubernetes_cluster" "it" {` + "\n" + lines.String() + "}\n")
}

func (r trial) cluster() cloudstack.KubernetesCluster {
	return acctest.One[cloudstack.KubernetesCluster](r.Cloud, "listKubernetesClusters", r.owner().Scope...)
}

// edits expects an update in place by these commands, after which nothing is left to do.
func (r trial) edits(verbs string, pairs ...string) string {
	r.ResetCalls()
	output := r.with(pairs...).Apply()
	r.Says(output, "0 added, 1 changed, 0 destroyed")
	acctest.Equal(r.Cloud, "commands", strings.ReplaceAll(strings.Join(r.Changes(), " "), "KubernetesCluster", ""), verbs)
	r.w.PlansEmpty()
	return output
}

func TestAStoppedClusterTakesEveryEditAtOnce(t *testing.T) {
	r := try(t, simulator.Options{})
	r.with("state", "Stopped").Apply()
	edits := []string{"kubernetes_version", simulator.NextKubernetesVersion, "service_offering", simulator.LargeKubernetesOffering, "size", "3"}
	r.edits("scale start scale upgrade scale stop", append(edits, "state", "Stopped", "autoscaling_enabled", "true", "min_size", "2", "max_size", "5")...)
	k := r.cluster()
	acctest.Equal(r.Cloud, "cluster", []string{k.State, k.Kubernetesversionname, k.Serviceofferingname, fmt.Sprint(k.Size, k.Minsize, k.Maxsize)},
		[]string{"Stopped", simulator.NextKubernetesVersion, simulator.LargeKubernetesOffering, "3 2 5"})
	r.Says(r.edits("start scale scale", append(edits, "size", "1", "state", "Running")...), "will lose 2 of its 3 workers")
}

func TestAResizeStopsAClusterOnlyWhereItMust(t *testing.T) {
	t.Parallel()
	for hypervisor, why := range map[string]string{simulator.KVM: "KVM cannot resize running nodes", simulator.VMware: "nodes are not dynamically scalable"} {
		t.Run(hypervisor, func(t *testing.T) {
			r := try(t, simulator.Options{Hypervisor: hypervisor})
			r.with().Apply()
			r.Says(r.edits("stop scale start", "service_offering", simulator.LargeKubernetesOffering), "will be stopped to resize", why)

			remove := r.Inject(simulator.Fault{Match: simulator.Command("scaleKubernetesCluster"), Code: 530, Text: "out of order"})
			r.with().Fails("apply", "out of order")
			acctest.Equal(r.Cloud, "state after the failure", r.cluster().State, "Running")
			remove()
			r.Says(r.edits("stop scale start"), "running nodes cannot shrink")
		})
	}
}

func TestScalableNodesGrowWhileTheyRun(t *testing.T) {
	acctest.SimulatorOnly(t, "it makes the nodes' template scalable")
	r := try(t, simulator.Options{Hypervisor: simulator.VMware, Settings: simulator.On("enable.dynamic.scale.vm")})
	r.asRoot(func() {
		template := r.IDOf("listTemplates", simulator.Template, "templatefilter", "featured", "showunique", "true")
		r.Do("updateTemplate", "id", template, "isdynamicallyscalable", "true")
	})
	r.with().Apply()
	warned := acctest.Saying("will be stopped to resize").MatchString(r.edits("scale", "service_offering", simulator.LargeKubernetesOffering))
	acctest.Equal(r.Cloud, "warned", warned, false)
	for _, next := range [][]string{
		{"slower", "8", "500", "true", "running nodes cannot shrink"},
		{"twin", "8", "500", "true", "can only move to a larger offering"},
		{"static", "10", "500", "false", "does not allow dynamic scaling"},
	} {
		r.addOffering(next[0], "cpunumber", next[1], "cpuspeed", next[2], "memory", "4096", "dynamicscalingenabled", next[3])
		r.Says(r.edits("stop scale start", "service_offering", next[0]), next[4])
	}
	r.edits("stop scale", "service_offering", simulator.LargeKubernetesOffering, "state", "Stopped")
}

func TestAnUpgradeFollowsASecondChangeOfOffering(t *testing.T) {
	r := try(t, simulator.Options{})
	r.addOffering("huge", "cpunumber", "6", "cpuspeed", "1000", "memory", "4096")
	r.addVersion("hungry", "1.31.0", "6")
	r.with("state", "Stopped").Apply()
	r.edits("scale", "state", "Stopped", "service_offering", simulator.LargeKubernetesOffering)
	r.edits("scale start upgrade stop", "state", "Stopped", "service_offering", "huge", "kubernetes_version", "hungry")
}

func TestAClusterMovesToAnotherVersionOfTheSameNumber(t *testing.T) {
	r := try(t, simulator.Options{})
	r.addVersion("rebuilt", strings.TrimPrefix(simulator.KubernetesVersion, "v"), "2")
	r.with().Apply()
	r.edits("upgrade", "kubernetes_version", "rebuilt")
}

func TestAServerThatNodesCannotReachSaysSo(t *testing.T) {
	r := tryWithoutNodes(t, simulator.Options{})
	r.asRoot(func() {
		if !acctest.Live() {
			r.Do("updateConfiguration", "name", "endpoint.url", "value", "http://localhost:8080/client/api")
		}
		if !slices.ContainsFunc(acctest.List[cloudstack.Configuration](r.Cloud, "listConfigurations", "name", "endpoint.url"), func(c cloudstack.Configuration) bool {
			return c.Name == "endpoint.url" && strings.Contains(c.Value, "localhost")
		}) {
			t.Skip("needs a server whose endpoint.url is still localhost")
		}
	})
	r.with().Fails("apply", "`endpoint.url` must be an address that the nodes can reach")
}

func TestSizeDoesNotFightTheAutoscaler(t *testing.T) {
	r := try(t, simulator.Options{})
	autoscaled := []string{"size", "2", "autoscaling_enabled", "true", "min_size", "1", "max_size", "5"}
	r.with(autoscaled...).Apply()
	r.Do("scaleKubernetesCluster", "id", r.cluster().Id, "size", "4")
	r.w.PlansEmpty()
	r.edits("scale", append(autoscaled, "max_size", "6")...)
	acctest.Equal(r.Cloud, "workers", r.cluster().Size, 4)
	r.with(append(autoscaled, "max_size", "1")...).Fails("validate", "a greater `max_size`")
}

func TestOfferingsByTypeOfNodeOutlastOtherEdits(t *testing.T) {
	r := try(t, simulator.Options{})
	large := func(nodeType string) []string {
		return []string{"node_offerings", fmt.Sprintf("{ %s = %q }", nodeType, simulator.LargeKubernetesOffering)}
	}
	holds := func(control, worker string) {
		t.Helper()
		k := kubernetes.Cluster{KubernetesCluster: r.cluster()}
		acctest.Equal(r.Cloud, "offerings", []string{k.NodeOfferings()["control"].Name, k.NodeOfferings()["worker"].Name}, []string{control, worker})
	}
	r.with(large("CONTROL")...).Apply()
	r.edits("scale scale", append(large("CONTROL"), "size", "2", "autoscaling_enabled", "true", "min_size", "1", "max_size", "3")...)
	holds(simulator.LargeKubernetesOffering, simulator.KubernetesOffering)
	r.edits("stop scale start scale", append(large("worker"), "size", "2")...)
	holds(simulator.KubernetesOffering, simulator.LargeKubernetesOffering)
	r.edits("stop scale start", "service_offering", simulator.LargeKubernetesOffering, "size", "2")
	holds(simulator.LargeKubernetesOffering, simulator.LargeKubernetesOffering)
}

func TestThePlanGuardsACluster(t *testing.T) {
	r := try(t, simulator.Options{})
	next := []string{"kubernetes_version", simulator.NextKubernetesVersion}
	r.with(next...).Apply()
	r.Says(r.with().Run("plan"), "The apply fails unless you use -replace")
	r.with().Fails("apply", "cannot be downgraded to 1.30.4")
	r.with("kubernetes_version", simulator.FarKubernetesVersion).Fails("apply", "upgrade it to 1.32 first")
	r.with("kubernetes_version", "1.31.2", "control_nodes_size", "0", "etcd_nodes_size", "0", "keypair", "").Apply()
	r.Says(r.with(append(next, "description", "other", "noderootdisksize", "20")...).Run("plan"),
		"`description` stays \"apps\"", "`noderootdisksize` stays 8", "No changes.")
	r.Says(r.with(append(next, "control_nodes_size", "3")...).Run("plan"), "All its nodes are expunged")
	for _, more := range [][]string{
		{"service_offering", simulator.SmallOffering},
		{"service_offering", simulator.CustomOffering, "name", "replaced"},
		{"node_offerings", `{ control = "` + simulator.SmallOffering + `" }`},
	} {
		r.with(slices.Concat(next, more)...).Fails("plan", "does not suit Kubernetes 1.31.2, which needs a fixed size of at least 2 CPUs and 2048 MiB")
	}
	r.with(append(next, "enable_csi", "true")...).Fails("plan", "`enable_csi` needs CloudStack 4.22")
}

func TestAFailedClusterIsInStateAndItsNamesakeIsNot(t *testing.T) {
	r := try(t, simulator.Options{})
	other := r.owner().CreateInZone("createKubernetesCluster", "name", "apps", "size", "1",
		"serviceofferingid", r.IDOf("listServiceOfferings", simulator.KubernetesOffering),
		"kubernetesversionid", r.Offered("listKubernetesSupportedVersions", simulator.KubernetesVersion))
	remove := r.Inject(simulator.Fault{Match: simulator.Command("createKubernetesCluster"), JobCode: 533})
	r.with().Fails("apply", "insufficient capacity")
	remove()
	r.w.Applies("1 added, 0 changed, 1 destroyed")
	r.w.Destroy()
	acctest.Equal(r.Cloud, "left", r.cluster().Id, other)
}

func TestNewerArgumentsReachTheServer(t *testing.T) {
	r := try(t, simulator.Options{Version: "4.22.0.0", Settings: simulator.On("cloud.kubernetes.cluster.experimental.features.enabled")})
	arguments := []string{
		"network_id", r.Offered("listNetworks", simulator.SharedNetwork), "control_nodes_size", "3",
		"external_load_balancer_ip_address", "203.0.113.5", "enable_csi", "true",
		"docker_registry_url", "https://registry.example.com", "docker_registry_username", "ci",
	}
	r.with(append(arguments, "docker_registry_password", "hunter22")...).Apply()
	calls := r.Calls()
	sent := calls[slices.IndexFunc(calls, simulator.Command("createKubernetesCluster"))].Params
	acctest.Equal(r.Cloud, "sent", []string{sent.Get("externalloadbalanceripaddress"), sent.Get("enablecsi"), sent.Get("dockerregistrypassword")},
		[]string{"203.0.113.5", "true", "hunter22"})
	acctest.Equal(r.Cloud, "project", r.w.Object(address).Text("project"), r.project)
	r.edits("", append(arguments, "docker_registry_password_wo", "hunter22", "docker_registry_password_wo_version", "1")...)
	acctest.Equal(r.Cloud, "password in state", strings.Contains(r.w.Read(acctest.StateFile), "hunter22"), false)
}

func TestASentBackClusterKeepsItsInheritedProject(t *testing.T) {
	r := try(t, simulator.Options{})
	r.with("zone", simulator.Zone).Apply()
	r.w.SentBack("cloudstack_kubernetes_cluster").PlansEmpty()
}

func TestKubeconfigAndDataSourcesLifeCycle(t *testing.T) {
	r := try(t, simulator.Options{})
	r.w.Write("more.tf", `
ephemeral "cloudstack_kubernetes_cluster_config" "it" {
  cluster_id = cloudstack_kubernetes_cluster.it.id
  lifecycle {
    postcondition {
      condition     = startswith(self.client_key, "-----BEGIN RSA PRIVATE KEY-----") && "${self.endpoint}/" == cloudstack_kubernetes_cluster.it.endpoint
      error_message = "This is not the cluster's access."
    }
  }
}`)
	r.with().Apply()
	acctest.Equal(r.Cloud, "read", slices.ContainsFunc(r.Calls(), simulator.Command("getKubernetesClusterConfig")), true)
	acctest.Equal(r.Cloud, "key in state", strings.Contains(r.w.Read(acctest.StateFile), "PRIVATE KEY"), false)

	r.w.Write("more.tf", `
data "cloudstack_kubernetes_cluster" "it" {
  name = "apps"
  zone = "Sandbox-simulator"
}
data "cloudstack_kubernetes_version" "it" { name = data.cloudstack_kubernetes_cluster.it.kubernetes_version }
data "cloudstack_kubernetes_cluster_config" "it" { cluster_id = data.cloudstack_kubernetes_cluster.it.id }`)
	r.w.Apply()
	acctest.Equal(r.Cloud, "version", r.w.Object("data.cloudstack_kubernetes_version.it").Text("semantic_version"), "1.30.4")
	config := r.w.Object("data.cloudstack_kubernetes_cluster_config.it")
	for attribute, content := range map[string]string{"cluster_ca_certificate": "authority", "client_certificate": "client", "client_key": "client"} {
		block, _ := pem.Decode([]byte(config.Text(attribute)))
		acctest.Equal(r.Cloud, attribute, string(block.Bytes), content+r.cluster().Id)
	}
}
