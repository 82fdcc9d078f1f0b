package lifecycle

import (
	"errors"
	"fmt"
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-cloudstack/internal/service/api"
)

func TestOnlyAnObjectsOwnAbsenceIsGone(t *testing.T) {
	state := tfsdk.State{Raw: tftypes.NewValue(tftypes.Object{AttributeTypes: map[string]tftypes.Type{"id": tftypes.String}}, entries{"id": text("own")})}
	for err, want := range map[error]bool{
		&api.NotFoundError{ID: "own"}:                               true,
		fmt.Errorf("reading: %w", &api.NotFoundError{ID: "own"}):    true,
		fmt.Errorf("reading: %w", &api.NotFoundError{ID: "parent"}): false,
		errors.New("own does not exist"):                            false,
	} {
		if isGone(err, state) != want {
			t.Errorf("%v: gone = %t", err, !want)
		}
	}
}
