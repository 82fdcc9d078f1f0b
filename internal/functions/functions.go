package functions

import "github.com/hashicorp/terraform-plugin-framework/function"

// All lists the functions.
var All = []func() function.Function{
	NewACLRules,
	NewIPRange,
	NewUserDataEncode,
	NewUserDataHash,
}
