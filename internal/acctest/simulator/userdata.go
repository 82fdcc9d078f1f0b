package simulator

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
)

// Override policies of a template's user data.
const (
	allowOverride = "ALLOWOVERRIDE"
	appendPolicy  = "APPEND"
	denyOverride  = "DENYOVERRIDE"
)

const maxUserDataByGET = 4096

var metadataNames = []string{
	"service-offering", "availability-zone", "local-hostname", "local-ipv4", "public-hostname", "public-ipv4",
	"instance-id", "vm-id", "public-keys", "cloud-identifier", "hypervisor-host-name",
}

type userData struct {
	record
	content, params string
}

func userDataCommands() []command {
	return []command{
		{name: "registerUserData", since: "4.18", params: ownerParams + "name! params userdata!#1048576", run: registerUserData},
		{name: "listUserData", since: "4.18", params: scopeParams + "id:userdata name", run: listUserData},
		{name: "deleteUserData", since: "4.18", params: ownerParams + "id:userdata!", run: deleteUserData},
		{name: "linkUserDataToTemplate", since: "4.18.0", params: "templateid:template userdataid:userdata userdatapolicy", run: linkUserData},
	}
}

// checkedUserData returns the content as the server stores it. The limits count base64 characters.
func (r *request) checkedUserData(encoded string) (string, error) {
	compact := strings.NewReplacer("-", "+", "_", "/", "=", "").Replace(strings.Join(strings.Fields(encoded), ""))
	// The server's decoder drops a last character that does not make a byte.
	if len(compact)%4 == 1 {
		compact = compact[:len(compact)-1]
	}
	content, err := base64.RawStdEncoding.DecodeString(compact)
	switch limit := r.settingNumber(settingUserDataLength); {
	case err != nil:
		return "", invalid("User data is not base64 encoded")
	case r.method == http.MethodGet && len(encoded) > maxUserDataByGET:
		return "", invalid("User data is too long for an http GET request")
	case len(encoded) > limit:
		return "", invalid("User data has exceeded configurable max length : %d", limit)
	case len(content) == 0:
		return "", invalid("User data is too short")
	}
	return base64.StdEncoding.EncodeToString(content), nil
}

type userDataReply struct {
	identityReply
	ownerFields
	AccountID string `json:"accountid,omitempty"`
	UserData  string `json:"userdata"`
	Params    string `json:"params,omitempty"`
}

func (u *userData) reply() userDataReply {
	reply := userDataReply{identityReply: u.identity(), ownerFields: u.owner.fields(), UserData: u.content, Params: u.params}
	if u.owner.project == nil {
		reply.AccountID = u.owner.id
	}
	return reply
}

func registerUserData(r *request) (body, error) {
	owner, err := r.owner()
	if err != nil {
		return nil, err
	}
	for _, name := range r.list("params") {
		if slices.Contains(metadataNames, strings.TrimSpace(name)) {
			return nil, invalid("Params passed here have a few virtual router metadata file names %v", metadataNames)
		}
	}
	if ownedBy(r.userData, owner, r.text("name")) != nil {
		return nil, invalid("A userdata with name %s already exists for this account.", r.text("name"))
	}
	content, err := r.checkedUserData(r.text("userdata"))
	if err != nil {
		return nil, err
	}
	if twin := first(r.userData, func(u *userData) bool { return u.owner == owner && u.content == content }); twin != nil {
		return nil, invalid("Userdata %s with same content already exists for this account.", twin.name)
	}
	u := &userData{record{name: r.text("name"), owner: owner}, content, r.text("params")}
	return wrap("userdata", insert(r.cloud, &r.userData, "userdata", u).reply())
}

func listUserData(r *request) (body, error) {
	return listing[*userData, userDataReply]{key: "userdata", rows: newestFirst(r.userData), reply: (*userData).reply, scope: byOwnerAlone}.answer(r)
}

func deleteUserData(r *request) (body, error) {
	u := arg[*userData](r, "id")
	if slices.ContainsFunc(r.templates, func(t *template) bool { return t.userData == u }) {
		return nil, uncaught("Userdata %s cannot be removed as it is linked to active template/templates", u.name)
	}
	if slices.ContainsFunc(r.machines, func(m *machine) bool { return m.userData.registered == u }) {
		return nil, uncaught("Userdata %s cannot be removed as it is being used by some instances", u.name)
	}
	remove(r.cloud, &r.userData, u)
	return success()
}

func linkUserData(r *request) (body, error) {
	t := arg[*template](r, "templateid")
	if t == nil {
		return nil, invalid("Please provide either template ID or ISO ID")
	}
	if err := r.checkControl(&t.record); err != nil {
		return nil, err
	}
	policy := oneOf(cmp.Or(r.text("userdatapolicy"), allowOverride), allowOverride, appendPolicy, denyOverride)
	if policy == "" {
		return nil, invalid("No enum constant com.cloud.user.UserData.UserDataOverridePolicy.%s", r.text("userdatapolicy"))
	}
	t.userData, t.userDataPolicy = arg[*userData](r, "userdataid"), policy
	return wrap("template", t.partialReply())
}

// machineUserData is what a machine holds of user data.
type machineUserData struct {
	content    string
	registered *userData
	details    string
}

// requestedUserData joins what the request sends with what the template links.
func (r *request) requestedUserData(t *template) (machineUserData, error) {
	data := machineUserData{content: r.text("userdata"), registered: arg[*userData](r, "userdataid")}
	if details := r.merged("userdatadetails"); len(details) > 0 {
		// The server keeps a printed Java map, in no useful order.
		names := slices.Sorted(maps.Keys(details))
		slices.Reverse(names)
		data.details = "{" + strings.Join(each(names, func(name string) string { return name + "=" + details[name] }), ", ") + "}"
	}
	var err error
	switch {
	case data.registered != nil && data.content != "":
		return data, invalid("Both userdata and userdata ID inputs are not allowed, please provide only one")
	case data.registered != nil:
		data.content = data.registered.content
	case data.content != "":
		data.content, err = r.checkedUserData(data.content)
	}
	switch {
	case err != nil || t.userData == nil:
	case data.content == "":
		data.content = t.userData.content
	case t.userDataPolicy == denyOverride:
		err = uncaught("UserData input is not allowed here since template %s is configured to deny any userdata", t.name)
	case t.userDataPolicy == appendPolicy:
		data.content, err = appendUserData(t.userData.content, data.content)
	}
	return data, err
}

// appendUserData merges cloud-init documents into one multipart message.
func appendUserData(parts ...string) (string, error) {
	const boundary = "----=_Part_0_simulator"
	contentTypes := [][2]string{
		{"#cloud-config", "text/cloud-config"}, {"#!", "text/x-shellscript"}, {"#include", "text/x-include-url"},
		{"#cloud-boothook", "text/cloud-boothook"}, {"Content-Type:", "multipart/mixed"},
	}
	merged := fmt.Appendf(nil, "MIME-Version: 1.0\r\nContent-Type: multipart/mixed; boundary=%q\r\n\r\n", boundary)
	for _, part := range parts {
		content, err := base64.StdEncoding.DecodeString(part)
		if err != nil {
			return "", err
		}
		if bytes.HasPrefix(content, []byte{0x1f, 0x8b}) {
			return "", uncaught("Gzipped user data can not be used together with other user data formats")
		}
		document := bytes.TrimPrefix(content, []byte("## template: jinja\n"))
		contentType := first(contentTypes, func(known [2]string) bool { return bytes.HasPrefix(document, []byte(known[0])) })[1]
		if contentType == "" {
			return "", uncaught("Cannot recognise the user data format type from the header line. Supported types are: cloud-config, bash script, cloud-boothook, include file or MIME")
		}
		merged = fmt.Appendf(merged, "--%s\r\nContent-Type: %s\r\n\r\n%s\r\n", boundary, contentType, content)
	}
	return base64.StdEncoding.EncodeToString(fmt.Appendf(merged, "--%s--\r\n", boundary)), nil
}
