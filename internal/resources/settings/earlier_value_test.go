package settings_test

import (
	"strconv"
	"strings"
	"testing"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/contract"
	"terraform-provider-cloudstack/internal/acctest/simulator"
)

func configured(arguments ...string) string {
	return `resource "cloudstack_configuration" "it" {` + "\n" + contract.Args(arguments...) + "}\n"
}

func TestADestroyBringsBackTheOperatorsValue(t *testing.T) {
	cloud, w := acctest.Administered(t, simulator.Options{})
	cloud.Do("updateConfiguration", "name", globalSetting, "value", "operator@example.com")
	t.Cleanup(func() { cloud.Do("resetConfiguration", "name", globalSetting) })
	w.Configure(configured("name", globalSetting, "value", "first@example.com")).Apply()
	w.Configure(configured("name", globalSetting, "value", "second@example.com")).Apply()
	w.Destroy()
	acctest.Equal(cloud, "the value", valueOf(cloud, globalSetting), "operator@example.com")
}

func TestAWriteOnlyValueIsNeitherShownNorStored(t *testing.T) {
	cloud, w := acctest.Administered(t, simulator.Options{})
	for version, secret := range []string{"first-secret", "second-secret"} {
		output := w.Configure(configured("name", globalSetting, "value_wo", secret, "value_wo_version", strconv.Itoa(version))).Apply()
		acctest.Equal(cloud, "the value", valueOf(cloud, globalSetting), secret)
		acctest.Equal(cloud, "shown", strings.Contains(output+w.Read(acctest.StateFile), secret), false)
		w.PlansEmpty()
	}
	w.Destroy()
	acctest.Equal(cloud, "still set", valueOf(cloud, globalSetting) == "second-secret", false)
}
