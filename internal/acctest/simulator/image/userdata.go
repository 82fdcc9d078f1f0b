package image

import (
	"cmp"
	"encoding/base64"
	"net/http"
	"reflect"
	"slices"
	"strings"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
)

// Override policies of a template's user data.
const (
	allowOverride = "ALLOWOVERRIDE"
	AppendPolicy  = "APPEND"
	DenyOverride  = "DENYOVERRIDE"
)

const settingUserDataLength = "vm.userdata.max.length"

// The names of the content's parameter and of the reply.
const userDataKey, cniKey = "userdata", "cniconfig"

const maxUserDataByGET = 4096

var metadataNames = []string{
	"service-offering", "availability-zone", "local-hostname", "local-ipv4", "public-hostname", "public-ipv4",
	"instance-id", "vm-id", "public-keys", "cloud-identifier", "hypervisor-host-name",
}

type UserData struct {
	cloud.Record
	Content, params string
	forCNI          bool
	// linkedForGood is set once 4.18 has deleted a template that was linked to it, as that link still counts.
	linkedForGood bool
}

var RegisteredUserData = cloud.NewTable[*UserData](&cloud.Kind{Name: "userdata", Noun: "userdata", KeepsRow: true})

// UserDataUsers finds the instances that have registered user data.
const UserDataUsers cloud.Query[*UserData, *cloud.Record] = "users of user data"

func userDataPart() cloud.Part {
	return cloud.Part{
		Kinds: []*cloud.Kind{RegisteredUserData.Kind},
		Commands: []cloud.Command{
			{Name: "registerUserData", Since: "4.18", Params: cloud.OwnerParams + "name! params userdata!#1048576", Run: registerAs(userDataKey)},
			{Name: "listUserData", Since: "4.18", Params: cloud.ScopeParams + "id:userdata name", Run: listAs(userDataKey)},
			{Name: "deleteUserData", Since: "4.18", Params: cloud.OwnerParams + "id:userdata!", Run: deleteUserData},
			// A CNI configuration is user data with a flag.
			{Name: "registerCniConfiguration", Since: "4.21.0", Params: cloud.OwnerParams + "name! params cniconfig#1048576", Run: registerAs(cniKey)},
			{Name: "listCniConfiguration", Since: "4.21.0", Params: cloud.ScopeParams + "id:userdata name", Run: listAs(cniKey)},
			{Name: "deleteCniConfiguration", Since: "4.21.0", Params: cloud.OwnerParams + "id:userdata!", Run: deleteUserData},
			{Name: "linkUserDataToTemplate", Since: "4.18.0", Params: "templateid:template isoid:template userdataid:userdata userdatapolicy", Run: linkUserData},
		},
		Replies:  cloud.Replies{"listUserData": reflect.TypeFor[userDataReply]()},
		Settings: map[string]string{settingUserDataLength: "32768"},
	}
}

// CheckedUserData returns the content as the server stores it. The limits count base64 characters.
func CheckedUserData(r *cloud.Request, encoded string) (string, error) {
	compact := strings.NewReplacer("-", "+", "_", "/", "=", "").Replace(strings.Join(strings.Fields(encoded), ""))
	// The server's decoder drops a last character that does not make a byte.
	if len(compact)%4 == 1 {
		compact = compact[:len(compact)-1]
	}
	content, err := base64.RawStdEncoding.DecodeString(compact)
	switch limit := r.SettingNumber(settingUserDataLength); {
	case err != nil:
		return "", cloud.Invalid("User data is not base64 encoded")
	case r.Method == http.MethodGet && len(encoded) > maxUserDataByGET:
		return "", cloud.Invalid("User data is too long for an http GET request")
	case len(encoded) > limit:
		return "", cloud.Invalid("User data has exceeded configurable max length : %d", limit)
	case len(content) == 0:
		return "", cloud.Invalid("User data is too short")
	}
	return base64.StdEncoding.EncodeToString(content), nil
}

type userDataReply struct {
	cloud.IdentityReply
	cloud.OwnerFields
	AccountID string `json:"accountid,omitempty"`
	UserData  string `json:"userdata"`
	Params    string `json:"params,omitempty"`
}

func describeUserData(c *cloud.Cloud, u *UserData) userDataReply {
	reply := userDataReply{IdentityReply: u.Identity(), OwnerFields: u.Owner.Fields(), UserData: u.Content, Params: u.params}
	// Older servers show a project's hidden account in its place.
	if !c.Knows("4.19.1") {
		reply.AccountID, reply.Account, reply.ProjectID, reply.Project = u.Owner.ID, u.Owner.Name, "", ""
	}
	return reply
}

func registerAs(key string) cloud.Handler {
	return func(r *cloud.Request) (cloud.Body, error) { return registerUserData(r, key) }
}

func registerUserData(r *cloud.Request, key string) (cloud.Body, error) {
	owner, err := r.Owner()
	if err != nil {
		return nil, err
	}
	for _, name := range r.List("params") {
		if slices.Contains(metadataNames, strings.TrimSpace(name)) {
			return nil, cloud.Invalid("Params passed here have a few virtual router metadata file names %v", metadataNames)
		}
	}
	if RegisteredUserData.Named(r, owner, r.Text("name")) != nil {
		return nil, cloud.Invalid("A userdata with name %s already exists for this account.", r.Text("name"))
	}
	content, err := CheckedUserData(r, r.Text(key))
	if err != nil {
		return nil, err
	}
	if twin := RegisteredUserData.First(r, func(u *UserData) bool { return u.Owner == owner && u.Content == content }); twin != nil && key != cniKey {
		return nil, cloud.Invalid("Userdata %s with same content already exists for this account.", twin.Name)
	}
	u := &UserData{Record: cloud.Record{Name: r.Text("name"), Owner: owner}, Content: content, params: r.Text("params"), forCNI: key == cniKey}
	return cloud.Wrap(key, describeUserData(r.Cloud, RegisteredUserData.Insert(r, u)))
}

func listAs(key string) cloud.Handler {
	return func(r *cloud.Request) (cloud.Body, error) {
		if u := cloud.Arg[*UserData](r, "id"); u != nil && u.Removed && !r.Knows("4.19") {
			return nil, cloud.Invalid("Invalid parameter id value=%s due to incorrect long value format, or entity does not exist", u.ID)
		}
		return cloud.Listing[*UserData, userDataReply]{
			Key: key, Rows: cloud.NewestFirst(RegisteredUserData.All(r)), Reply: cloud.With(r.Cloud, describeUserData), Scope: cloud.ByOwnerAlone,
			// The filter by name of 4.18 matches nothing.
			Keep: func(u *UserData) bool { return u.forCNI == (key == cniKey) && (r.Knows("4.19") || !r.Has("name")) },
		}.Answer(r)
	}
}

func deleteUserData(r *cloud.Request) (cloud.Body, error) {
	if _, err := r.Owner(); err != nil {
		return nil, err
	}
	u := cloud.Arg[*UserData](r, "id")
	if u.linkedForGood || Templates.Any(r, func(t *Template) bool { return t.UserData == u }) {
		return nil, cloud.Uncaught("Userdata %s cannot be removed as it is linked to active template/templates", u.Name)
	}
	if len(UserDataUsers.Ask(r, u)) > 0 {
		return nil, cloud.Uncaught("Userdata %s cannot be removed as it is being used by some instances", u.Name)
	}
	RegisteredUserData.Remove(r, u)
	return cloud.Success()
}

func linkUserData(r *cloud.Request) (cloud.Body, error) {
	t := cmp.Or(cloud.Arg[*Template](r, "templateid"), cloud.Arg[*Template](r, "isoid"))
	if t == nil {
		return nil, cloud.Invalid("Please provide either template ID or ISO ID")
	}
	if err := r.CheckControl(&t.Record); err != nil {
		return nil, err
	}
	policy := cloud.OneOf(cmp.Or(r.Text("userdatapolicy"), allowOverride), allowOverride, AppendPolicy, DenyOverride)
	if policy == "" {
		return nil, cloud.Invalid("No enum constant com.cloud.user.UserData.UserDataOverridePolicy.%s", r.Text("userdatapolicy"))
	}
	t.UserData, t.UserDataPolicy = cloud.Arg[*UserData](r, "userdataid"), policy
	return cloud.Wrap("template", t.partialReply())
}
