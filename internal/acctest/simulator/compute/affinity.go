package compute

import (
	"reflect"
	"slices"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
)

var affinityTypes = []string{"host anti-affinity", "host affinity", "non-strict host anti-affinity", "non-strict host affinity"}

type AffinityGroup struct {
	cloud.Record
	groupType string
}

var AffinityGroups = cloud.NewTable[*AffinityGroup](&cloud.Kind{Name: "affinitygroup", Noun: "affinity group", InstanceType: "AffinityGroup"})

// DeletingAffinityGroup is raised before a group goes.
const DeletingAffinityGroup cloud.Event[*AffinityGroup] = "deleting an affinity group"

func affinityPart() cloud.Part {
	return cloud.Part{
		Kinds: []*cloud.Kind{AffinityGroups.Kind},
		Commands: []cloud.Command{
			{
				Name: "createAffinityGroup", Class: "affinitygroup.CreateAffinityGroupCmd",
				Params: cloud.OwnerParams + "name! type! description", Begin: createAffinityGroup,
			},
			{
				Name: "deleteAffinityGroup", Class: "affinitygroup.DeleteAffinityGroupCmd", Subject: "id",
				Params: cloud.OwnerParams + "id:affinitygroup name", Run: deleteAffinityGroup,
			},
			{Name: "listAffinityGroups", Params: cloud.ScopeParams + "id:affinitygroup name type virtualmachineid:vm", Run: listAffinityGroups},
			{Name: "listAffinityGroupTypes", Params: cloud.PageParams, Run: func(r *cloud.Request) (cloud.Body, error) {
				return cloud.Page(r, "affinityGroupType", affinityTypes, func(name string) affinityTypeReply { return affinityTypeReply{name} })
			}},
		},
		Replies: cloud.Replies{"listAffinityGroups": reflect.TypeFor[AffinityGroupReply]()},
	}
}

type affinityTypeReply struct {
	Type string `json:"type"`
}

type AffinityGroupReply struct {
	cloud.IdentityReply
	cloud.OwnerFields
	Description string   `json:"description,omitempty"`
	Type        string   `json:"type,omitempty"`
	VMIDs       []string `json:"virtualmachineIds,omitempty"`
}

// Summary is the group as an instance's reply shows it.
func (g *AffinityGroup) Summary() AffinityGroupReply {
	return AffinityGroupReply{IdentityReply: g.Identity(), OwnerFields: g.Owner.Fields(), Description: g.DisplayText}
}

func describeAffinityGroup(c *cloud.Cloud, g *AffinityGroup) AffinityGroupReply {
	reply := g.Summary()
	reply.Type = g.groupType
	reply.VMIDs = cloud.Each(Members.Ask(c, g), cloud.IDOf)
	return reply
}

func createAffinityGroup(r *cloud.Request) (cloud.Work, error) {
	owner, err := r.Owner()
	switch {
	case err != nil:
		return cloud.Work{}, err
	case !slices.Contains(affinityTypes, r.Text("type")):
		return cloud.Work{}, cloud.Invalid("Unable to create affinity group, invalid affinity group type: %s. Valid values are %v", r.Text("type"), affinityTypes)
	case AffinityGroups.Named(r, owner, r.Text("name")) != nil:
		return cloud.Work{}, cloud.Invalid("Unable to create affinity group, a group with name %s already exists.", r.Text("name"))
	}
	g := AffinityGroups.Insert(r, &AffinityGroup{cloud.Record{Name: r.Text("name"), DisplayText: r.Text("description"), Owner: owner}, r.Text("type")})
	return cloud.Work{
		Created: g,
		Finish:  func() (cloud.Body, error) { return cloud.Wrap("affinitygroup", describeAffinityGroup(r.Cloud, g)) },
		Abandon: func() { AffinityGroups.Remove(r, g) },
	}, nil
}

func deleteAffinityGroup(r *cloud.Request) (cloud.Body, error) {
	g, err := byIDOrName(r, AffinityGroups, "id", "name")
	if err != nil {
		return nil, err
	}
	DeletingAffinityGroup.Raise(r, g)
	AffinityGroups.Remove(r, g)
	return cloud.Success()
}

func listAffinityGroups(r *cloud.Request) (cloud.Body, error) {
	vm := cloud.Arg[Member](r, "virtualmachineid")
	return cloud.Listing[*AffinityGroup, AffinityGroupReply]{
		Key: "affinitygroup", Rows: AffinityGroups.All(r), Reply: cloud.With(r.Cloud, describeAffinityGroup), Scope: cloud.ByOwner,
		Keep:   func(g *AffinityGroup) bool { return vm == nil || vm.BelongsTo(g) },
		Fields: cloud.Fields[*AffinityGroup]{"type": func(g *AffinityGroup) string { return g.groupType }},
	}.Answer(r)
}
