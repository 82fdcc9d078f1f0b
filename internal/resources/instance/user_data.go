package instance

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/modify"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/instance"
	"terraform-provider-cloudstack/internal/userdata"
)

// The policies of a template's linked user data that limit an instance's own.
const (
	policyAppend = "APPEND"
	policyDeny   = "DENYOVERRIDE"
)

type userDataModel struct {
	UserData          types.String `tfsdk:"user_data"`
	UserDataBase64    types.String `tfsdk:"user_data_base64"`
	UserDataWriteOnly types.String `tfsdk:"user_data_wo"`
	UserDataVersion   types.Int64  `tfsdk:"user_data_wo_version"`
	UserDataHash      types.String `tfsdk:"user_data_hash"`
	UserDataID        types.String `tfsdk:"userdata_id"`
	UserDataDetails   types.Map    `tfsdk:"userdata_details"`
}

// content is the user data given inline. Only a configuration has the write-only form.
func (u *userDataModel) content() userdata.Content {
	if values.IsSet(u.UserDataBase64) {
		// The validator has refused what is not base64.
		content, _ := userdata.Decode(u.UserDataBase64.ValueString())
		return content
	}
	return userdata.Parse(cmp.Or(u.UserData.ValueString(), u.UserDataWriteOnly.ValueString()))
}

func hashOf(content userdata.Content) types.String {
	if len(content) == 0 {
		return types.StringNull()
	}
	return types.StringValue(content.Hash())
}

// holdsLegacyHash reports state in which user_data is 0.6.0's SHA-1, and not content.
func (u *userDataModel) holdsLegacyHash() bool {
	return userdata.LooksLikeLegacyHash(u.UserData.ValueString()) && !u.UserDataHash.Equal(hashOf(u.content()))
}

// hasOwn reports whether the instance has user data besides its template's.
func (u *userDataModel) hasOwn() bool {
	inline := values.IsSet(u.UserData) && u.UserData.ValueString() != userdata.LegacyHash("")
	return inline || values.IsSet(u.UserDataBase64) || values.IsSet(u.UserDataID) || !u.UserDataVersion.IsNull()
}

// withContentOf returns planned user data with the content that only the configuration has.
func (u *userDataModel) withContentOf(written *userDataModel) userDataModel {
	complete := *u
	if !u.UserDataVersion.IsNull() {
		complete.UserDataWriteOnly = written.UserDataWriteOnly
	}
	text := written.UserData.ValueString()
	sameContent := values.IsKnown(u.UserDataHash) && u.UserDataHash.Equal(hashOf(userdata.Parse(text)))
	if u.holdsLegacyHash() && (userdata.LegacyHash(text) == u.UserData.ValueString() || sameContent) {
		complete.UserData = types.StringValue(text)
	}
	return complete
}

func (u *userDataModel) fingerprint() string {
	return fmt.Sprint(u.UserDataHash, u.UserDataID.ValueString(), u.UserDataVersion, userdata.Content(fmt.Sprint(values.ToMap(u.UserDataDetails))).Hash())
}

func (u *userDataModel) userDataArgument() string {
	for _, a := range []argument{
		{"user_data_base64", u.UserDataBase64}, {"user_data_wo_version", u.UserDataVersion},
		{"user_data", u.UserData}, {"userdata_id", u.UserDataID}, {"userdata_details", u.UserDataDetails},
	} {
		if !values.IsEmpty(a.value) {
			return a.name
		}
	}
	return "user_data"
}

// keepLegacyHash plans no change for the argument whose SHA-1 0.6.0 left in state.
var keepLegacyHash = modify.UseStateIfEquivalent("The SHA-1 from 0.6.0 stands for its content.", func(prior, configured string) bool {
	return userdata.LooksLikeLegacyHash(prior) && userdata.LegacyHash(configured) == prior
})

func (p planner) planUserData() {
	prior, plan, config := &p.Prior.userDataModel, &p.Plan.userDataModel, &p.Config.userDataModel
	switch {
	case p.keepsUndeclaredUserData():
		*plan = *prior
	case config.UserData.IsUnknown() || config.UserDataBase64.IsUnknown():
		plan.UserDataHash = unknown
	case !config.UserDataVersion.IsNull():
		plan.UserDataHash = types.StringNull()
	case !p.Creating && p.keepsContent():
		plan.UserDataHash = prior.UserDataHash
		if !config.UserData.IsNull() && !prior.UserData.IsNull() || !prior.hasOwn() && config.UserData.IsNull() {
			plan.UserData = prior.UserData
		}
		if !config.UserDataBase64.IsNull() && !prior.UserDataBase64.IsNull() {
			plan.UserDataBase64 = prior.UserDataBase64
		}
	default:
		// The instance may have drifted from the content that 0.6.0's hash stands for.
		plan.UserData, plan.UserDataHash = values.Coalesce(config.UserData, plan.UserData), hashOf(config.content())
	}
	// Drift is mended in place, since the owner changed nothing.
	if p.Plan.ReplaceOnUserData.ValueBool() && userDataEdited(prior, plan, config) && plan.fingerprint() != p.private.DeclaredUserData {
		for _, name := range []string{"user_data", "user_data_base64", "user_data_hash", "user_data_wo_version", "userdata_id", "userdata_details"} {
			p.RequiresReplaceIf(true, name)
		}
	}
}

// omitted reports a configuration that says nothing of user data.
func (u *userDataModel) omitted() bool {
	return u.UserData.IsNull() && u.UserDataBase64.IsNull() && u.UserDataVersion.IsNull() && u.UserDataID.IsNull() && u.UserDataDetails.IsNull()
}

func (p planner) keepsUndeclaredUserData() bool {
	return !p.Creating && p.private.UndeclaredUserData && p.Config.omitted()
}

// holdsRepacked reports gzip data that the instance has in other bytes. A hash cannot tell that.
func (p planner) holdsRepacked() bool {
	if !p.Config.content().IsGzip() {
		return false
	}
	vm, err := p.live()
	return err == nil && heldBy(vm).Equal(p.Config.content())
}

// keepsContent reports whether the configured inline content is the one in state.
func (p planner) keepsContent() bool {
	prior, written := &p.Prior.userDataModel, p.Config.UserData.ValueString()
	if !prior.holdsLegacyHash() {
		return prior.UserDataVersion.IsNull() && p.Config.content().Equal(prior.content())
	}
	// With ignore_changes, the configuration arrives holding the hash too.
	if written == prior.UserData.ValueString() || values.IsKnown(prior.UserDataHash) && prior.UserDataHash.Equal(hashOf(p.Config.content())) {
		return true
	}
	delivered := prior.UserDataHash.IsNull() || prior.UserDataHash.Equal(hashOf(userdata.SentByLegacy(written)))
	return delivered && values.IsEmpty(p.Config.UserDataBase64) && userdata.LegacyHash(written) == prior.UserData.ValueString() || p.holdsRepacked()
}

// userDataEdited reports a plan that changes what the instance receives.
func userDataEdited(prior, plan, config *userDataModel) bool {
	if values.HasChange(prior.UserDataID, plan.UserDataID) || values.HasChange(prior.UserDataDetails, plan.UserDataDetails) {
		return true
	}
	if prior.UserDataVersion.IsNull() && values.IsKnown(config.UserDataWriteOnly) {
		// Moving the same content out of state is no change.
		return !prior.UserDataHash.Equal(hashOf(config.content()))
	}
	return !prior.UserDataVersion.Equal(plan.UserDataVersion) || !prior.UserDataHash.Equal(plan.UserDataHash) ||
		prior.holdsLegacyHash() && prior.UserDataHash.IsNull() && !prior.UserData.Equal(plan.UserData)
}

func (e *updater) changesUserData() bool {
	return userDataEdited(&e.m.userDataModel, &e.plan.userDataModel, &e.config.userDataModel)
}

// declaredUserData is what to send. It comes from the configuration, and is never 0.6.0's hash.
func (e *updater) declaredUserData() instance.InstanceUserData {
	data := instance.InstanceUserData{Base64: e.config.content().Base64(), ID: e.plan.UserDataID.ValueString(), Details: values.ToMap(e.plan.UserDataDetails)}
	if e.vm != nil && e.plan.holdsLegacyHash() && e.config.UserData.Equal(e.plan.UserData) {
		data.Base64 = e.vm.Userdata
	}
	return data
}

// updateCarriesUserData reports new content that can travel with the other
// settings, since no content, ID or variables have to be cleared.
func (e *updater) updateCarriesUserData() bool {
	return e.changesUserData() && len(e.config.content()) > 0 && !e.plan.holdsLegacyHash() &&
		e.vm.Userdataid == "" && values.IsEmpty(e.m.UserDataDetails) && values.IsEmpty(e.plan.UserDataDetails)
}

func (e *updater) applyUserData(ctx context.Context) error {
	if !e.changesUserData() {
		if e.m.userDataModel = e.plan.userDataModel; !e.plan.UserDataVersion.IsNull() {
			e.private.HeldUserData, e.private.DeclaredUserData = nil, ""
		}
		return nil
	}
	if e.updateCarriesUserData() {
		return nil
	}
	sent, err := e.replaceUserData(ctx)
	if err != nil {
		return errs.OnAttribute(e.plan.userDataArgument(), err)
	}
	e.m.userDataModel = e.plan.userDataModel
	return e.recordSentUserData(ctx, sent)
}

func (e *updater) recordUserData(ctx context.Context) error {
	return e.recordSentUserData(ctx, e.declaredUserData())
}

// recordSentUserData learns what the server holds after a write. It must be asked
// unless that is just the content sent.
func (e *updater) recordSentUserData(ctx context.Context, sent instance.InstanceUserData) error {
	e.private.HeldUserData, e.private.DeclaredUserData = nil, ""
	template, err := e.linkingTemplate(ctx)
	if err != nil {
		return err
	}
	if e.vm.Userdata = sent.Base64; template != nil || sent.ID != "" {
		if err := e.fetch(ctx); err != nil {
			return err
		}
	}
	if e.plan.UserDataVersion.IsNull() {
		return e.takeBaseline(ctx)
	}
	return nil
}

// linkingTemplate returns the instance's template if it has linked user data.
// One that cannot be read may have, and is returned empty.
func (x *machine) linkingTemplate(ctx context.Context) (*cloudstack.Template, error) {
	if x.vm.Templateid == "" {
		return nil, nil
	}
	template, err := x.Client.Images.CachedTemplate(ctx, x.vm.Projectid, x.vm.Templateid)
	if err != nil || template != nil && template.Userdataid == "" {
		return nil, err
	}
	return cmp.Or(template, &cloudstack.Template{}), nil
}

// updateKeepingUserData sends the instance's own user data along where the
// server would otherwise overwrite it with the template's.
func (e *updater) updateKeepingUserData(ctx context.Context, u *instance.InstanceUpdate) error {
	template, err := e.linkingTemplate(ctx)
	if err != nil {
		return err
	}
	switch own := e.declaredUserData(); {
	case e.updateCarriesUserData():
		u.SetUserdata(own.Base64)
	case template == nil:
		return e.latest(e.Client.Instances.UpdateInstance(ctx, e.vm, u))
	case template.Userdatapolicy == policyDeny && e.m.hasOwn():
		return errs.OnAttribute(e.plan.userDataArgument(), fmt.Errorf("the template %q now denies user data of an instance's own, and the server"+
			" would overwrite this instance's with any update. Change the template's `userdata_policy`, or remove the instance's user data", template.Name))
	case template.Userdatapolicy == policyAppend && own.Base64 == e.vm.Userdata && bytes.Contains(heldBy(e.vm), []byte("multipart/")):
		return errs.OnAttribute("user_data", fmt.Errorf("the instance's user data includes that of the template %q, and any update would make"+
			" the server add it again. Set `user_data` to the instance's own part", template.Name))
	case slices.Contains([]string{policyAppend, policyDeny}, template.Userdatapolicy):
		// What the server holds includes the template's share already.
		values.SetNonEmpty(own.Base64, u.SetUserdata)
		values.SetNonEmpty(own.ID, u.SetUserdataid)
	default:
		values.SetNonEmpty(e.vm.Userdata, u.SetUserdata)
	}
	if err := e.latest(e.Client.Instances.UpdateInstance(ctx, e.vm, u)); err != nil {
		return err
	}
	e.m.userDataModel = e.plan.userDataModel
	return e.recordUserData(ctx)
}
