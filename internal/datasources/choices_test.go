package datasources_test

import (
	"fmt"
	"testing"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/simulator"
	"terraform-provider-cloudstack/internal/service/api"
)

func TestTheChoicesOfOtherTypesAreFoundByName(t *testing.T) {
	cloud := acctest.New(t, simulator.Options{Settings: simulator.On(simulator.Backups)}).Needs("4.19").As(simulator.User)
	want := []string{
		cloud.Offered("listBackupOfferings", simulator.BackupOffering), cloud.Offered("listObjectStoragePools", simulator.ObjectStore),
		acctest.One[api.Named](cloud, "listOsTypes", "description", simulator.OSType).ID,
	}
	w := cloud.Workspace().Configure(fmt.Sprintf(`
data "cloudstack_backup_offering" "it" { name = %q }
data "cloudstack_object_store" "it" { name = %q }
data "cloudstack_os_type" "it" { description = %q }
`, simulator.BackupOffering, simulator.ObjectStore, simulator.OSType))
	w.Apply()
	var found []string
	for _, kind := range []string{"backup_offering", "object_store", "os_type"} {
		found = append(found, w.Object("data.cloudstack_"+kind+".it").Text("id"))
	}
	acctest.Equal(cloud, "IDs", found, want)
}
