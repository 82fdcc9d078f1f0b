package infrastructure

import (
	"errors"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
)

// The server takes the credentials of Ceph and SMB storage only inside the URL. Marking `url` as
// sensitive would break outputs of the whole resource, so they have an argument of their own.

// urlNote ends the description of a storage URL.
const urlNote = " Another URL forces a replacement. The URL of a new object must not hold a password: use `credentials_wo`." +
	" Taking the credentials out of it changes nothing on the server."

func credentials() schema.StringAttribute {
	return schema.StringAttribute{
		MarkdownDescription: "The credentials that the server expects inside `url`, kept out of the plan and the state: `user:key` for Ceph," +
			" or `user=name&password=secret&domain=name` for SMB. They are sent only at creation.",
		Optional: true, WriteOnly: true, Validators: []validator.String{validate.NotEmpty},
	}
}

func checkNoPassword(url types.String) error {
	if _, passwords := api.SplitPasswords(url.ValueString()); len(passwords) == 0 {
		return nil
	}
	// The error names no attribute, since the CLI would quote its line.
	return errors.New("`url` holds a password, which would show in plans and stay in state; move the credentials to `credentials_wo`")
}

// movesStorage reports an edit that does more than take the credentials out of a URL.
func movesStorage(prior, planned types.String) bool {
	bare, passwords := api.SplitPasswords(prior.ValueString())
	return values.HasChange(prior, planned) && (len(passwords) == 0 || bare != planned.ValueString())
}

func withCredentials(o *kit.Operation, url types.String) string {
	credentials := o.Secret("credentials", types.StringNull())
	scheme, rest, _ := strings.Cut(url.ValueString(), "://")
	switch {
	case credentials.IsNull():
		return url.ValueString()
	case strings.EqualFold(scheme, "cifs") || strings.EqualFold(scheme, "smb"):
		return url.ValueString() + "?" + credentials.ValueString()
	}
	return scheme + "://" + credentials.ValueString() + "@" + rest
}
