package contract

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

func optionalTexts(names ...string) *tfprotov6.SchemaBlock {
	block := &tfprotov6.SchemaBlock{}
	for _, name := range names {
		block.Attributes = append(block.Attributes, &tfprotov6.SchemaAttribute{Name: name, Type: tftypes.String, Optional: true})
	}
	return block
}

func TestNoArgumentIsLeftOutInSilence(t *testing.T) {
	schema := optionalTexts("name", "size", "kind", "network_id", "project", "tags", "domain_id")
	schema.BlockTypes = []*tfprotov6.SchemaNestedBlock{{TypeName: "rule", Block: optionalTexts("port", "protocol", "action")}}
	samples := Samples{
		"name": Texts("a", "a"), "kind": Untried("there is one kind"), "colour": Flag(),
		"network_id":  Lazy(func() Sample { t.Error("the check built a lazy sample"); return Sample{} }),
		"rule":        Values(Args("port", "1", "protocol", "tcp"), Args("port", "2", "protocol", "tcp")),
		"rule.action": Texts("allow", "deny"),
	}
	want := []string{
		"colour has a sample, and is no argument", "domain_id has no sample", "name needs either two different values or a reason",
		"rule.protocol has no sample", "size has no sample", "tags has no sample",
	}
	if diff := cmp.Diff(want, samples.gaps(schema)); diff != "" {
		t.Error(diff)
	}
}
