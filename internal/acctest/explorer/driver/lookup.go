package driver

import (
	"context"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/zclconf/go-cty/cty"

	"terraform-provider-cloudstack/internal/acctest"
)

// LookUp reads the object in state through the data source of the same name. The value is null if there is none, or if it cannot find the object by its ID.
func (r *Resource) LookUp(ctx context.Context) (schema Schema, found cty.Value, outcome Outcome) {
	all, err := acctest.Schemas()
	if err != nil || all.DataSourceSchemas[r.Type] == nil {
		return nil, cty.NilVal, outcome
	}
	schema = ofBlock(all.DataSourceSchemas[r.Type].Block)
	config, id := Config{}, r.State().GetAttr("id")
	if schema["id"].Optional || schema["id"].Required {
		config["id"] = id
	} else if schema["filter"].Block {
		config["filter"] = cty.TupleVal([]cty.Value{cty.ObjectVal(Config{"name": cty.StringVal("id"), "value": id})})
	}
	for _, scope := range []string{"project", "project_id"} {
		if _, scoped := r.Schema[scope]; scoped && schema[scope].Optional {
			config[scope] = r.State().GetAttr(scope)
		}
	}
	outcome = r.run(ctx, func(s *session) {
		s.kind = schema.Type()
		resp, err := s.Server.ReadDataSource(s.ctx, &tfprotov6.ReadDataSourceRequest{TypeName: r.Type, Config: s.encode(schema.Value(config))})
		if !s.broke(err) && !s.refused(resp.Diagnostics) {
			found = s.decode(resp.State)
		}
	})
	return schema, found, outcome
}
