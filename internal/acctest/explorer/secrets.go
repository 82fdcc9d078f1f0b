package explorer

import (
	"encoding/base64"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"terraform-provider-cloudstack/internal/acctest/explorer/driver"
)

// A shorter secret could turn up by chance.
const shortestSecret = 8

// secrecy says where a secret came from.
type secrecy struct {
	attribute string
	// stored is set if it has been in a sensitive attribute, where state may keep it.
	stored bool
}

// learnSecrets takes them from a configuration, a plan or state. A write-only one does not become stored by turning up in state.
func (r *trial) learnSecrets(object cty.Value) {
	for _, text := range r.schema.Texts(object) {
		if _, known := r.secrets[text.Value]; !known && text.Secret() && len(text.Value) >= shortestSecret {
			r.secrets[text.Value] = secrecy{text.Attribute, !text.WriteOnly}
		}
	}
}

// shows finds a secret as it is, with its line ends escaped, or in base64.
func shows(text, secret string) bool {
	trimmed := strings.TrimSpace(secret)
	return strings.Contains(text, trimmed) || strings.Contains(text, strings.ReplaceAll(trimmed, "\n", `\n`)) ||
		strings.Contains(text, base64.StdEncoding.EncodeToString([]byte(secret)))
}

func (r *trial) checkOutput(what, output string) {
	for secret, origin := range r.secrets {
		if shows(output, secret) {
			r.find(Leaked, "the output or the private state of %s shows %s", what, origin.attribute)
		}
	}
}

// checkAttributes lets only the resource's own sensitive attributes hold a secret, and none that is write-only.
func (r *trial) checkAttributes(what string, schema driver.Schema, object cty.Value, own bool) {
	for _, text := range schema.Texts(object) {
		for secret, origin := range r.secrets {
			if allowed := text.Sensitive && (origin.stored || own && r.untold); !allowed && shows(text.Value, secret) {
				r.find(Leaked, "%s of %s shows %s", text.Attribute, what, origin.attribute)
			}
		}
	}
}

func (r *trial) checkDataSource() {
	if len(r.secrets) == 0 || r.resource.State().IsNull() {
		return
	}
	schema, found, outcome := r.resource.LookUp(r.t.Context())
	r.checkOutput("the data source", outcome.Output)
	r.checkAttributes("the data source", schema, found, false)
}
