package instance

import (
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/path"

	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/instance"
	"terraform-provider-cloudstack/internal/userdata"
)

// Only a reset clears user data, and of the stock roles only root administrators may call it. An update
// ignores empty values, so for everyone else these stand in for no content and no variables.
var (
	blankContent   = userdata.Content("\n")
	blankVariables = map[string]string{blankVariable: "true"}
)

const (
	blankVariable = "terraform-no-variables"
	resetCommand  = "resetUserDataForVirtualMachine"
)

// replaceUserData sets the content, the ID and the variables, and returns what it sent.
func (e *updater) replaceUserData(ctx context.Context) (instance.InstanceUserData, error) {
	data := e.declaredUserData()
	// A refusal costs less than asking the server for the caller's rights.
	if err := e.Client.Instances.ResetUserData(ctx, e.vm, data); !api.IsUnavailable(err) {
		return data, err
	}
	// The server reports variables only beside an ID.
	if len(data.Details) == 0 && (e.vm.Userdatadetails != "" || values.IsSet(e.m.UserDataDetails)) {
		data.Details = blankVariables
	}
	if data.Base64 != "" || data.ID != "" || !e.m.hasOwn() {
		return data, e.overwriteUserData(ctx, data)
	}
	if restored, err := e.restoreLinkedUserData(ctx, data); restored || err != nil {
		return data, err
	}
	data.Base64 = blankContent.Base64()
	return data, e.overwriteUserData(ctx, data)
}

func (e *updater) overwriteUserData(ctx context.Context, data instance.InstanceUserData) error {
	u := &instance.InstanceUpdate{UserDataDetails: data.Details}
	values.SetNonEmpty(data.Base64, u.SetUserdata)
	values.SetNonEmpty(data.ID, u.SetUserdataid)
	return e.latest(e.Client.Instances.UpdateInstance(ctx, e.vm, u))
}

// restoreLinkedUserData sends an update without content, which brings back the template's, and reports whether
// there was any. A template that cannot be read may be deleted, or have no link, so only the outcome tells.
func (e *updater) restoreLinkedUserData(ctx context.Context, data instance.InstanceUserData) (bool, error) {
	template, err := e.linkingTemplate(ctx)
	if err != nil || template == nil {
		return false, err
	}
	own := heldBy(e.vm)
	if err := e.overwriteUserData(ctx, data); err != nil {
		return false, err
	}
	if err := e.fetch(ctx); err != nil {
		return false, err
	}
	linked, err := e.Client.Images.RegisteredContent(ctx, template.Projectid, template.Userdataid)
	return !heldBy(e.vm).Equal(own) || linked == own.Base64(), err
}

// offerLongUserData sends content that a stock server refuses while the instance still runs, so that a refusal
// costs no restart. The server's limit cannot be read. The content is sent again, and recorded, within the stop.
func (e *updater) offerLongUserData(ctx context.Context) error {
	content := e.declaredUserData().Base64
	if len(content) <= instance.StockUserDataLength || !e.changesUserData() || e.rebuilds() || e.vm.State != instance.StateRunning {
		return nil
	}
	return errs.OnAttribute(e.plan.userDataArgument(), e.overwriteUserData(ctx, instance.InstanceUserData{Base64: content}))
}

// warnOfLongUserData is for a replacement, which meets the server's limit only when the old instance is gone.
func (p planner) warnOfLongUserData() {
	edited := userDataEdited(&p.Prior.userDataModel, &p.Plan.userDataModel, &p.Config.userDataModel)
	if length := len(p.Config.content().Base64()); edited && length > instance.StockUserDataLength {
		p.Response.Diagnostics.AddAttributeWarning(path.Root(p.Config.userDataArgument()), "The server may refuse this much user data",
			fmt.Sprintf("It is %d characters in base64. Unless the cloud has raised vm.userdata.max.length from %d, the new instance cannot be"+
				" created. Compress it with base64gzip().", length, instance.StockUserDataLength))
	}
}

// warnOfKeptUserDataID names the one thing that an update cannot overwrite.
func (p planner) warnOfKeptUserDataID(ctx context.Context) {
	if values.IsSet(p.Prior.UserDataID) && values.IsEmpty(p.Plan.UserDataID) && p.Client.Denies(ctx, resetCommand) {
		p.Response.Diagnostics.AddAttributeWarning(path.Root("userdata_id"), "The old user data cannot be deleted yet",
			fmt.Sprintf("%s stops receiving the user data %s. But your role may not call %s, so the server counts that as in use until the"+
				" instance gets another `userdata_id` or is expunged.", p.Prior.Name.ValueString(), p.Prior.UserDataID.ValueString(), resetCommand))
	}
}
