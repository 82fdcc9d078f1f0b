package infrastructure

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
)

type Cluster struct {
	cloud.Record
	Pod                     *Pod
	hypervisor, clusterType string
	enabled                 bool
	arch                    string
	details                 map[string]string
	accessGroups            []string
}

var Clusters = cloud.NewTable[*Cluster](&cloud.Kind{Name: "cluster", Noun: "cluster", KeepsRow: true})

func clusterPart() cloud.Part {
	return cloud.Part{
		Kinds: []*cloud.Kind{Clusters.Kind},
		Commands: []cloud.Command{
			{Name: "listClusters", Admin: true, Params: placeParams + "id:cluster podid:pod", Run: func(r *cloud.Request) (cloud.Body, error) {
				return cloud.Listing[*Cluster, clusterReply]{
					Key: "cluster", Rows: Clusters.All(r), Reply: cloud.With(r.Cloud, listedCluster),
					Fields: cloud.Fields[*Cluster]{"podid": func(c *Cluster) string { return c.Pod.ID }},
				}.Answer(r)
			}},
			{Name: "addCluster", Admin: true, Run: createCluster,
				Params: accessParam + `arch@4.20 clustername! clustertype! hypervisor! podid:pod! zoneid:zone! allocationstate url username password
			guestvswitchname guestvswitchtype publicvswitchname publicvswitchtype vsmipaddress vsmusername vsmpassword ovm3cluster ovm3pool ovm3vip`},
			{Name: "updateCluster", Admin: true, Params: "id:cluster! clustername clustertype hypervisor allocationstate arch@4.20", Run: updateCluster},
			{Name: "deleteCluster", Admin: true, Params: "id:cluster!", TakesRemoved: true, Run: deleteCluster},
		},
		Replies: cloud.Replies{"listClusters": reflect.TypeFor[clusterReply]()},
	}
}

// placeFields say where a cluster, a host or a pool is.
type placeFields struct {
	cloud.ZoneFields
	PodID   string `json:"podid,omitempty"`
	PodName string `json:"podname,omitempty"`
}

func (p *Pod) fields() placeFields { return placeFields{p.Zone.Fields(), p.ID, p.Name} }

type clusterReply struct {
	cloud.IdentityReply
	placeFields
	Hypervisor      string            `json:"hypervisortype"`
	Type            string            `json:"clustertype"`
	AllocationState string            `json:"allocationstate"`
	ManagedState    string            `json:"managedstate"`
	Arch            string            `json:"arch,omitempty"`
	Details         map[string]string `json:"resourcedetails"`
	accessFields
	ExtensionID   string `json:"extensionid,omitempty"`
	ExtensionName string `json:"extensionname,omitempty"`
}

// ExtensionOf asks for the extension that is registered with a cluster.
const ExtensionOf cloud.Query[*Cluster, *cloud.Record] = "the extension of a cluster"

// listedCluster adds the extension, which only a listing reports.
func listedCluster(in *cloud.Cloud, c *Cluster) clusterReply {
	reply := describeCluster(in, c)
	if found := ExtensionOf.Ask(in, c); len(found) > 0 && c.IsExternal() {
		reply.ExtensionID, reply.ExtensionName = found[0].ID, found[0].Name
	}
	return reply
}

func describeCluster(in *cloud.Cloud, c *Cluster) clusterReply {
	return clusterReply{
		c.Identity(), c.Pod.fields(), c.hypervisor, c.clusterType, stateOf(c.enabled), "Managed",
		cloud.Newer(in, "4.20", c.arch), c.details, accessOf(c.accessGroups), "", "",
	}
}

const defaultArch = "x86_64"

func archOf(r *cloud.Request, absent string) (string, error) {
	arch := cmp.Or(r.Text("arch"), absent)
	if !slices.Contains([]string{defaultArch, "aarch64", "i686"}, arch) {
		return "", cloud.Invalid("Unsupported arch type: %s", arch)
	}
	return arch, nil
}

// external is the hypervisor of a cluster that an extension drives.
const external = "External"

// IsExternal reports a cluster that an extension can be registered with.
func (c *Cluster) IsExternal() bool { return c.hypervisor == external }

func hypervisorOf(r *cloud.Request) string {
	known := []string{Simulator, KVM, XenServer, VMware}
	if r.Knows("4.21") {
		known = append(known, external)
	}
	return cloud.OneOf(r.Text("hypervisor"), known...)
}

func clusterNamed(r *cloud.Request, in *Pod, name string) *Cluster {
	return Clusters.First(r, func(c *Cluster) bool { return c.Pod == in && strings.EqualFold(c.Name, name) })
}

func addCluster(c *cloud.Cloud, pod *Pod, name, hypervisor string) *Cluster {
	return Clusters.Insert(c, &Cluster{
		Record: cloud.Record{Name: name, Zone: pod.Zone}, Pod: pod, hypervisor: hypervisor, clusterType: "CloudManaged", enabled: true, arch: defaultArch,
		details: map[string]string{"cpuOvercommitRatio": "1.0", "memoryOvercommitRatio": "1.0"},
	})
}

// createCluster answers with a list.
func createCluster(r *cloud.Request) (cloud.Body, error) {
	pod := cloud.Arg[*Pod](r, "podid")
	arch, err := archOf(r, defaultArch)
	switch {
	case err != nil:
		return nil, err
	case pod.Zone.ID != r.Text("zoneid"):
		return nil, cloud.Invalid("Pod with specified id doesn't belong to the zone")
	case hypervisorOf(r) == "":
		return nil, cloud.Invalid("Unable to resolve %s to a supported hypervisor type", r.Text("hypervisor"))
	case clusterNamed(r, pod, r.Text("clustername")) != nil:
		return nil, cloud.Uncaught("Unable to create cluster %s in pod and data center with specified ids", r.Text("clustername"))
	}
	c := addCluster(r.Cloud, pod, r.Text("clustername"), hypervisorOf(r))
	c.clusterType, c.enabled = cmp.Or(cloud.OneOf(r.Text("clustertype"), "ExternalManaged"), c.clusterType), wantsEnabled(r, "allocationstate", true)
	c.arch, c.accessGroups = arch, r.List("storageaccessgroups")
	if c.hypervisor == VMware && c.clusterType == "ExternalManaged" {
		if err := discoverVMware(r, c); err != nil {
			return nil, err
		}
	}
	return cloud.Page(r, "cluster", []*Cluster{c}, cloud.With(r.Cloud, describeCluster))
}

func updateCluster(r *cloud.Request) (cloud.Body, error) {
	c := cloud.Arg[*Cluster](r, "id")
	if c.hypervisor == VMware && r.Has("clustername") {
		return nil, cloud.Invalid("Renaming VMware cluster is not supported as it could cause problems if the updated cluster name is not mapped on VCenter.")
	}
	arch, err := archOf(r, c.arch)
	if err != nil {
		return nil, err
	}
	// A host here has the architecture of its cluster.
	if arch != c.arch && Hosts.Any(r, func(h *Host) bool { return h.Cluster == c }) {
		return nil, cloud.Invalid("The cluster has hosts of the architecture %s", c.arch)
	}
	c.arch = arch
	c.Name, c.hypervisor = cmp.Or(r.Text("clustername"), c.Name), cmp.Or(hypervisorOf(r), c.hypervisor)
	c.enabled = wantsEnabled(r, "allocationstate", c.enabled)
	c.clusterType = cmp.Or(cloud.OneOf(r.Text("clustertype"), "CloudManaged", "ExternalManaged"), c.clusterType)
	return cloud.Wrap("cluster", describeCluster(r.Cloud, c))
}

func deleteCluster(r *cloud.Request) (cloud.Body, error) {
	c := cloud.Arg[*Cluster](r, "id")
	if c.Removed {
		return nil, cloud.Uncaught("Cluster: %d does not exist", c.Number)
	}
	if Hosts.Any(r, func(h *Host) bool { return h.Cluster == c }) || Pools.Any(r, func(p *Pool) bool { return p.cluster == c }) {
		return nil, cloud.Uncaught("Cluster: %d cannot be removed. Cluster still has hosts or storage pools", c.Number)
	}
	Clusters.Remove(r, c)
	return cloud.Success()
}
