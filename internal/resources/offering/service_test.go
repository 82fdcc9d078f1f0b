package offering_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/contract"
	"terraform-provider-cloudstack/internal/acctest/simulator"
	"terraform-provider-cloudstack/internal/service/api"
)

var smallSize = contract.Args("name", "tiny", "display_text", "Small", "cpu_number", "1", "cpu_speed", "500", "memory", "512")

func rootDisk(tags string) string {
	return "disk_offering = {\n" + contract.Args("cache_mode", "none", "disk_offering_strictness", "false", "provisioning_type", "thin",
		"storage_type", "shared", "root_disk_size", "5", "storage_tags", tags) + "}\n"
}

func importing(address, id string) string {
	return fmt.Sprintf("import {\nto = cloudstack_%s\nid = %q\n}\n", address, id)
}

func heldOffering(cloud *acctest.Cloud, w *acctest.Workspace, address string) serviceOffering {
	return acctest.One[serviceOffering](cloud, "listServiceOfferings", "id", w.Object("cloudstack_"+address).Text("id"))
}

func TestAFormsDiskSettingsAreSentAndRead(t *testing.T) {
	cloud, w := acctest.Administered(t, simulator.Options{})
	const address = "service_offering_fixed.it"
	w.Configure(block(address, smallSize, rootDisk("ssd"))).Apply()
	w.Configure(block(address, smallSize, rootDisk("nvme"))).Applies("0 added, 1 changed, 0 destroyed")
	held := heldOffering(cloud, w, address)
	acctest.Equal(cloud, "tags and link", []string{held.Storagetags, w.Object("cloudstack_" + address).Text("disk_offering_id")}, []string{"nvme", ""})
	cloud.Do("updateServiceOffering", "id", held.Id, "name", "tiny", "storagetags", "hdd")
	w.Applies("0 added, 1 changed, 0 destroyed")

	cloud.Workspace().Configure(importing(address, held.Id) + block(address, smallSize, rootDisk("nvme"))).
		Applies("1 imported, 0 added, 0 changed, 0 destroyed")
	generated := cloud.Workspace().Configure(importing(address, held.Id))
	generated.Run("plan", "-generate-config-out=generated.tf")
	generated.Apply()
	generated.Configure("").Apply("-replace=cloudstack_" + address)
	held = heldOffering(cloud, generated, address)
	acctest.Equal(cloud, "the replacement", fmt.Sprint(held.Storagetags, " ", held.Rootdisksize), "nvme 5")
}

func TestStateThatTookThePrivateDiskOfferingForALinkReplacesNothing(t *testing.T) {
	cloud, w := acctest.Administered(t, simulator.Options{})
	const address = "service_offering_fixed.it"
	cloud.Needs("4.21")
	w.Configure(block(address, smallSize, rootDisk("ssd"))).Apply()
	private := heldOffering(cloud, w, address).Diskofferingid
	state := regexp.MustCompile(`"disk_offering": \{[^}]*\}`).ReplaceAllString(w.Read(acctest.StateFile), `"disk_offering": null`)
	w.Write(acctest.StateFile, regexp.MustCompile(`"disk_offering_id": (null|"")`).ReplaceAllString(state, `"disk_offering_id": "`+private+`"`))

	linked := block(address, smallSize, contract.Args("disk_offering_id", private))
	w.Configure(linked).PlansEmpty()
	output, planned := w.Try("plan", "-replace=cloudstack_"+address)
	acctest.Equal(cloud, "a replacement that would fail is planned", planned, false)
	cloud.Says(output, "no disk offering has the ID ... write those in `disk_offering` instead")

	w.Configure(block(address, smallSize, rootDisk("nvme"))).Applies("0 added, 1 changed, 0 destroyed")
	acctest.Equal(cloud, "tags", heldOffering(cloud, w, address).Storagetags, "nvme")
	w.PlansEmpty()
}

func TestALinkedDiskOfferingKeepsItsTags(t *testing.T) {
	cloud, w := acctest.Administered(t, simulator.Options{})
	diskID := cloud.Make("createDiskOffering", described("fast", "disksize", "5", "tags", "ssd")...)
	linked := smallSize + contract.Args("disk_offering_id", diskID)
	w.Configure(block("service_offering_fixed.it", linked)).Apply()
	w.Configure(block("service_offering_fixed.it", linked, "disk_offering = {\n"+contract.Args("cache_mode", "none", "disk_offering_strictness", "false",
		"provisioning_type", "thin", "storage_type", "shared", "storage_tags", "nvme")+"}")).Fails("plan", "edit its `tags` instead")
	cloud.Do("deleteDiskOffering", "id", diskID)
	w.Configure(block("service_offering_fixed.it", linked)).PlansEmpty()
}

func TestStorageTagsAreEditedWithoutAName(t *testing.T) {
	cloud, w := acctest.Administered(t, simulator.Options{})
	zoneID := cloud.IDOf("listZones", acctest.Zone)
	with := func(tags, zones string) string {
		return block("service_offering.it", smallSize, contract.Args("storage_tags", tags)) +
			block("service_offering_fixed.it", smallSize, rootDisk(tags), zones)
	}
	w.Configure(with("ssd", "")).Apply()
	w.Configure(with("nvme", fmt.Sprintf("zone_ids = [%q]", zoneID))).Applies("0 added, 2 changed, 0 destroyed")
	form := heldOffering(cloud, w, "service_offering_fixed.it")
	acctest.Equal(cloud, "tags and zone", []string{heldOffering(cloud, w, "service_offering.it").Storagetags, form.Storagetags, form.Zoneid},
		[]string{"nvme", "nvme", zoneID})
}

func TestADomainAdministratorManagesAnOfferingOfASubdomain(t *testing.T) {
	cloud, w := acctest.Administered(t, simulator.Options{})
	domainID := cloud.As(simulator.DomainAdmin).Make("createDomain", "name", "branch")
	diskID := cloud.Make("createDiskOffering", described("below", "disksize", "5", "domainid", domainID)...)
	w.Configure(block("service_offering_fixed.it", smallSize)).Fails("plan", "only a root administrator ... set `domain_ids`")
	with := func(tags string) string {
		return block("service_offering_fixed.it", smallSize, rootDisk(tags), fmt.Sprintf("domain_ids = [%q]", domainID)) +
			`data "cloudstack_disk_offering" "it" { name = "below" }`
	}
	w.Configure(with("")).Applies("1 added, 0 changed, 0 destroyed")
	acctest.Equal(cloud, "the disk offering", w.Object("data.cloudstack_disk_offering.it").Text("id"), diskID)
	w.PlansEmpty()
	w.Configure(block("service_offering_fixed.it", smallSize, rootDisk(""), fmt.Sprintf("zone_ids = [%q]", cloud.IDOf("listZones", acctest.Zone)))).
		Fails("plan", "may change an offering's zones", "may open an offering to all domains")
	const allowed = "allow.domain.admins.to.create.tagged.offerings"
	w.Configure(strings.Replace(with("nvme"), `"512"`, `"1024"`, 1)).Fails("plan", "only once "+allowed+" is true")
	own := acctest.One[api.Named](cloud, "listAccounts").ID
	cloud.As(simulator.Admin).Do("updateConfiguration", "name", allowed, "value", "true", "accountid", own)
	cloud.As(simulator.DomainAdmin)
	w.Configure(with("nvme")).Applies("0 added, 1 changed, 0 destroyed")
	w.Destroy()
	acctest.Equal(cloud, "left", acctest.List[api.Named](cloud, "listServiceOfferings", "name", "tiny", "isrecursive", "true"), nil)
}
