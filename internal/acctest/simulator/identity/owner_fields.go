package identity

import "terraform-provider-cloudstack/internal/acctest/simulator/cloud"

// FieldsWithAccount is the owner in those replies that name a project's hidden account beside the project.
func FieldsWithAccount(owner *cloud.Account) cloud.OwnerFields {
	fields := owner.Fields()
	if owner != nil {
		fields.Account = owner.Name
	}
	return fields
}
