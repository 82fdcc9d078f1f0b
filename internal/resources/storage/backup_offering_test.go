package storage_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/contract"
	"terraform-provider-cloudstack/internal/acctest/simulator"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/storage"
)

const repositoryPassword = "username=backup,secret=first-Secret-1"

func TestBackupRepositoryContract(t *testing.T) {
	type repository = storage.BackupRepository
	contract.Run(t, "cloudstack_backup_repository", func(s *contract.Site) contract.Spec[repository] {
		s.SkipUnless(s.Serves("addBackupRepository"), "the backup framework")
		name, renamed := s.Name("nas"), s.Name("renamed")
		spec := contract.Spec[repository]{
			Find: contract.Named[repository](s, "listBackupRepositories"),
			Facts: func(r repository) []string {
				return []string{r.Name, r.Type, r.Address, r.Provider, r.MountOptions, fmt.Sprint(r.CrossZone)}
			},
			Config: contract.Args("zone", s.Zone),
			Create: contract.Stage{
				Config: contract.Args("name", name, "type", "nfs", "address", "192.0.2.7:/backups", "mount_options", "vers=4.1"),
				Facts:  []string{name, "nfs", "192.0.2.7:/backups", "nas", "vers=4.1", "false"},
			},
			Edit: contract.Stage{
				Config: contract.Args("name", renamed, "type", "nfs", "address", "192.0.2.8:/backups", "cross_zone_instance_creation", "true"),
				Facts:  []string{renamed, "nfs", "192.0.2.8:/backups", "nas", "", "true"},
			},
			Drift:  func(r repository) { s.Do("updateBackupRepository", "id", r.Id, "address", "192.0.2.9:/backups") },
			Delete: func(r repository) { s.Do("deleteBackupRepository", "id", r.Id) },
			Samples: contract.Samples{
				"name":                         contract.Texts(name, renamed),
				"type":                         contract.Texts("nfs", "cifs"),
				"address":                      contract.Texts("192.0.2.7:/backups", "192.0.2.8:/backups"),
				"backup_provider":              contract.Texts("dummy", "nas"),
				"mount_options":                contract.Texts(repositoryPassword, "username=backup,secret=second-Secret-2"),
				"mount_options_wo":             contract.Texts("username=backup,secret=third-Secret-3", "username=backup,secret=fourth-Secret-4"),
				"cross_zone_instance_creation": contract.Flag(),
			},
		}
		// An older release can only replace a repository, and nothing but a deletion can change it elsewhere.
		if !s.AtLeast("4.22") {
			spec.Edit = contract.Stage{
				Config: contract.Args("name", renamed, "type", "cifs", "address", "//192.0.2.8/backups"), Plans: contract.Replace,
				Facts: []string{renamed, "cifs", "//192.0.2.8/backups", "nas", "", "false"},
			}
			spec.Create.Facts = []string{name, "nfs", "192.0.2.7:/backups", "nas", "", "false"}
			spec.Drift, spec.Mend = spec.Delete, contract.Create
		}
		return spec
	}, contract.ForRootAdmins(), contract.Since("4.20.0.0"), contract.OnRelease("4.22.1.0"))
}

func TestBackupOfferingContract(t *testing.T) {
	type offering = cloudstack.BackupOffering
	contract.Run(t, "cloudstack_backup_offering", func(s *contract.Site) contract.Spec[offering] {
		s.SkipUnless(s.Serves("importBackupOffering"), "the backup framework")
		name, renamed, policy := s.Name("gold"), s.Name("renamed"), s.Name("policy")
		return contract.Spec[offering]{
			Find: contract.Named[offering](s, "listBackupOfferings"),
			Facts: func(o offering) []string {
				return []string{o.Name, o.Description, o.Externalid, fmt.Sprint(o.Allowuserdrivenbackups)}
			},
			Config: contract.Args("zone", s.Zone, "external_id", policy),
			Create: contract.Stage{Config: contract.Args("name", name), Facts: []string{name, name, policy, "true"}},
			Edit: contract.Stage{
				Config: contract.Args("name", renamed, "description", "Nightly", "allow_user_driven_backups", "false"),
				Facts:  []string{renamed, "Nightly", policy, "false"},
			},
			Drift:  func(o offering) { s.Do("updateBackupOffering", "id", o.Id, "description", "drifted") },
			Delete: func(o offering) { s.Do("deleteBackupOffering", "id", o.Id) },
			Samples: contract.Samples{
				"name":                      contract.Texts(name, renamed),
				"description":               contract.Texts("first", "second"),
				"external_id":               contract.Texts(policy, s.Name("other")),
				"allow_user_driven_backups": contract.Flag(),
			},
		}
	}, contract.ForRootAdmins())
}

func repository(arguments ...string) string {
	return block("backup_repository", "it", append(arguments, `name = "nas"`, inZone)...)
}

func TestAnInstanceIsBackedUpToARepositoryOfTheSamePlan(t *testing.T) {
	cloud, w := acctest.Administered(t, simulator.Options{Version: "4.22.1.0", Settings: simulator.On(simulator.Backups)})
	nas := repository(`type = "nfs"`, `address = "192.0.2.7:/backups"`)
	offering := func(externalID string) string {
		return block("backup_offering", "it", `name = "nightly"`, inZone, "external_id = "+externalID)
	}
	policy := instances("", "db") + block("backup_policy", "it", on("db"), "backup_offering = cloudstack_backup_offering.it.name")
	w.Configure(nas + offering("cloudstack_backup_repository.it.id") + policy).Apply()
	w.PlansEmpty()
	cloud.Says(w.Configure(nas+offering(`"another"`)+policy).Run("plan"), `The backup offering "nightly" is in use ... instance "db"`)

	// The server would delete the repository, and leave the offering pointing at nothing.
	id := w.Object("cloudstack_backup_repository.it").Text("id")
	w.Configure(offering(fmt.Sprintf("%q", id))+policy).Fails("apply", `it is used by backup offering "nightly"`)
	acctest.Equal(cloud, "the repository", acctest.One[api.Named](cloud, "listBackupRepositories", "name", "nas").ID, id)
	w.Configure(nas + offering("cloudstack_backup_repository.it.id") + policy).Apply()
	w.Destroy()
}

func TestABackupOfferingIsNotLostToAReplacementThatWouldFail(t *testing.T) {
	cloud, w := acctest.Administered(t, simulator.Options{Settings: simulator.On(simulator.Backups)})
	offering := func(name, externalID string) *acctest.Workspace {
		return w.Configure(block("backup_offering", "it", is("name", name), inZone, is("external_id", externalID)))
	}
	offering("silver", "silver-policy").Apply()
	offering("silver", "silvr-policy").Fails("plan", `has no "silvr-policy" ... gold-policy, silver-policy`)
	offering(simulator.BackupOffering, "gold-policy").Fails("plan", "the zone has another backup offering named")
	offering(simulator.BackupOffering, "silver-policy").Fails("apply", "the zone has another backup offering named")
	cloud.Says(offering("silver", "silver-policy").Destroy(), "1 destroyed")
}

func TestARepositoryOfAnOlderReleaseIsImportedAndNotEdited(t *testing.T) {
	cloud, w := acctest.Administered(t, simulator.Options{Version: "4.20.0.0", Settings: simulator.On(simulator.Backups)})
	id := cloud.Make("addBackupRepository", "name", "nas", "zoneid", cloud.IDOf("listZones", acctest.Zone), "type", "cifs", "provider", "nas",
		"address", "//192.0.2.7/backups", "mountopts", repositoryPassword)
	options := is("mount_options", repositoryPassword)
	w.Configure(repository(`type = "cifs"`, `address = "//192.0.2.7/backups"`, options) +
		fmt.Sprintf("import {\nto = cloudstack_backup_repository.it\nid = %q\n}", id)).Apply()
	w.PlansEmpty()
	w.Configure(repository(`type = "cifs"`, `address = "//192.0.2.8/backups"`, options)).Fails("plan", "needs CloudStack 4.22 ... Put `address` back")
}

func TestARefusalShowsNoMountOptions(t *testing.T) {
	cloud, w := acctest.Administered(t, simulator.Options{Version: "4.22.1.0", Settings: simulator.On(simulator.Backups)})
	cloud.Inject(simulator.Fault{Match: simulator.Command("addBackupRepository"), Code: 530, Text: "DB Exception on: " + repositoryPassword})
	output := w.Configure(repository(`type = "ceph"`, `address = "192.0.2.7:/"`, "mount_options = var.options")+
		fmt.Sprintf("variable \"options\" { default = %q }", repositoryPassword)).Fails("apply", "DB Exception on: (hidden)")
	acctest.Equal(cloud, "the secret in the output", strings.Contains(output, "first-Secret"), false)
}

func TestBackupOfferingsAnswerLikeTheServer(t *testing.T) {
	contract.Compare(t, "backup_offerings", func(s *contract.Script) {
		s.Browse("listBackupProviderOfferings", "zoneid", s.ZoneID())
		imported, _ := s.Twice("importBackupOffering", "name", s.Name("gold"), "description", "Gold", "zoneid", s.ZoneID(),
			"externalid", s.Name("policy"), "allowuserdrivenbackups", "true")
		id, instance := imported.ID, s.Instance(s.Network(1))
		s.Send("updateBackupOffering", "id", id)
		s.Twice("updateBackupOffering", "id", id, "name", s.Name("renamed"))
		s.Send("listBackupOfferings", "id", id)
		s.Do("assignVirtualMachineToBackupOffering", "virtualmachineid", instance, "backupofferingid", id)
		s.Note("instances", len(contract.List[api.Named](s.Site, "listVirtualMachines", "backupofferingid", id)))
		s.Send("deleteBackupOffering", "id", id)
		s.Do("removeVirtualMachineFromBackupOffering", "virtualmachineid", instance, "forced", "true")
		s.Twice("deleteBackupOffering", "id", id)
		s.Send("listBackupOfferings", "id", id)
		if s.AtLeast("4.22") {
			compareRepositories(s)
		}
	}, contract.ForRootAdmins())
}

func compareRepositories(s *contract.Script) {
	common := []string{"name", s.Name("nas"), "zoneid", s.ZoneID(), "type", "nfs", "address", "192.0.2.7:/backups"}
	s.Send("addBackupRepository", common...)
	first, namesake := s.Twice("addBackupRepository", append(common, "provider", "nas", "mountopts", "vers=4.1")...)
	s.Do("deleteBackupRepository", "id", namesake.ID)
	s.Send("listBackupRepositories", "id", first.ID)
	s.Twice("updateBackupRepository", "id", first.ID, "mountopts", "", "crosszoneinstancecreation", "true")
	s.Parent("importBackupOffering", "deleteBackupOffering", "name", s.ParentName(), "description", "NAS", "zoneid", s.ZoneID(),
		"externalid", first.ID, "allowuserdrivenbackups", "true")
	s.Twice("deleteBackupRepository", "id", first.ID)
	s.Send("updateBackupRepository", "id", first.ID, "name", s.Name("gone"))
	s.Send("listBackupRepositories", "id", first.ID)
}
