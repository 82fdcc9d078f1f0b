package storage_test

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/contract"
	"terraform-provider-cloudstack/internal/acctest/simulator"
)

// accountOf returns the arguments that make the account of a role an object's owner.
func accountOf(cloud *acctest.Cloud, role simulator.Role) (name, arguments string) {
	reply, err := cloud.TryAs(role, "listAccounts")
	acctest.Equal(cloud, "listing the account", err, nil)
	account := acctest.Rows[cloudstack.Account](reply)[0]
	return account.Name, contract.Args("account", account.Name, "domain_id", account.Domainid)
}

func TestAVolumeChangesHandsWithItsData(t *testing.T) {
	cloud := acctest.Alone(t, simulator.Options{})
	cloud.ServeInProcess()
	user, ofUser := accountOf(cloud, simulator.User)
	w := cloud.Workspace()
	both := func(owner string, more ...string) *acctest.Workspace {
		const tags = `tags = { a = "1" }`
		return w.Configure(disk("a", small, owner, tags) + volume(cloud, "b", "Small", `name = "b"`, owner, tags) + strings.Join(more, ""))
	}
	both("").Apply()
	ids := []string{w.Object("cloudstack_disk.a").Text("id"), w.Object("cloudstack_volume.b").Text("id")}
	belongTo := func(want string) {
		t.Helper()
		for _, id := range ids {
			v := held[cloudstack.Volume](cloud, "listVolumes", "id", id)
			acctest.Equal(cloud, "the volume's owner", cmp.Or(v.Project, v.Account), want)
			// A real server names a project's hidden account here, whose name holds the project's.
			cloud.Says(cmp.Or(v.Tags[0].Project, v.Tags[0].Account), want)
		}
		w.PlansEmpty()
	}
	both(inProject).Applies("0 added, 2 changed, 0 destroyed")
	belongTo(acctest.Project)
	both(ofUser).Applies("0 added, 2 changed, 0 destroyed")
	belongTo(user)
	both(ofUser+inProject).Fails("plan", "either an account or a project")
	both("project = cloudstack_project.new.id", block("project", "new", `name = "new"`)).Applies("1 added, 2 changed, 0 destroyed")
	belongTo("new")
	w.Destroy()
}

func TestAnAttachedDiskChangesHandsOnlyOnceItIsFree(t *testing.T) {
	cloud := acctest.Alone(t, simulator.Options{})
	cloud.ServeInProcess()
	own, project := acctest.Owner{Cloud: cloud}, cloud.InProject()
	here := own.Instance("here", own.Network("here", "10.1.1.1", "255.255.255.0"))
	there := project.Instance("there", project.Network("there", "10.1.2.1", "255.255.255.0"))
	w := cloud.Workspace()
	attached := func(instance, owner string) *acctest.Workspace {
		return w.Configure(disk("a", small, "attach = true", is("virtual_machine_id", instance), owner))
	}
	attached(here, "").Apply()
	id := w.Object("cloudstack_disk.a").Text("id")

	attached(here, inProject).Fails("apply", "cannot change hands yet", `Error ... attached to instance "here"`)
	snapshot := cloud.Make("createSnapshot", "volumeid", id, "name", "before")
	attached(there, inProject).Fails("apply", "cannot change hands yet", `Error ... this one has snapshot "before"`)
	acctest.Equal(cloud, "the instance after the refusals", factsOf(cloud, id).Instance, "here")

	cloud.Do("deleteSnapshot", "id", snapshot)
	cloud.ResetCalls()
	w.Applies("0 added, 1 changed, 0 destroyed")
	acctest.Equal(cloud, "commands", cloud.Changes(), []string{"detachVolume", "assignVolume", "attachVolume"})
	acctest.Equal(cloud, "the instance", factsOf(cloud, id).Instance, "there")
	w.PlansEmpty()
	w.Destroy()
}

func TestAUserWhoCannotMoveADiskIsToldThatItWillBeErased(t *testing.T) {
	cloud := acctest.Alone(t, simulator.Options{}).As(simulator.User)
	cloud.ServeInProcess()
	w := cloud.Workspace().Configure(disk("a", small))
	w.Apply()
	cloud.Says(w.Configure(disk("a", small, inProject)).Run("plan"), `Volume "a" will be erased`)
}

func TestVolumeOwnersAnswerLikeTheServer(t *testing.T) {
	contract.Compare(t, "volume_owners", func(s *contract.Script) {
		own, tenant := s.Account(), s.Tenant()
		volume, used := s.Volume(), s.UsedVolume()
		s.Do("createTags", "resourceids", volume, "resourcetype", "Volume", "tags[0].key", "a", "tags[0].value", "1")
		s.Twice("assignVolume", "volumeid", volume, "accountid", tenant.Id)
		v := contract.One[cloudstack.Volume](s.Site, "listVolumes", "id", volume)
		s.Note("the volume and its tag have moved", fmt.Sprint(v.Account == tenant.Name, v.Tags[0].Account == tenant.Name))
		s.Send("assignVolume", "volumeid", volume)
		s.Do("assignVolume", "volumeid", volume, "accountid", own.Id)

		s.Send("assignVolume", "volumeid", used, "accountid", tenant.Id)
		s.Parent("createSnapshot", "deleteSnapshot", "volumeid", used)
		instance := contract.One[cloudstack.Volume](s.Site, "listVolumes", "id", used).Virtualmachineid
		s.Do("detachVolume", "id", used)
		s.Send("assignVolume", "volumeid", used, "accountid", tenant.Id)
		s.Do("attachVolume", "id", used, "virtualmachineid", instance)
	}, contract.Without(contract.OrdinaryUser, "the command is for administrators"))
}
