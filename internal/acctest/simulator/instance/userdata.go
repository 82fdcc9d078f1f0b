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

// UserData is what an instance or an autoscale profile holds of user data.
type UserData struct {
	Content    string
	Registered *image.UserData
	Details    string
}

// RequestedUserData joins what the request sends with what the template links.
func RequestedUserData(r *cloud.Request, t *image.Template) (UserData, error) {
	data := UserData{Content: r.Text("userdata"), Registered: cloud.Arg[*image.UserData](r, "userdataid")}
	if details := r.Merged("userdatadetails"); len(details) > 0 {
		// The server keeps a printed Java map, in no useful order.
		names := slices.Sorted(maps.Keys(details))
		slices.Reverse(names)
		data.Details = "{" + strings.Join(cloud.Each(names, func(name string) string { return name + "=" + details[name] }), ", ") + "}"
	}
	var err error
	switch {
	case data.Registered != nil && data.Content != "":
		return data, cloud.Invalid("Both userdata and userdata ID inputs are not allowed, please provide only one")
	case data.Registered != nil:
		data.Content = data.Registered.Content
	case data.Content != "":
		data.Content, err = image.CheckedUserData(r, data.Content)
	}
	switch {
	case err != nil || t.UserData == nil:
	case data.Content == "":
		data.Content = t.UserData.Content
	case t.UserDataPolicy == image.DenyOverride:
		err = cloud.Uncaught("UserData input is not allowed here since template %s is configured to deny any userdata", t.Name)
	case t.UserDataPolicy == image.AppendPolicy:
		data.Content, err = appendUserData(t.UserData.Content, data.Content)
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
			return "", cloud.Uncaught("Cannot recognise the user data format type from the header line. Supported types are: cloud-config, bash script," +
				" cloud-boothook, include file or MIME")
		}
		merged = fmt.Appendf(merged, "--%s\r\nContent-Type: %s\r\n\r\n%s\r\n", boundary, contentType, content)
	}
	return base64.StdEncoding.EncodeToString(fmt.Appendf(merged, "--%s--\r\n", boundary)), nil
}

func vmsWithUserData(c *cloud.Cloud, u *image.UserData) []*cloud.Record {
	return cloud.Each(VMs.Where(c, func(vm *VM) bool { return vm.userData.Registered == u }), (*VM).Row)
}
