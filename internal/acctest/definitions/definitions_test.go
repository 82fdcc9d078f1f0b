package definitions

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/args"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/lifecycle"
	"terraform-provider-cloudstack/internal/kit/sdkv2"
)

func TestACarelessTypeIsFoundOut(t *testing.T) {
	server, err := serverCommands()
	if err != nil {
		t.Fatal(err)
	}
	careless := &lifecycle.Definition[lifecycle.IDModel, struct{}]{
		Name: "careless",
		Schema: func() schema.Schema {
			return schema.Schema{Attributes: map[string]schema.Attribute{
				"name": attrs.Required(""), "size": attrs.OptionalComputed(""), "note": sdkv2.Optional(""),
			}}
		},
		Arguments: args.All(args.Facts{Edit: args.InPlace}, "size", "note", "colour"),
		Commands:  kit.Commands{Create: []string{"createVolume"}, Edit: map[string][]string{"resizeVolume": {"bulk"}}},
	}
	want := []string{
		"careless: colour is no argument",
		"careless: it declares a command for bulk, which it does not have",
		"careless: it lacks account and domain_id",
		"careless: it lacks tags with default_tags",
		"careless: it lacks timeouts with a default",
		"careless: name does not say what an edit does",
		"careless: note is computed for the sake of 0.6.0's state, which has no such type",
		"careless: size does not say what it is when omitted",
		"gone: it has exceptions, and is no type of this domain",
	}
	got := gaps(t, server, lifecycle.Domain{Types: []lifecycle.Type{careless}}, Exceptions{"careless": {Search: "a reason"}, "gone": {}})
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
