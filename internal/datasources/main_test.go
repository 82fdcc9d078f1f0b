package datasources_test

import (
	"fmt"
	"strings"
	"testing"

	"terraform-provider-cloudstack/internal/acctest"
)

func TestMain(m *testing.M) { acctest.Main(m) }

// data is a data block at an address such as "zone.main".
func data(address string, arguments ...string) string {
	kind, name, _ := strings.Cut(address, ".")
	return fmt.Sprintf("data \"cloudstack_%s\" %q {\n%s\n}\n", kind, name, strings.Join(arguments, "\n"))
}

func set(name, value string) string {
	return fmt.Sprintf("%s = %q", name, value)
}

func filterBlock(name, value string) string {
	return fmt.Sprintf("filter {\nname = %q\nvalue = %q\n}", name, value)
}

// reports checks values in state, given by addresses such as "zone.main.id". White space in JSON is ignored.
func reports(t *testing.T, w *acctest.Workspace, want map[string]string) {
	t.Helper()
	for address, value := range want {
		dot := strings.LastIndex(address, ".")
		got := w.Object("data.cloudstack_" + address[:dot]).Text(address[dot+1:])
		if strings.HasPrefix(got, "[") || strings.HasPrefix(got, "{") {
			got = strings.Join(strings.Fields(got), "")
		}
		if got != value {
			t.Errorf("%s is %q, want %q", address, got, value)
		}
	}
}
