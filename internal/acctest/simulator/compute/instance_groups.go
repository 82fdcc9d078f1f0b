package compute

import (
	"reflect"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
)

// InstanceGroup only labels its instances.
type InstanceGroup struct{ cloud.Record }

var instanceGroups = cloud.NewTable[*InstanceGroup](&cloud.Kind{Name: "instancegroup", Noun: "instance group", KeepsRow: true})

func instanceGroupPart() cloud.Part {
	return cloud.Part{
		Kinds: []*cloud.Kind{instanceGroups.Kind},
		Commands: []cloud.Command{
			{Name: "createInstanceGroup", Params: cloud.OwnerParams + "name!", Run: createInstanceGroup},
			{Name: "updateInstanceGroup", Params: "id:instancegroup! name", Run: updateInstanceGroup},
			{Name: "deleteInstanceGroup", Params: "id:instancegroup!", Run: func(r *cloud.Request) (cloud.Body, error) {
				instanceGroups.Remove(r, cloud.Arg[*InstanceGroup](r, "id"))
				return cloud.Success()
			}},
			{Name: "listInstanceGroups", Params: cloud.ScopeParams + "id:instancegroup name", Run: func(r *cloud.Request) (cloud.Body, error) {
				return cloud.Listing[*InstanceGroup, instanceGroupReply]{
					Key: "instancegroup", Rows: instanceGroups.All(r), Reply: (*InstanceGroup).reply, Scope: cloud.ByOwner,
				}.Answer(r)
			}},
		},
		Replies: cloud.Replies{"listInstanceGroups": reflect.TypeFor[instanceGroupReply]()},
	}
}

type instanceGroupReply struct {
	cloud.IdentityReply
	cloud.OwnerFields
	Created string `json:"created"`
}

func (g *InstanceGroup) reply() instanceGroupReply {
	return instanceGroupReply{g.Identity(), g.Owner.Fields(), cloud.Stamp(g.Created)}
}

// InstanceGroupNamed returns an owner's group, which it makes if need be.
func InstanceGroupNamed(c *cloud.Cloud, owner *cloud.Account, name string) *InstanceGroup {
	if g := instanceGroups.Named(c, owner, name); g != nil {
		return g
	}
	return instanceGroups.Insert(c, &InstanceGroup{cloud.Record{Name: name, Owner: owner}})
}

func errGroupExists(name string) error {
	return cloud.Invalid("A group with name %s already exists for the account", name)
}

func createInstanceGroup(r *cloud.Request) (cloud.Body, error) {
	owner, err := r.Owner()
	if err != nil {
		return nil, err
	}
	if instanceGroups.Named(r, owner, r.Text("name")) != nil {
		return nil, errGroupExists(r.Text("name"))
	}
	return cloud.Wrap("instancegroup", InstanceGroupNamed(r.Cloud, owner, r.Text("name")).reply())
}

// updateInstanceGroup takes the group's own name in another letter case for one that is in use.
func updateInstanceGroup(r *cloud.Request) (cloud.Body, error) {
	g := cloud.Arg[*InstanceGroup](r, "id")
	if name := r.Text("name"); name != g.Name && instanceGroups.Named(r, g.Owner, name) != nil {
		return nil, errGroupExists(name)
	}
	r.SetText("name", &g.Name)
	return cloud.Wrap("instancegroup", g.reply())
}
