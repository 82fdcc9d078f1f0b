package provider_test

import (
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-testing/helper/resource"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/simulator"
	"terraform-provider-cloudstack/internal/provider"
)

func TestTheFastPathAgreesWithTheFramework(t *testing.T) {
	cloud, audit := acctest.New(t, simulator.Options{}), &provider.Audit{T: t}
	old := acctest.Network("front", "10.1.1.0/24") +
		acctest.Instance("old", "front", `user_data = "#!/bin/sh"`, `security_group_ids = []`, `tags = { a = "1" }`, `details = { keyboard = "uk" }`)
	full := old + acctest.Instance("new", "front", `user_data_wo = "#!/bin/sh"`, `user_data_wo_version = 1`, `volume_tags = { a = "1" }`,
		`associate_public_ip_address = true`, `timeouts { create = "1m" }`, `data_disk { disk_offering = "Small" }`)
	steps := []resource.TestStep{
		acctest.Unchanged(old),
		{Config: full},
		{Config: full, PreConfig: func() {
			cloud.Do("updateVirtualMachine", "id", cloud.ID("cloudstack_instance.old"), "userdata", "IyEvYmluL290aGVy")
			cloud.Do("detachVolume", "id", cloud.Attribute("cloudstack_instance.new", "data_disk.0.volume_id"))
		}, ConfigPlanChecks: acctest.InPlace("cloudstack_instance.old", "cloudstack_instance.new")},
		{Config: full, PreConfig: func() {
			cloud.Do("destroyVirtualMachine", "id", cloud.ID("cloudstack_instance.old"), "expunge", "true")
		}},
	}
	for i := range steps {
		steps[i].ProtoV6ProviderFactories = map[string]func() (tfprotov6.ProviderServer, error){"cloudstack": func() (tfprotov6.ProviderServer, error) {
			return audit.Server(func(name string) string { return cloud.Env[name] })
		}}
	}
	cloud.Test(append([]resource.TestStep{cloud.Legacy(old)}, steps...)...)
	for _, method := range []string{"UpgradeState", "Validate", "Read", "Plan"} {
		_, answered := audit.Answered.Load(method)
		acctest.Equal(cloud, "the fast path answered "+method, answered, true)
	}
}

func TestTheFastPathCanBeTurnedOff(t *testing.T) {
	cloud := acctest.New(t, simulator.Options{})
	for value, want := range map[string]bool{"": true, "true": true, "false": false, "0": false} {
		cloud.Env["CLOUDSTACK_FAST_PATH"] = value
		acctest.Equal(cloud, "fast path with "+value, provider.HasFastPath(t, func(name string) string { return cloud.Env[name] }), want)
	}
	cloud.Env["CLOUDSTACK_FAST_PATH"] = "never"
	w := cloud.Workspace().Configure(acctest.Network("front", "10.1.1.0/24") + acctest.Instance("web", "front"))
	w.Fails("plan", `CLOUDSTACK_FAST_PATH must be true or false, not "never"`)
	cloud.Env["CLOUDSTACK_FAST_PATH"] = "false"
	w.Apply()
	w.PlansEmpty()
}
