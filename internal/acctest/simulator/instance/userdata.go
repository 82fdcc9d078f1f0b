package instance

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"maps"
	"slices"
	"strings"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
	"terraform-provider-cloudstack/internal/acctest/simulator/image"
)

// vmUserData is what an instance holds of user data.
type vmUserData struct {
	content    string
	registered *image.UserData
	details    string
}

// requestedUserData joins what the request sends with what the template links.
func requestedUserData(r *cloud.Request, t *image.Template) (vmUserData, error) {
	data := vmUserData{content: r.Text("userdata"), registered: cloud.Arg[*image.UserData](r, "userdataid")}
	if details := r.Merged("userdatadetails"); len(details) > 0 {
		// The server keeps a printed Java map, in no useful order.
		names := slices.Sorted(maps.Keys(details))
		slices.Reverse(names)
		data.details = "{" + strings.Join(cloud.Each(names, func(name string) string { return name + "=" + details[name] }), ", ") + "}"
	}
	var err error
	switch {
	case data.registered != nil && data.content != "":
		return data, cloud.Invalid("Both userdata and userdata ID inputs are not allowed, please provide only one")
	case data.registered != nil:
		data.content = data.registered.Content
	case data.content != "":
		data.content, err = image.CheckedUserData(r, data.content)
	}
	switch {
	case err != nil || t.UserData == nil:
	case data.content == "":
		data.content = t.UserData.Content
	case t.UserDataPolicy == image.DenyOverride:
		err = cloud.Uncaught("UserData input is not allowed here since template %s is configured to deny any userdata", t.Name)
	case t.UserDataPolicy == image.AppendPolicy:
		data.content, err = appendUserData(t.UserData.Content, data.content)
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
			return "", cloud.Uncaught("Gzipped user data can not be used together with other user data formats")
		}
		document := bytes.TrimPrefix(content, []byte("## template: jinja\n"))
		contentType := cloud.First(contentTypes, func(known [2]string) bool { return bytes.HasPrefix(document, []byte(known[0])) })[1]
		if contentType == "" {
			return "", cloud.Uncaught("Cannot recognise the user data format type from the header line. Supported types are: cloud-config, bash script, cloud-boothook, include file or MIME")
		}
		merged = fmt.Appendf(merged, "--%s\r\nContent-Type: %s\r\n\r\n%s\r\n", boundary, contentType, content)
	}
	return base64.StdEncoding.EncodeToString(fmt.Appendf(merged, "--%s--\r\n", boundary)), nil
}

func vmsWithUserData(c *cloud.Cloud, u *image.UserData) []*cloud.Record {
	return cloud.Each(VMs.Where(c, func(vm *VM) bool { return vm.userData.registered == u }), (*VM).Row)
}
