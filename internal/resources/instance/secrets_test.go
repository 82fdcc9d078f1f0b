package instance_test

import (
	"crypto/sha1"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/url"
	"path/filepath"
	"strings"
	"testing"

	"terraform-provider-cloudstack/internal/acctest"
)

func TestWriteOnlySecretsAppearNowhere(t *testing.T) {
	cloud := simulated(t).Needs("4.19")
	w := cloud.Workspace()
	w.Env = append(w.Env, "TF_LOG=DEBUG", "TF_LOG_PATH="+filepath.Join(w.Dir, "debug.log"))
	secrets := []string{cloud.Env["CLOUDSTACK_API_KEY"], cloud.Env["CLOUDSTACK_SECRET_KEY"]}
	var printed strings.Builder

	for version := 1; version <= 2; version++ {
		script, password, shared := fmt.Sprint("#!/bin/hush-", version), fmt.Sprint("open-sesame-", version), fmt.Sprint("#!/bin/whisper-", version)
		for _, secret := range []string{script, password, shared} {
			secrets = append(secrets, secret, encoded(secret), url.QueryEscape(encoded(secret)), fmt.Sprintf("%x", sha1.Sum([]byte(secret))))
		}
		w.Env = append(w.Env, "TF_VAR_script="+script, "TF_VAR_password="+password, "TF_VAR_shared="+shared)
		w.Configure(fmt.Sprintf(`
variable "script" { ephemeral = true }
variable "password" { ephemeral = true }
variable "shared" { ephemeral = true }
output "vm" { value = cloudstack_instance.web }
resource "cloudstack_user_data" "shared" {
  name                = "shared-%[1]d"
  userdata_wo         = var.shared
  userdata_wo_version = %[1]d
  lifecycle { create_before_destroy = true }
}
`, version) + acctest.Instance("user", "front", "userdata_id = cloudstack_user_data.shared.id") + config(`template = "Password template"`,
			`user_data_wo = var.script`, fmt.Sprint("user_data_wo_version = ", version), `password_wo = var.password`, fmt.Sprint("password_wo_version = ", version)))

		cloud.ResetCalls()
		printed.WriteString(w.Run("plan", "-out=plan") + w.Run("show", "-json", "plan") + w.Run("apply", "plan") + w.Apply("-refresh-only"))
		printed.WriteString(stateWithPrivateData(t, w))
		sent := ""
		for _, call := range cloud.Calls() {
			sent += call.Params.Get("userdata") + " " + call.Params.Get("password") + " "
			secrets = append(secrets, call.Params.Get("signature"))
		}
		for _, value := range []string{encoded(script), password, encoded(shared)} {
			acctest.Equal(cloud, "sent "+value, strings.Contains(sent, value), true)
		}
	}
	w.PlansEmpty()

	log := w.Read("debug.log")
	acctest.Equal(cloud, "requests are logged", strings.Contains(log, "command=deployVirtualMachine"), true)
	for _, secret := range secrets {
		if secret != "" && strings.Contains(printed.String()+log, secret) {
			t.Errorf("%q appears in state, output or the log", secret)
		}
	}
}

func stateWithPrivateData(t *testing.T, w *acctest.Workspace) string {
	text := w.Read("terraform.tfstate")
	var state struct {
		Resources []struct {
			Instances []struct{ Private []byte }
		}
	}
	if err := json.Unmarshal([]byte(text), &state); err != nil {
		t.Fatal(err)
	}
	for _, resource := range state.Resources {
		var keys map[string]string
		if json.Unmarshal(resource.Instances[0].Private, &keys) == nil {
			for _, value := range keys {
				notes, _ := base64.StdEncoding.DecodeString(value)
				text += string(notes)
			}
		}
	}
	return text
}

func TestPasswordNeedsATemplateThatTakesOne(t *testing.T) {
	simulated(t).Needs("4.19").Workspace().Configure(config(`password_wo = "x"`, `password_wo_version = 1`)).Fails("apply", "is not password enabled")
}
