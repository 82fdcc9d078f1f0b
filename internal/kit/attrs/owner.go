package attrs

import (
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"

	"terraform-provider-cloudstack/internal/kit/modify"
	"terraform-provider-cloudstack/internal/kit/validate"
)

// Account names another owner than the caller.
func Account() schema.StringAttribute {
	return WithPlanModifiers(OptionalComputed("The account that is to own the object, for an administrator who creates it on a tenant's behalf."+
		" Conflicts with a project. Needs `domain_id`."+
		" Another account forces a replacement; a renamed one does not."), modify.IgnoreCase)
}

// DomainID goes with Account.
func DomainID() schema.StringAttribute {
	return OptionalComputed("The ID of the account's domain. Another domain forces a replacement.", validate.ID)
}

// ProjectID is the project_id argument, which some types of 0.6.0 have in place of project.
func ProjectID() schema.StringAttribute {
	return WithPlanModifiers(OptionalComputed("The ID of the owning project. Defaults to the provider's `project`, unless an account is named."+
		" Changing it forces a replacement.", validate.ID), modify.RequiresReplace)
}
