package image_test

import (
	"fmt"
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/simulator"
	"terraform-provider-cloudstack/internal/service/api"
)

func TestATemplateKeepsSeveralTags(t *testing.T) {
	cloud := acctest.New(t, simulator.Options{})
	cloud.Test(resource.TestStep{Config: template("http://images.example.com/a.vhd", `name = "base"`, `tags = { a = "1", b = "2" }`)})
}

// Before 4.19.1, the server's reply does not name the project.
func TestUserDataStaysInItsProjectOnOldReleases(t *testing.T) {
	cloud := acctest.Alone(t, simulator.Options{Version: "4.18.0.0"}).As(simulator.User)
	cloud.ServeInProcess()
	project := cloud.IDOf("listProjects", acctest.Project)
	config := func(name string) string {
		return fmt.Sprintf("resource \"cloudstack_user_data\" %q {\nname = \"a\"\nuserdata = \"#!/bin/a\"\nproject_id = %q\n}\n", name, project)
	}
	w := cloud.Workspace().Configure(config("a"))
	w.Apply()
	w.PlansEmpty()

	id := w.Object("cloudstack_user_data.a").Text("id")
	w = cloud.Workspace().Configure(config("b") + fmt.Sprintf("import {\nto = cloudstack_user_data.b\nid = %q\n}\n", id) +
		fmt.Sprintf("data \"cloudstack_user_data\" \"a\" {\nname = \"a\"\nproject = %q\n}\n", acctest.Project))
	w.Applies("1 imported, 0 added, 0 changed, 0 destroyed")
	acctest.Equal(cloud, "the data source's project", w.Object("data.cloudstack_user_data.a").Text("project_id"), project)
	w.Destroy()
	acctest.Equal(cloud, "left", len(acctest.List[api.Named](cloud, "listUserData", "projectid", project)), 0)
}
