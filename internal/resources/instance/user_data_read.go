package instance

import (
	"cmp"
	"context"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/userdata"
)

func heldBy(vm *cloudstack.VirtualMachine) userdata.Content {
	if content, err := userdata.Decode(vm.Userdata); err == nil {
		return content
	}
	return userdata.Content(vm.Userdata)
}

// baseline recognises the user data that the server held when it was last in
// step with state. Registered and linked content may be someone's write-only
// secret, so only content that state has anyway is known by its hash.
type baseline struct {
	Length int    `json:"length"`
	Hash   string `json:"hash,omitempty"`
	// CopyOf is the ID of registered user data that it equalled.
	CopyOf string `json:"copy_of,omitempty"`
}

func (x *machine) takeBaseline(ctx context.Context) error {
	held := heldBy(x.vm)
	b := &baseline{Length: len(held)}
	if x.m.UserDataHash.Equal(hashOf(held)) || held.Equal(blankContent) {
		b.Hash = held.Hash()
	} else {
		template, err := x.linkingTemplate(ctx)
		if err != nil {
			return err
		}
		source := x.m.UserDataID.ValueString()
		if source == "" && template != nil {
			source = template.Userdataid
		}
		content, err := x.Client.Images.RegisteredContent(ctx, x.vm.Projectid, source)
		if err != nil {
			return err
		}
		if content == held.Base64() {
			b.CopyOf = source
		}
	}
	x.private.HeldUserData = b
	return nil
}

func (x *machine) leftBaseline(ctx context.Context, held userdata.Content) (bool, error) {
	b := x.private.HeldUserData
	if b == nil {
		return false, nil
	}
	content, err := x.Client.Images.RegisteredContent(ctx, x.vm.Projectid, b.CopyOf)
	return b.Length != len(held) || b.Hash != "" && b.Hash != held.Hash() || content != "" && content != held.Base64(), err
}

// readUserData reports as drift whatever has changed since the server was last in step.
func (x *machine) readUserData(ctx context.Context, importing bool) error {
	u, n, held := &x.m.userDataModel, x.private, heldBy(x.vm)
	if !u.UserDataVersion.IsNull() {
		return nil
	}
	before := u.fingerprint()
	drifted, err := x.leftBaseline(ctx, held)
	switch {
	case err != nil:
	case importing || drifted:
		err = x.adoptUserData(ctx, held, importing)
	case n.HeldUserData == nil && u.holdsLegacyHash():
		err = x.hashLegacyUserData(ctx, held)
		before = u.fingerprint()
	}
	if err != nil {
		return err
	}
	// An ID stays behind when inline content takes its place, so it counts only without any.
	if values.IsSet(u.UserDataID) {
		u.UserDataID = values.String(u.UserDataID, x.vm.Userdataid)
		u.readVariables(x.vm.Userdatadetails)
	}
	if u.fingerprint() != before && !importing {
		n.DeclaredUserData = cmp.Or(n.DeclaredUserData, before)
	}
	if drifted || n.HeldUserData == nil {
		return x.takeBaseline(ctx)
	}
	return nil
}

// hashLegacyUserData gives 0.6.0 state the hash of what the instance really has,
// which the plan compares with the configuration. A merge with the template's
// data cannot be compared, so it is assumed to match.
func (x *machine) hashLegacyUserData(ctx context.Context, held userdata.Content) error {
	if !x.m.hasOwn() {
		return nil
	}
	if stored := x.m.UserData.ValueString(); stored != held.Hash() && stored != userdata.LegacyHash(held.Base64()) {
		if template, err := x.linkingTemplate(ctx); err != nil || template != nil && template.Userdatapolicy == policyAppend {
			return err
		}
	}
	x.m.UserDataHash = types.StringValue(held.Hash())
	return nil
}

// adoptUserData puts into state what the server holds, less what is the template's. Content that no configuration
// has given may be a secret, so it is known only by its hash, in the form that 0.6.0 used.
func (x *machine) adoptUserData(ctx context.Context, held userdata.Content, importing bool) error {
	u := &x.m.userDataModel
	if !importing && !u.hasOwn() || held.Equal(u.content()) {
		return nil
	}
	if len(held) > 0 && u.UserData.ValueString() == string(held) {
		// Base64 that was encoded once more is still what the configuration says.
		u.UserDataHash = hashOf(held)
		return nil
	}
	if len(held) > 0 {
		source, own, err := x.sourceOf(ctx, held, importing)
		if err != nil {
			return err
		}
		if !own {
			u.UserDataID, held = values.String(u.UserDataID, source), nil
		}
	}
	u.UserDataHash, u.UserDataBase64 = hashOf(held), types.StringNull()
	u.UserData = values.String(u.UserData, u.UserDataHash.ValueString())
	x.private.UndeclaredUserData = x.private.UndeclaredUserData || importing && u.hasOwn()
	return nil
}

// sourceOf tells the instance's own inline content from the rest, which stays out of state since it may be a
// write-only secret: registered content, whose ID it returns, the template's, and the blank that stands for none.
func (x *machine) sourceOf(ctx context.Context, held userdata.Content, importing bool) (registeredID string, own bool, _ error) {
	u, id := &x.m.userDataModel, x.vm.Userdataid
	template, err := x.linkingTemplate(ctx)
	if err != nil {
		return "", false, err
	}
	template = cmp.Or(template, &cloudstack.Template{})
	linked, linkedErr := x.Client.Images.RegisteredContent(ctx, template.Projectid, template.Userdataid)
	registered, err := x.Client.Images.RegisteredContent(ctx, x.vm.Projectid, id)
	if err := cmp.Or(linkedErr, err); err != nil {
		return "", false, err
	}
	// An update leaves the ID behind when other content takes its place. So it counts only if the content is, or may be, that ID's.
	checkable := registered != "" && template.Userdatapolicy != policyAppend
	newID := id != "" && (importing || !u.hasOwn() || values.IsSet(u.UserDataID) && id != u.UserDataID.ValueString())
	switch {
	case registered == held.Base64():
		return id, false, nil
	case held.Equal(blankContent) || linked == held.Base64():
		return "", false, nil
	case newID && !checkable:
		return id, false, nil
	}
	return "", u.hasOwn() || template.Userdatapolicy != policyDeny, nil
}

func (u *userDataModel) readVariables(printed string) {
	variables, garbled := userdata.ParseVariables(printed)
	delete(variables, blankVariable)
	// Mending what 0.6.0 garbled needs a restart, so it waits for the next change of user data.
	if !garbled && (len(variables) > 0 || values.IsSet(u.UserDataDetails)) {
		u.UserDataDetails = values.StringMap(variables)
	}
}
