package api_test

import (
	"flag"
	"fmt"
	"go/types"
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/go/packages"

	"terraform-provider-cloudstack/internal/service/api"
)

func TestOnlyFieldsThatAreReadMustHaveTheirType(t *testing.T) {
	const unread = `"vnfnics":[{"deviceid":0}],"cpuused":7,"memorykbs":"many"`
	vm, err := api.Decode[cloudstack.VirtualMachine]([]byte(`{` + unread + `,"nic":[{"extradhcpoption":[{"code":1}],"mtu":"x","id":"n"}],"zonename":"z"}`))
	must(t, err)
	expect(t, "later fields", vm.Nic[0].Id+vm.Zonename, "nz")
	template, err := api.Decode[cloudstack.Template]([]byte(`{"childtemplates":{},"bits":"64","name":"base"}`))
	must(t, err)
	expect(t, "name", template.Name, "base")

	// The decoder itself reports only the first mismatch.
	for _, read := range []string{`"memory":"much"`, `"nic":{}`, `"nic":[{"mtu":"x","isdefault":"yes"}]`, `"details":{"a":1}`} {
		_, err = api.Decode[cloudstack.VirtualMachine]([]byte(`{` + unread + `,` + read + `}`))
		says(t, err, "unexpected form")
	}
}

func TestAMismatchInsideATypeWithItsOwnDecoderLosesNoLaterField(t *testing.T) {
	type listing struct {
		Templates []cloudstack.Template `json:"template"`
		Count     int                   `json:"count"`
	}
	got, err := api.Decode[listing]([]byte(`{"template":[{"bits":"64","name":"first"},{"name":"second"}],"count":2}`))
	must(t, err)
	expect(t, "templates", len(got.Templates), 2)
	expect(t, "later fields", fmt.Sprint(got.Templates[1].Name, got.Count), "second2")
}

func TestAFieldThatIsReadOnOneStructMayDifferOnAnother(t *testing.T) {
	vm, err := api.Decode[cloudstack.VirtualMachine]([]byte(`{"affinitygroup":[{"id":"g","account":7}],"account":"acme"}`))
	must(t, err)
	expect(t, "the group and the account", vm.Affinitygroup[0].Id+" "+vm.Account, "g acme")
	_, err = api.Decode[cloudstack.VirtualMachine]([]byte(`{"id":"i","account":7}`))
	says(t, err, "unexpected form")
}

var update = flag.Bool("update", false, "rewrite read_fields.txt")

func TestReadFieldsAreThoseThatTheCodeReads(t *testing.T) {
	const module = "terraform-provider-cloudstack/internal/"
	loaded, err := packages.Load(&packages.Config{Mode: packages.NeedTypes | packages.NeedSyntax | packages.NeedTypesInfo},
		module+"service/...", module+"kit/...", module+"resources/...", module+"datasources/...", module+"ephemeral", module+"actions")
	must(t, err)
	expect(t, "packages with errors", packages.PrintErrors(loaded), 0)
	read := map[string][]string{}
	for _, p := range loaded {
		for _, selection := range p.TypesInfo.Selections {
			if holder, name := replyField(selection); name != "" {
				read[holder] = append(read[holder], name)
			}
		}
	}
	var needed strings.Builder
	for _, holder := range slices.Sorted(maps.Keys(read)) {
		fmt.Fprintf(&needed, "%s: %s\n", holder, strings.Join(slices.Compact(slices.Sorted(slices.Values(read[holder]))), " "))
	}
	if *update {
		must(t, os.WriteFile("read_fields.txt", []byte(needed.String()), 0o644))
	}
	listed, err := os.ReadFile("read_fields.txt")
	must(t, err)
	if diff := cmp.Diff(needed.String(), string(listed)); diff != "" {
		t.Errorf("read_fields.txt is out of date; run this test with -update:\n%s", diff)
	}
}

// replyField returns the struct and the JSON name of a selected field of the SDK.
func replyField(selection *types.Selection) (holder, name string) {
	if selection.Kind() != types.FieldVal || selection.Obj().Pkg().Name() != "cloudstack" {
		return "", ""
	}
	at := selection.Recv()
	for _, index := range selection.Index() {
		if pointer, ok := at.Underlying().(*types.Pointer); ok {
			at = pointer.Elem()
		}
		if named, ok := types.Unalias(at).(*types.Named); ok {
			holder = named.Obj().Name()
		}
		fields, _ := at.Underlying().(*types.Struct)
		name, _, _ = strings.Cut(reflect.StructTag(fields.Tag(index)).Get("json"), ",")
		at = fields.Field(index).Type()
	}
	return holder, name
}

func TestANumberInQuotesIsDecoded(t *testing.T) {
	account, err := api.Decode[cloudstack.Account]([]byte(`{"accounttype":"2","user":[{"accounttype":"1"}],"name":"7"}`))
	must(t, err)
	expect(t, "types and name", fmt.Sprintf("%d %d %s", account.Accounttype, account.User[0].Accounttype, account.Name), "2 1 7")
}
