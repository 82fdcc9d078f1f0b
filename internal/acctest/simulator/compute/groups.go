package compute

import (
	"slices"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
)

// Member is an instance, as its groups see it.
type Member interface {
	cloud.Object
	BelongsTo(group cloud.Object) bool
}

// Members finds the instances in an affinity group or a security group.
const Members cloud.Query[cloud.Object, Member] = "members of a group"

// byIDOrName finds the group that a request names in either way.
func byIDOrName[T cloud.Comparable](r *cloud.Request, groups cloud.Table[T], idParam, nameParam string) (T, error) {
	var none T
	owner, err := r.Owner()
	if err != nil {
		return none, err
	}
	if r.Has(idParam) == r.Has(nameParam) {
		return none, cloud.Invalid("Exactly one of %s and %s must be specified", idParam, nameParam)
	}
	if r.Has(idParam) {
		return cloud.Arg[T](r, idParam), nil
	}
	if found := groups.Named(r, owner, r.Text(nameParam)); found != none {
		return found, nil
	}
	return none, cloud.Invalid("Unable to find group %s for account id=%d", r.Text(nameParam), owner.Number)
}

// ChosenGroups resolves the parameters <prefix>ids and <prefix>names to groups of an instance's owner.
func ChosenGroups[T cloud.Comparable](r *cloud.Request, groups cloud.Table[T], prefix string, owner *cloud.Account) ([]T, error) {
	if r.Has(prefix+"ids") && r.Has(prefix+"names") {
		return nil, cloud.Invalid("%[1]sids parameter is mutually exclusive with %[1]snames parameter", prefix)
	}
	chosen := cloud.Args[T](r, prefix+"ids")
	for _, name := range r.List(prefix + "names") {
		var none T
		group := groups.Named(r, owner, name)
		if group == none {
			return nil, cloud.Invalid("Unable to find group by name %s", name)
		}
		chosen = append(chosen, group)
	}
	for _, group := range chosen {
		if group.Row().Owner != owner {
			return nil, cloud.Denied("Entity %s and the virtual machine belong to different accounts", group.Row().Name)
		}
	}
	return groups.Where(r, func(group T) bool { return slices.Contains(chosen, group) }), nil
}
