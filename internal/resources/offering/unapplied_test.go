package offering_test

import (
	"encoding/base64"
	"encoding/json"
	"regexp"
	"strings"
	"testing"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/simulator"
)

var privateState = regexp.MustCompile(`"private": ?"([^"]+)"`)

// editPrivate rewrites the private state of a workspace's only resource.
func editPrivate(t *testing.T, w *acctest.Workspace, edit func(keys map[string][]byte)) {
	t.Helper()
	state := w.Read(acctest.StateFile)
	encoded := privateState.FindStringSubmatch(state)[1]
	text, err := base64.StdEncoding.DecodeString(encoded)
	var keys map[string][]byte
	if err == nil {
		err = json.Unmarshal(text, &keys)
	}
	if err != nil {
		t.Fatal(err)
	}
	edit(keys)
	if text, err = json.Marshal(keys); err != nil {
		t.Fatal(err)
	}
	w.Write(acctest.StateFile, strings.Replace(state, encoded, base64.StdEncoding.EncodeToString(text), 1))
}

func TestAValueThatWasNeverAppliedIsKeptAsJSONAndReadInTheReleasedForm(t *testing.T) {
	cloud, w := acctest.Administered(t, simulator.Options{})
	sized := func(size string) *acctest.Workspace {
		return w.Configure(block("disk_offering.it", `name = "fast"`, `display_text = "fast"`, "disk_size = "+size))
	}
	sized("10").Legacy().Apply()
	sized("20").Legacy().Apply()
	w.Applies("0 added, 0 changed, 0 destroyed")
	editPrivate(t, w, func(keys map[string][]byte) {
		acctest.Equal(cloud, "what is remembered", []string{string(keys["never_applied"]), string(keys["unapplied"])}, []string{`{"disk_size":20}`, ""})
		delete(keys, "never_applied")
	})
	cloud.Says(w.Run("plan"), "must be replaced")

	// This is what 1.0.0 wrote.
	editPrivate(t, w, func(keys map[string][]byte) {
		keys["unapplied"] = []byte(`{"disk_size":"tftypes.Number\u003c\"20\"\u003e"}`)
	})
	cloud.Says(w.Run("plan", "-detailed-exitcode"), "`disk_size` was never applied")
	cloud.Says(sized("30").Run("plan"), "must be replaced")
}
