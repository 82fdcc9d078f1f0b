package driver

import (
	"context"
	"fmt"
	"runtime/debug"
	"strings"
	"sync"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-log/tflogtest"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/msgpack"

	"terraform-provider-cloudstack/internal/acctest"
)

// session is one run of the CLI.
type session struct {
	Outcome
	*Resource
	ctx    context.Context //nolint:containedctx // A session lasts for one call of run.
	kind   cty.Type
	output transcript
}

// transcript takes the log, to which a provider's goroutines may write at any time.
type transcript struct {
	mu   sync.Mutex
	text strings.Builder
}

func (t *transcript) Write(data []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.text.Write(data)
}

func (t *transcript) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.text.String()
}

// run configures the provider anew for a step, which gives it a new client. Cancelling the context is what Ctrl-C does to a provider.
func (r *Resource) run(ctx context.Context, step func(*session)) (outcome Outcome) {
	s := &session{Resource: r, kind: r.Schema.Type()}
	ctx, exit := context.WithCancel(tflogtest.RootLogger(ctx, &s.output))
	defer exit()
	defer func() {
		if cause := recover(); cause != nil {
			s.breach("panic: %v\n%s", cause, debug.Stack())
		}
		outcome = s.Outcome
		outcome.Output = s.output.String()
	}()
	if s.ctx = ctx; s.configure() {
		step(s)
	}
	return outcome
}

func (s *session) configure() bool {
	all, err := acctest.Schemas()
	if s.broke(err) {
		return false
	}
	config := s.encode(ofBlock(all.Provider.Block).Value(nil))
	resp, err := s.Server.ConfigureProvider(s.ctx, &tfprotov6.ConfigureProviderRequest{TerraformVersion: "1.14.0", Config: config})
	return !s.broke(err) && !s.refused(resp.Diagnostics)
}

func (s *session) breach(format string, args ...any) {
	s.Breaches = append(s.Breaches, fmt.Sprintf(format, args...))
}

func (s *session) broke(err error) bool {
	if err != nil {
		s.breach("%v", err)
	}
	return err != nil
}

// refused notes diagnostics, and reports whether one is an error.
func (s *session) refused(diagnostics []*tfprotov6.Diagnostic) (refused bool) {
	for _, d := range diagnostics {
		text := d.Summary + ": " + d.Detail
		fmt.Fprintln(&s.output, text)
		if d.Severity != tfprotov6.DiagnosticSeverityError {
			s.Warnings = append(s.Warnings, text)
			continue
		}
		// The Framework ends each of its own complaints about a provider in these words.
		if refused = true; strings.Contains(text, "always a") && strings.Contains(text, "provider develop") {
			s.breach("%s", text)
		} else {
			s.Errors = append(s.Errors, text)
		}
	}
	return refused
}

func (s *session) encode(value cty.Value) *tfprotov6.DynamicValue {
	data, err := msgpack.Marshal(value, value.Type())
	s.broke(err)
	return &tfprotov6.DynamicValue{MsgPack: data}
}

func (s *session) decode(encoded *tfprotov6.DynamicValue) cty.Value {
	if encoded != nil {
		if value, err := msgpack.Unmarshal(encoded.MsgPack, s.kind); !s.broke(err) {
			return value
		}
	}
	return cty.NullVal(s.kind)
}
