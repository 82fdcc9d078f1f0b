package identity

import (
	"context"
	"maps"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/args"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/private"
	"terraform-provider-cloudstack/internal/kit/sdkv2"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service"
)

// login is a user, as both cloudstack_user and cloudstack_account describe one.
type login struct {
	Username          types.String `tfsdk:"username"`
	Email             types.String `tfsdk:"email"`
	FirstName         types.String `tfsdk:"first_name"`
	LastName          types.String `tfsdk:"last_name"`
	Timezone          types.String `tfsdk:"timezone"`
	Password          types.String `tfsdk:"password"`
	PasswordWriteOnly types.String `tfsdk:"password_wo"`
	PasswordVersion   types.Int64  `tfsdk:"password_wo_version"`
}

// loginFields are the arguments whose edit is certain to update a user. A password is not always sent.
var loginFields = []string{"username", "email", "first_name", "last_name", "timezone"}

var loginArguments = args.Join(
	args.All(args.Facts{Edit: args.InPlace}, loginFields...),
	args.Table{
		"password": {Edit: args.InPlace, Unreported: true, WriteOnly: true, Needed: true},
		"timezone": {Edit: args.InPlace, Default: types.StringValue(""), Irreversible: true},
	},
)

// loginAttributes adds a login's arguments to a schema. whose names the user, as in "The first user's".
func loginAttributes(whose string, attributes map[string]schema.Attribute) map[string]schema.Attribute {
	maps.Copy(attributes, map[string]schema.Attribute{
		"username":   attrs.Required(whose+" login name, unique in the domain.", validate.NotEmpty),
		"email":      attrs.Required(whose+" email address.", validate.NotEmpty),
		"first_name": attrs.Required(whose+" given name.", validate.NotEmpty),
		"last_name":  attrs.Required(whose+" family name.", validate.NotEmpty),
		"timezone":   attrs.OptionalComputed(whose+" time zone, such as `Europe/Berlin`. CloudStack cannot clear it.", validate.Timezone),
		"password": sdkv2.Secret(whose+" password. It is sent at creation and when it is edited here,"+
			" so one that the user has chosen since is left alone.", validate.NotEmpty),
	})
	return attributes
}

func (l *login) set(username, email, firstName, lastName, timezone string) {
	l.Username, l.Email = values.String(l.Username, username), values.String(l.Email, email)
	l.FirstName, l.LastName = values.String(l.FirstName, firstName), values.String(l.LastName, lastName)
	l.Timezone = values.String(l.Timezone, timezone)
}

// loginParams is a request that makes a user.
type loginParams interface {
	SetUsername(string)
	SetEmail(string)
	SetFirstname(string)
	SetLastname(string)
	SetPassword(string)
	SetTimezone(string)
}

func (l *login) describe(o *kit.Operation, p loginParams) {
	p.SetUsername(l.Username.ValueString())
	p.SetEmail(l.Email.ValueString())
	p.SetFirstname(l.FirstName.ValueString())
	p.SetLastname(l.LastName.ValueString())
	p.SetPassword(o.Secret("password", l.Password).ValueString())
	values.SetString(l.Timezone, p.SetTimezone)
}

func (l *login) hasPassword() bool { return !values.IsEmpty(l.Password) || !l.PasswordVersion.IsNull() }

// planPassword checks that an edited password can be sent, or says that an imported user's is only recorded.
func (l *login) planPassword(ctx context.Context, o *kit.Operation, plan *login, writeOnly types.String) {
	edit := loginEdit{writeOnly, private.JustImported(ctx, o.Private, o.Diagnostics)}
	if values.IsSet(edit.newPassword(l, plan)) {
		o.RequireCommand(ctx, o.Diagnostics, path.Root("password"), "updateUser")
	}
	if !l.hasPassword() && plan.hasPassword() && edit.imported {
		o.Diagnostics.AddWarning("The password of "+plan.Username.String()+" is recorded, and not sent",
			"CloudStack does not report passwords, so this import takes it to be right. A later edit changes it on the server.")
	}
}

// loginEdit is what an update knows of a password besides the plan.
type loginEdit struct {
	writeOnly types.String
	// imported is set in the run that imports the user. Any later run sends a password, which does no harm if it is the same.
	imported bool
}

func loginEditOf(ctx context.Context, o *kit.Operation) loginEdit {
	return loginEdit{o.Secret("password", types.StringNull()), private.JustImported(ctx, o.Private, o.Diagnostics)}
}

// newPassword is null unless the configuration has edited the password. Moving it to its write-only form is no edit.
func (e loginEdit) newPassword(prior, plan *login) types.String {
	switch {
	case e.imported && !prior.hasPassword():
	case values.IsSet(plan.Password) && !plan.Password.Equal(prior.Password):
		return plan.Password
	case !plan.PasswordVersion.Equal(prior.PasswordVersion) && !e.writeOnly.Equal(prior.Password):
		return e.writeOnly
	}
	return types.StringNull()
}

// apply takes a user from the prior login to the planned one, and records a password that it has sent.
func (e loginEdit) apply(ctx context.Context, client *service.Client, userID string, prior, plan *login) error {
	var edits values.Changes
	p := &cloudstack.UpdateUserParams{}
	p.SetId(userID)
	edits.String(prior.Username, plan.Username, p.SetUsername)
	edits.String(prior.Email, plan.Email, p.SetEmail)
	edits.String(prior.FirstName, plan.FirstName, p.SetFirstname)
	edits.String(prior.LastName, plan.LastName, p.SetLastname)
	if values.IsSet(plan.Timezone) {
		edits.String(prior.Timezone, plan.Timezone, p.SetTimezone)
	}
	edits.String(types.StringNull(), e.newPassword(prior, plan), p.SetPassword)
	if edits.Any {
		if err := client.Identity.UpdateUser(ctx, p); err != nil {
			return err
		}
	}
	*prior = *plan
	return nil
}

// finish ends the trust that an import gives, once a password is on record.
func (loginEdit) finish(ctx context.Context, o *kit.Operation, now *login) {
	if now.hasPassword() {
		private.Imported.Remove(ctx, o.Private, o.Diagnostics)
	}
}
