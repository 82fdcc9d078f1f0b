package simulator

import "slices"

var affinityTypes = []string{"host anti-affinity", "host affinity", "non-strict host anti-affinity", "non-strict host affinity"}

type affinityGroup struct {
	record
	groupType string
}

func affinityCommands() []command {
	return []command{
		{name: "createAffinityGroup", class: "affinitygroup.CreateAffinityGroupCmd", params: ownerParams + "name! type! description", begin: createAffinityGroup},
		{name: "deleteAffinityGroup", class: "affinitygroup.DeleteAffinityGroupCmd", subject: "id", params: ownerParams + "id:affinitygroup name", run: deleteAffinityGroup},
		{name: "listAffinityGroups", params: scopeParams + "id:affinitygroup name type virtualmachineid:vm", run: listAffinityGroups},
		{name: "listAffinityGroupTypes", params: pageParams, run: func(r *request) (body, error) {
			return page(r, "affinityGroupType", affinityTypes, func(name string) affinityTypeReply { return affinityTypeReply{name} })
		}},
		{
			name: "updateVMAffinityGroup", class: "affinitygroup.UpdateVMAffinityGroupCmd", subject: "id", run: setAffinityGroups,
			params: "id:vm! affinitygroupids:[]affinitygroup affinitygroupnames:list",
		},
	}
}

type affinityTypeReply struct {
	Type string `json:"type"`
}

type affinityGroupReply struct {
	identityReply
	ownerFields
	Description string   `json:"description,omitempty"`
	Type        string   `json:"type,omitempty"`
	MachineIDs  []string `json:"virtualmachineIds,omitempty"`
}

// summary is the group as a machine's reply shows it.
func (g *affinityGroup) summary() affinityGroupReply {
	return affinityGroupReply{identityReply: g.identity(), ownerFields: g.owner.fields(), Description: g.displayText}
}

func (c *cloud) affinityGroupReply(g *affinityGroup) affinityGroupReply {
	reply := g.summary()
	reply.Type = g.groupType
	reply.MachineIDs = each(where(c.machines, func(m *machine) bool { return slices.Contains(m.affinityGroups, g) }), idOf)
	return reply
}

func createAffinityGroup(r *request) (work, error) {
	owner, err := r.owner()
	switch {
	case err != nil:
		return work{}, err
	case !slices.Contains(affinityTypes, r.text("type")):
		return work{}, invalid("Unable to create affinity group, invalid affinity group type: %s. Valid values are %v", r.text("type"), affinityTypes)
	case ownedBy(r.affinityGroups, owner, r.text("name")) != nil:
		return work{}, invalid("Unable to create affinity group, a group with name %s already exists.", r.text("name"))
	}
	g := insert(r.cloud, &r.affinityGroups, "affinitygroup",
		&affinityGroup{record{name: r.text("name"), displayText: r.text("description"), owner: owner}, r.text("type")})
	return work{
		created: g,
		finish:  func() (body, error) { return wrap("affinitygroup", r.affinityGroupReply(g)) },
		abandon: func() { remove(r.cloud, &r.affinityGroups, g) },
	}, nil
}

// byIDOrName finds the group that a request names in either way.
func byIDOrName[T interface {
	object
	comparable
}](r *request, table []T, idParam, nameParam string) (T, error) {
	var none T
	owner, err := r.owner()
	if err != nil {
		return none, err
	}
	if r.has(idParam) == r.has(nameParam) {
		return none, invalid("Exactly one of %s and %s must be specified", idParam, nameParam)
	}
	if r.has(idParam) {
		return arg[T](r, idParam), nil
	}
	if found := ownedBy(table, owner, r.text(nameParam)); found != none {
		return found, nil
	}
	return none, invalid("Unable to find group %s for account id=%d", r.text(nameParam), owner.number)
}

// chosenGroups resolves the parameters <prefix>ids and <prefix>names to groups of a machine's owner.
func chosenGroups[T interface {
	object
	comparable
}](r *request, table []T, prefix string, owner *account) ([]T, error) {
	if r.has(prefix+"ids") && r.has(prefix+"names") {
		return nil, invalid("%[1]sids parameter is mutually exclusive with %[1]snames parameter", prefix)
	}
	groups := args[T](r, prefix+"ids")
	for _, name := range r.list(prefix + "names") {
		var none T
		group := ownedBy(table, owner, name)
		if group == none {
			return nil, invalid("Unable to find group by name %s", name)
		}
		groups = append(groups, group)
	}
	for _, group := range groups {
		if group.row().owner != owner {
			return nil, denied("Entity %s and the virtual machine belong to different accounts", group.row().name)
		}
	}
	return where(table, func(group T) bool { return slices.Contains(groups, group) }), nil
}

func deleteAffinityGroup(r *request) (body, error) {
	g, err := byIDOrName(r, r.affinityGroups, "id", "name")
	if err != nil {
		return nil, err
	}
	for _, m := range r.machines {
		m.affinityGroups = without(m.affinityGroups, g)
	}
	remove(r.cloud, &r.affinityGroups, g)
	return success()
}

func listAffinityGroups(r *request) (body, error) {
	m := arg[*machine](r, "virtualmachineid")
	return listing[*affinityGroup, affinityGroupReply]{
		key: "affinitygroup", rows: r.affinityGroups, reply: r.affinityGroupReply, scope: byOwner,
		keep:   func(g *affinityGroup) bool { return m == nil || slices.Contains(m.affinityGroups, g) },
		fields: fields[*affinityGroup]{"type": func(g *affinityGroup) string { return g.groupType }},
	}.answer(r)
}

func setAffinityGroups(r *request) (body, error) {
	m := arg[*machine](r, "id")
	if !r.hasAny("affinitygroupids", "affinitygroupnames") {
		return nil, invalid("affinitygroupids parameter or affinitygroupnames parameter must be given")
	}
	if m.state != stopped {
		return nil, invalid("Unable to update affinity groups of the virtual machine %s in state %s; make sure the virtual machine is stopped and not in an error state before updating.", m.id, m.state)
	}
	groups, err := chosenGroups(r, r.affinityGroups, "affinitygroup", m.owner)
	if err != nil {
		return nil, err
	}
	m.affinityGroups = groups
	return wrap("virtualmachine", r.machineReply(m, sections{affinityGroups: true}))
}
