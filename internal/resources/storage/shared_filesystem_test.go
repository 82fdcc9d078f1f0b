package storage_test

import (
	"fmt"
	"testing"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/contract"
	"terraform-provider-cloudstack/internal/acctest/live"
	"terraform-provider-cloudstack/internal/acctest/simulator"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/storage"
)

const listFileSystems = "listSharedFileSystems"

func fileServerParams(name, memory string) []string {
	return []string{"name", name, "displaytext", name, "cpunumber", "2", "cpuspeed", "500", "memory", memory, "offerha", "true"}
}

// fileServerOffering makes a service offering that a shared file system can have.
func fileServerOffering(s *contract.Site, memory string) api.Named {
	name := s.ParentName()
	return api.Named{ID: s.ParentByRoot("createServiceOffering", "deleteServiceOffering", fileServerParams(name, memory)...), Name: name}
}

func TestSharedFileSystemContract(t *testing.T) {
	type fileSystem = storage.FileSystem
	contract.Run(t, "cloudstack_shared_filesystem", func(s *contract.Site) contract.Spec[fileSystem] {
		small, large, network := fileServerOffering(s, "1024"), fileServerOffering(s, "1536"), s.Network(1)
		name, renamed, custom := s.Name("files"), s.Name("renamed"), contract.Args("disk_offering", simulator.CustomDisk)
		return contract.Spec[fileSystem]{
			Find: contract.Named[fileSystem](s, listFileSystems),
			Facts: func(fs fileSystem) []string {
				return []string{fs.Name, fs.Description, fs.Serviceofferingname, fs.Diskofferingname, fmt.Sprint(storage.FileSystemGiB(&fs)), fs.Filesystem, fs.State}
			},
			Check: func(fs fileSystem, state acctest.Object) {
				contract.Equal(s, "the export", state.Text("ip_address")+":"+state.Text("path"), fs.Nic[0].Ipaddress+":/export")
			},
			Config: s.InProject() + contract.Args("zone", s.Zone, "network_id", network),
			Create: contract.Stage{
				Config: contract.Args("name", name, "description", "first", "service_offering", small.Name, "disk_offering", s.SmallDisk),
				Alike:  contract.Args("name", name, "description", "first", "service_offering", small.ID, "disk_offering", s.SmallDisk, "filesystem", "xfs"),
				Facts:  []string{name, "first", small.Name, s.SmallDisk, fmt.Sprint(s.DiskGiB(s.SmallDisk)), "XFS", "Ready"},
			},
			Edit: contract.Stage{
				Config: custom + contract.Args("name", renamed, "service_offering", large.Name, "size", "30", "power_state", "running"),
				Facts:  []string{renamed, "", large.Name, simulator.CustomDisk, "30", "XFS", "Ready"},
			},
			Drift: func(fs fileSystem) {
				s.Do("stopSharedFileSystem", "id", fs.Id)
				s.Do("updateSharedFileSystem", "id", fs.Id, "description", "drifted")
			},
			Delete: func(fs fileSystem) { s.Do("destroySharedFileSystem", "id", fs.Id, "forced", "true", "expunge", "true") },
			Samples: contract.Samples{
				"name":              contract.Texts(name, renamed),
				"description":       contract.Texts("first", "second"),
				"network_id":        contract.Another(network, func() string { return s.Network(2) }),
				"service_offering":  contract.Texts(small.Name, large.Name),
				"disk_offering":     contract.Texts(s.SmallDisk, s.MediumDisk).Beside("size = null"),
				"size":              contract.Values("8", "9").Beside(custom),
				"filesystem":        contract.Texts("EXT4", "XFS"),
				"power_state":       contract.Texts("stopped", "running"),
				"expunge":           contract.Flag(),
				"delete_protection": contract.Untried("a protected file system cannot be cleared away after a move"),
			},
		}
	}, contract.Since("4.20.0.0"))
}

// fileServer is a user's network and two offerings, and the workspace of a file system there.
type fileServer struct {
	*acctest.Cloud
	w         *acctest.Workspace
	network   string
	offerings []string
}

func newFileServer(t *testing.T) fileServer {
	cloud := acctest.New(t, simulator.Options{}).Needs("4.20")
	var offerings []string
	for _, memory := range []string{"1024", "1536"} {
		id := cloud.Make("createServiceOffering", fileServerParams(live.NewPrefix()+memory, memory)...)
		offerings = append(offerings, id)
	}
	cloud = cloud.As(simulator.User)
	cloud.ServeInProcess()
	return fileServer{cloud, cloud.Workspace(), acctest.Owner{Cloud: cloud}.Network("lan", "10.1.1.1", "255.255.255.0"), offerings}
}

func (f fileServer) with(offering string, arguments ...string) *acctest.Workspace {
	arguments = append(arguments, `name = "files"`, inZone, is("network_id", f.network), is("service_offering", offering))
	return f.w.Configure(block("shared_filesystem", "it", arguments...))
}

func (f fileServer) held() storage.FileSystem {
	return acctest.One[storage.FileSystem](f.Cloud, listFileSystems)
}

func TestASharedFileSystemKeepsItsFiles(t *testing.T) {
	f := newFileServer(t)
	const custom = `disk_offering = "Custom"`
	offering := f.offerings[0]
	f.with(offering, custom).Fails("plan", "needs `size`")
	f.with(offering, small, "size = 7").Fails("plan", "gives 5 GiB")
	f.with(offering, custom, "size = 8").Apply()
	id := f.held().Id

	f.with(offering, custom, "size = 7").Fails("plan", "cannot shrink from 8 to 7 GiB")
	f.with(offering, small).Fails("plan", "cannot shrink from 8 to 5 GiB")
	f.Says(f.with(offering, custom, "size = 8", `filesystem = "EXT4"`).Run("plan"), `Shared file system "files" will be erased`)
	f.with(simulator.MediumOffering, custom, "size = 8", `filesystem = "EXT4"`).Fails("plan", "with high availability")
	output, _ := f.with(offering, `disk_offering = "Custm"`, "size = 8").Try("plan", "-replace=cloudstack_shared_filesystem.it")
	f.Says(output, `no disk offering is named "Custm"`)

	// The hypervisor Simulator moves no storage of a running instance, without which the server finds no pool.
	f.ResetCalls()
	f.Says(f.with(offering, custom, "size = 9").Apply(), "may be restarted")
	const reshape = "changeSharedFileSystemDiskOffering"
	acctest.Equal(f.Cloud, "commands", f.Changes(), []string{reshape, "stopSharedFileSystem", reshape, "startSharedFileSystem"})

	f.Do("resizeVolume", "id", f.held().Volumeid, "size", "10")
	f.Says(f.with(offering, custom, "size = 9", "delete_protection = true").Apply(), "is larger than configured")
	const protected = "has delete protection enabled"
	f.w.Fails("destroy", protected)
	output, _ = f.w.Try("apply", "-auto-approve", "-replace=cloudstack_shared_filesystem.it")
	f.Says(output, protected)
	acctest.Equal(f.Cloud, "the file system", []string{f.held().Id, f.held().State}, []string{id, "Ready"})

	f.with(offering, custom, "size = 10", "expunge = false").Apply()
	f.w.Destroy()
	acctest.Equal(f.Cloud, "the state without expunge", f.held().State, "Destroyed")
	f.Do("expungeSharedFileSystem", "id", id)
}

func TestASharedFileSystemRunsAgainAfterAFailedEdit(t *testing.T) {
	f := newFileServer(t)
	f.with(f.offerings[0], small).Apply()
	f.Inject(simulator.Fault{Match: simulator.Command("changeSharedFileSystemServiceOffering"), Times: 1, JobCode: 530, JobText: "no host has room"})
	f.with(f.offerings[1], small).Fails("apply", "will be restarted", "no host has room")
	acctest.Equal(f.Cloud, "after the failure", []string{f.held().State, f.held().Serviceofferingid}, []string{"Ready", f.offerings[0]})

	f.Inject(simulator.Fault{Match: simulator.Command("startSharedFileSystem"), Times: 1, JobCode: 530, JobText: "the host is busy"})
	f.w.Fails("apply", "the host is busy")
	f.w.Apply()
	acctest.Equal(f.Cloud, "after the next apply", []string{f.held().State, f.held().Serviceofferingid}, []string{"Ready", f.offerings[1]})

	// A destroy that was planned before somebody else destroyed it still has to expunge it.
	f.w.Run("plan", "-destroy", "-out=stale")
	f.Do("destroySharedFileSystem", "id", f.held().Id, "forced", "true")
	f.w.Run("apply", "stale")
	acctest.Equal(f.Cloud, "left", len(acctest.List[api.Named](f.Cloud, listFileSystems)), 0)
}

func TestASharedFileSystemIsRefusedInADomainsNetwork(t *testing.T) {
	acctest.SimulatorOnly(t, "it takes the simulator's shared network")
	f := newFileServer(t)
	f.network = acctest.One[api.Named](f.Cloud, "listNetworks", "keyword", simulator.SharedNetwork).ID
	f.with(f.offerings[0], small).Fails("plan", "is shared by a whole domain")
}

func TestSharedFileSystemsAnswerLikeTheServer(t *testing.T) {
	contract.Compare(t, "shared_filesystems", func(s *contract.Script) {
		small, large, network := fileServerOffering(s.Site, "1024").ID, fileServerOffering(s.Site, "1536").ID, s.Network(1)
		fixed, custom := s.IDOf("listDiskOfferings", s.SmallDisk), s.IDOf("listDiskOfferings", simulator.CustomDisk)
		create := func(offering string, more ...string) string {
			return s.Send("createSharedFileSystem", append(more, "name", s.Name("files"), "zoneid", s.ZoneID(), "networkid", network,
				"serviceofferingid", offering, "diskofferingid", fixed, "filesystem", "xfs")...).ID
		}
		create(s.IDOf("listServiceOfferings", s.SmallOffering))
		create(small, "size", "7")
		id := create(small)
		s.Send(listFileSystems, "id", id)
		s.Twice("updateSharedFileSystem", "id", id, "description", "first")
		s.Send("changeSharedFileSystemServiceOffering", "id", id, "serviceofferingid", large)
		s.Send("changeSharedFileSystemDiskOffering", "id", id, "size", "8")
		s.Send("changeSharedFileSystemDiskOffering", "id", id, "diskofferingid", custom, "size", "8")
		s.Send("destroySharedFileSystem", "id", id)
		s.Send("expungeSharedFileSystem", "id", id)
		s.Twice("stopSharedFileSystem", "id", id)
		s.Twice("changeSharedFileSystemDiskOffering", "id", id, "diskofferingid", custom, "size", "8")
		s.Send("changeSharedFileSystemDiskOffering", "id", id, "diskofferingid", fixed)
		s.Send("changeSharedFileSystemServiceOffering", "id", id, "serviceofferingid", large)
		s.Twice("startSharedFileSystem", "id", id)
		s.Twice("destroySharedFileSystem", "id", id, "forced", "true")
		s.Send(listFileSystems, "id", id)
		s.Send("deleteNetwork", "id", network)

		// The name of the destroyed one is taken only for a request that names the domain.
		create(small, "account", s.Account().Name, "domainid", s.Account().Domainid)
		s.Twice("destroySharedFileSystem", "id", create(small), "forced", "true", "expunge", "true")
		s.Twice("expungeSharedFileSystem", "id", id)
		s.Send(listFileSystems, "id", id)
	}, contract.Since("4.20.0.0"))
}
