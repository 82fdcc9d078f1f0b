package driver

import (
	"encoding/json"
	"fmt"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	ctyjson "github.com/zclconf/go-cty/cty/json"
)

// upgrade passes stored state through the provider, as the CLI does whenever it loads some.
func (s *session) upgrade(stored *object) *object {
	if stored == nil {
		return nil
	}
	data, err := ctyjson.Marshal(stored.value, s.kind)
	if s.broke(err) {
		return nil
	}
	resp, err := s.Server.UpgradeResourceState(s.ctx, &tfprotov6.UpgradeResourceStateRequest{TypeName: s.Type, RawState: &tfprotov6.RawState{JSON: data}})
	if s.broke(err) || s.refused(resp.Diagnostics) {
		return nil
	}
	loaded := *stored
	loaded.value = s.decode(resp.UpgradedState)
	return &loaded
}

// read returns nil for an object that is gone.
func (s *session) read(prior *object) *object {
	if prior == nil {
		return nil
	}
	resp, err := s.Server.ReadResource(s.ctx, &tfprotov6.ReadResourceRequest{
		TypeName: s.Type, CurrentState: s.encode(prior.value), Private: prior.private, CurrentIdentity: prior.identity,
	})
	if s.broke(err) || s.refused(resp.Diagnostics) {
		return nil
	}
	found := &object{value: s.decode(resp.NewState), private: resp.Private, identity: resp.NewIdentity, tainted: prior.tainted}
	if found.value.IsNull() {
		return nil
	}
	s.store(found)
	return found
}

// store checks an object that is about to go into state, and adds its private state to the output.
func (s *session) store(o *object) {
	if !o.value.IsWhollyKnown() {
		s.breach("state would hold an unknown value")
	}
	for name, attribute := range s.Schema {
		if attribute.WriteOnly && !o.value.GetAttr(name).IsNull() {
			s.breach("state would hold the write-only %s", name)
		}
	}
	var keys map[string][]byte
	if len(o.private) > 0 && !s.broke(json.Unmarshal(o.private, &keys)) {
		fmt.Fprintf(&s.output, "private state: %s\n", keys)
	}
}
