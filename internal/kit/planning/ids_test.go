package planning

import (
	"testing"

	"terraform-provider-cloudstack/internal/service/catalog"
)

func TestEveryKindOfIDHasAList(t *testing.T) {
	for argument, kind := range kindOfID {
		if _, listed := catalog.Lists()[kind]; !listed {
			t.Errorf("%s takes the ID of a %s, which catalog.Lists lacks", argument, kind)
		}
	}
}
