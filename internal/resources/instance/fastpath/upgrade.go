package fastpath

import (
	"bytes"
	"encoding/json"

	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/vmihailenco/msgpack/v5"
)

// UpgradeState turns stored state of the current version from JSON into the protocol's MessagePack.
func (l *server[M]) UpgradeState(req *tfprotov6.UpgradeResourceStateRequest) *tfprotov6.UpgradeResourceStateResponse {
	var stored map[string]any
	if req.Version != l.version || req.RawState == nil {
		return nil
	}
	decoder := json.NewDecoder(bytes.NewReader(req.RawState.JSON))
	decoder.UseNumber()
	if decoder.Decode(&stored) != nil || stored == nil {
		return nil
	}
	// A list of blocks is never null, even in state that is older than it.
	for _, f := range l.fields {
		if _, isList := f.kind.(types.ListType); isList && f.attribute == nil && stored[f.name] == nil {
			stored[f.name] = []any{}
		}
	}
	var out bytes.Buffer
	if !transcode(msgpack.NewEncoder(&out), stored, l.kind) {
		return nil
	}
	return &tfprotov6.UpgradeResourceStateResponse{UpgradedState: &tfprotov6.DynamicValue{MsgPack: out.Bytes()}}
}

// transcode reports false for a value that is not plainly of its type. Like the
// Framework, it takes a missing attribute for null and drops an unknown one.
func transcode(out *msgpack.Encoder, value any, kind tftypes.Type) (ok bool) {
	switch value := value.(type) {
	case nil:
		return out.EncodeNil() == nil
	case string:
		return kind.Is(tftypes.String) && out.EncodeString(value) == nil
	case bool:
		return kind.Is(tftypes.Bool) && out.EncodeBool(value) == nil
	case json.Number:
		number, err := value.Int64()
		return err == nil && kind.Is(tftypes.Number) && out.EncodeInt(number) == nil
	case []any:
		var element tftypes.Type
		switch kind := kind.(type) {
		case tftypes.List:
			element = kind.ElementType
		case tftypes.Set:
			element = kind.ElementType
		}
		ok = element != nil && out.EncodeArrayLen(len(value)) == nil
		for _, item := range value {
			ok = ok && transcode(out, item, element)
		}
	case map[string]any:
		return transcodeEntries(out, value, kind)
	}
	return ok
}

func transcodeEntries(out *msgpack.Encoder, entries map[string]any, kind tftypes.Type) (ok bool) {
	switch kind := kind.(type) {
	case tftypes.Object:
		ok = out.EncodeMapLen(len(kind.AttributeTypes)) == nil
		for name, attribute := range kind.AttributeTypes {
			ok = ok && out.EncodeString(name) == nil && transcode(out, entries[name], attribute)
		}
	case tftypes.Map:
		ok = out.EncodeMapLen(len(entries)) == nil
		for key, entry := range entries {
			ok = ok && out.EncodeString(key) == nil && transcode(out, entry, kind.ElementType)
		}
	}
	return ok
}
