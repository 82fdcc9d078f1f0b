package infrastructure

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
)

// Pool is primary storage, for one host, for a cluster or else for its whole zone.
type Pool struct {
	cloud.Record
	cluster                                *Cluster
	host                                   *Host
	hypervisor, provider, state, tags, url string
	accessGroups                           []string
	bytes, iops                            int
}

var Pools = cloud.NewTable[*Pool](&cloud.Kind{Name: "pool", Noun: "storage pool", InstanceType: "StoragePool", KeepsRow: true})

// StoredVolume is a volume that takes space on a pool.
type StoredVolume struct {
	Deleted bool // it can still be recovered
	Expunge func()
}

// StoredVolumes finds those of a pool.
const StoredVolumes cloud.Query[*Pool, StoredVolume] = "volumes stored on a pool"

const defaultPoolProvider = "DefaultPrimary"

// reportedPoolSize is what a host says of any pool.
const reportedPoolSize = 1024 * cloud.Gibibyte

// PoolOf returns the pool that a zone's volumes are on unless they ask for another, which is its oldest shared one.
func PoolOf(in cloud.Holder, z *cloud.Zone) *Pool {
	return Pools.First(in, func(p *Pool) bool { return p.Zone == z && p.host == nil })
}

// PoolTagged returns the pool for an offering's tags.
func PoolTagged(in cloud.Holder, z *cloud.Zone, tags string) *Pool {
	return cmp.Or(Pools.First(in, func(p *Pool) bool { return p.Zone == z && tags != "" && p.tags == tags }), PoolOf(in, z))
}

// LocalPoolOf returns a host's own pool, or nil.
func LocalPoolOf(in cloud.Holder, h *Host) *Pool {
	return Pools.First(in, func(p *Pool) bool { return p.host == h })
}

func poolPart() cloud.Part {
	const capacity = " capacitybytes:int capacityiops:int "
	return cloud.Part{
		Kinds: []*cloud.Kind{Pools.Kind},
		Commands: []cloud.Command{
			{Name: "listStoragePools", Admin: true, Params: placeParams + "id:pool clusterid:cluster hostid:host@4.19 scope", Run: listPools},
			{Name: "createStoragePool", Admin: true, Run: createPool, Params: capacity +
				"name! url! zoneid:zone! podid:pod clusterid:cluster scope hypervisor provider tags details:map managed:bool storageaccessgroups@4.21.0"},
			{Name: "updateStoragePool", Since: "3.0.0", Admin: true, Params: capacity + "id:pool! name@4.15 tags:list enabled:bool", Run: updatePool},
			{Name: "enableStorageMaintenance", Admin: true, Class: "storage.PreparePrimaryStorageForMaintenanceCmd", Subject: "id", Params: "id:pool!",
				Run: movePool(maintenance, up)},
			{Name: "cancelStorageMaintenance", Admin: true, Class: "storage.CancelPrimaryStorageMaintenanceCmd", Subject: "id", Params: "id:pool!",
				Run: movePool(up, maintenance)},
			{Name: "deleteStoragePool", Admin: true, Params: "id:pool! forced:bool", Run: deletePool},
		},
		Replies: cloud.Replies{"listStoragePools": reflect.TypeFor[poolReply]()},
	}
}

type poolReply struct {
	cloud.IdentityReply
	placeFields
	ClusterID  string `json:"clusterid,omitempty"`
	Address    string `json:"ipaddress,omitempty"`
	Scope      string `json:"scope"`
	Hypervisor string `json:"hypervisor,omitempty"`
	Provider   string `json:"provider"`
	State      string `json:"state"`
	Tags       string `json:"tags,omitempty"`
	Bytes      int    `json:"disksizetotal"`
	IOPS       int    `json:"capacityiops,omitempty"`
	accessFields
}

func (p *Pool) reply() poolReply {
	reply := poolReply{
		p.Identity(), placeFields{ZoneFields: p.Zone.Fields()}, cloud.IDOf(p.cluster), "", "ZONE", p.hypervisor, p.provider, p.state, p.tags,
		cmp.Or(p.bytes, reportedPoolSize), p.iops, accessOf(p.accessGroups),
	}
	if p.cluster != nil {
		reply.placeFields, reply.Scope = p.cluster.Pod.fields(), "CLUSTER"
	}
	if p.host != nil {
		reply.Address, reply.Scope = p.host.address, "HOST"
	}
	return reply
}

func listPools(r *cloud.Request) (cloud.Body, error) {
	return cloud.Listing[*Pool, poolReply]{Key: "storagepool", Rows: Pools.All(r), Reply: (*Pool).reply, Fields: cloud.Fields[*Pool]{
		"clusterid": func(p *Pool) string { return cloud.IDOf(p.cluster) },
		"hostid":    func(p *Pool) string { return cloud.IDOf(p.host) },
		"scope":     func(p *Pool) string { return p.reply().Scope },
	}}.Answer(r)
}

// createPool drops the pod and the cluster of a zone's pool, and the hypervisor of a cluster's. The size that a host reports takes the place of capacitybytes.
func createPool(r *cloud.Request) (cloud.Body, error) {
	p := &Pool{
		Record:   cloud.Record{Name: r.Text("name"), Zone: cloud.Arg[*cloud.Zone](r, "zoneid")},
		provider: cmp.Or(r.Text("provider"), defaultPoolProvider), state: up, tags: r.Text("tags"), url: r.Text("url"),
		accessGroups: r.List("storageaccessgroups"), iops: r.Integer("capacityiops"),
	}
	if strings.EqualFold(r.Text("scope"), "ZONE") {
		if p.hypervisor = hypervisorOf(r); p.hypervisor == "" {
			return nil, cloud.Invalid("Missing parameter hypervisor. Hypervisor type is required to create zone wide primary storage.")
		}
		if p.hypervisor == external {
			return nil, cloud.Uncaught("Zone wide storage pool is not supported for hypervisor type %s", external)
		}
		if !r.Knows("4.20.2") && !Hosts.Any(r, func(h *Host) bool { return h.Zone == p.Zone && h.Usable() && h.Cluster.hypervisor == p.hypervisor }) {
			return nil, cloud.Uncaught("Failed to add data store: it is not accessible to hosts.")
		}
	} else if p.cluster = cloud.Arg[*Cluster](r, "clusterid"); p.cluster == nil || !r.Has("podid") {
		return nil, cloud.Invalid("cluster id and pod id can't be null, if scope is cluster")
	} else if !Hosts.Any(r, func(h *Host) bool { return h.Cluster == p.cluster && h.Usable() }) {
		return nil, cloud.Uncaught("Failed to add data store: No host up to associate a storage pool with in cluster %d", p.cluster.Number)
	}
	if Pools.Any(r, func(other *Pool) bool { return other.url == p.url }) {
		return nil, cloud.Uncaught("Failed to add data store: Storage pool %s already in use by another pod", p.url)
	}
	return cloud.Wrap("storagepool", Pools.Insert(r, p).reply())
}

func updatePool(r *cloud.Request) (cloud.Body, error) {
	p := cloud.Arg[*Pool](r, "id")
	switch {
	case !r.Has("enabled"):
	case r.Flag("enabled") && p.state == disabled:
		p.state = up
	case !r.Flag("enabled") && p.state == up:
		p.state = disabled
	default:
		return nil, cloud.Invalid("Primary storage with id %d cannot be enabled or disabled. Storage pool state : %s", p.Number, p.state)
	}
	r.SetText("name", &p.Name)
	r.SetText("tags", &p.tags)
	p.bytes, p.iops = r.IntegerOr("capacitybytes", p.bytes), r.IntegerOr("capacityiops", p.iops)
	return cloud.Wrap("storagepool", p.reply())
}

func movePool(to, from string) cloud.Handler {
	return func(r *cloud.Request) (cloud.Body, error) {
		p := cloud.Arg[*Pool](r, "id")
		if p.state != from && from == maintenance {
			return nil, cloud.Uncaught("Primary storage with id %d is not ready to complete migration, as the status is: %s", p.Number, p.state)
		}
		if p.state != from {
			return nil, cloud.Invalid("Primary storage with id %d is not ready for migration, as the status is: %s", p.Number, p.state)
		}
		p.state = to
		return cloud.Wrap("storagepool", p.reply())
	}
}

// deletePool, when forced past a deleted volume, expunges the deleted volumes of every pool.
func deletePool(r *cloud.Request) (cloud.Body, error) {
	p := cloud.Arg[*Pool](r, "id")
	stored := StoredVolumes.Ask(r, p)
	live := slices.ContainsFunc(stored, func(v StoredVolume) bool { return !v.Deleted }) || systemVMs.Any(r, func(vm *systemVM) bool { return vm.pool == p })
	switch held := live || len(stored) > 0 && !r.Flag("forced"); {
	case p.state != maintenance:
		return nil, cloud.Invalid("Unable to delete storage due to it is not in Maintenance state, id: %d", p.Number)
	case held && r.Knows("4.20"):
		return nil, cloud.Uncaught("Cannot delete pool %s as there are non-destroyed volumes associated to this pool.", p.Name)
	case held && r.Flag("forced"):
		return nil, cloud.Uncaught("Cannot delete pool %s as there are associated non-destroyed vols for this pool", p.Name)
	case held:
		return nil, cloud.Uncaught("Cannot delete pool %s as there are associated volumes for this pool", p.Name)
	case len(stored) > 0:
		expungeDeletedVolumes(r.Cloud)
	}
	Pools.Remove(r, p)
	return cloud.Success()
}

func expungeDeletedVolumes(c *cloud.Cloud) {
	for _, p := range Pools.All(c) {
		for _, v := range StoredVolumes.Ask(c, p) {
			if v.Deleted {
				v.Expunge()
			}
		}
	}
}
