package kit

import (
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/userdata"
)

// UserDataFits refuses user data that no server takes.
var UserDataFits = Check("must fit the API's limit", func(value string) error { return userdata.Parse(value).CheckSize() })

// SameUserData keeps the prior value when the content is the same, as text or as base64.
var SameUserData = KeepEquivalent("Text and its base64 are the same content.", func(prior, configured string) bool {
	return userdata.Parse(prior).Equal(userdata.Parse(configured))
})

// UserDataSpelling is Text for user data: it keeps the prior form of the same content.
// Binary content that user data arguments cannot express comes back as base64.
func UserDataSpelling(prior types.String, reported userdata.Content) types.String {
	if Known(prior) && userdata.Parse(prior.ValueString()).Equal(reported) {
		return prior
	}
	value, _ := reported.Argument()
	return Text(prior, value)
}
