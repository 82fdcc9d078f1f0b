package service

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"
)

// request is an API command with its parameters, unsigned.
type request struct {
	command string
	params  url.Values
	// once forbids resending after a lost answer, since the caller looks first.
	once bool
}

// sdk encodes typed parameters and never reaches the network. Its own requests
// take no context, and it misreads many replies.
var sdk = sdkClient(cloudstack.NewClient, recorder{})

type sdkConstructor func(url, apiKey, secret string, verify bool, options ...cloudstack.ClientOption) *cloudstack.CloudStackClient

// sdkClient gives the SDK no real address or key, so that its errors hold none.
func sdkClient(construct sdkConstructor, transport http.RoundTripper) *cloudstack.CloudStackClient {
	return construct("http://cloudstack.invalid", "", "", true, cloudstack.WithHTTPClient(&http.Client{Transport: transport}))
}

// encode returns the request that an SDK method would send for its parameters.
func encode[P, R any](method func(*P) (R, error), params *P) request {
	_, err := method(params)
	var recorded recordedError
	if !errors.As(err, &recorded) {
		panic(fmt.Sprintf("the SDK sent no request for %T: %v", params, err))
	}
	return recorded.request
}

type recorder struct{}

type recordedError struct{ request request }

func (recordedError) Error() string { return "recorded" }

func (recorder) RoundTrip(r *http.Request) (*http.Response, error) {
	req, err := parseSDKRequest(r)
	if err != nil {
		return nil, err
	}
	return nil, recordedError{req}
}

func parseSDKRequest(r *http.Request) (request, error) {
	query := r.URL.RawQuery
	if r.Body != nil {
		body, err := io.ReadAll(r.Body)
		if err := errors.Join(err, r.Body.Close()); err != nil {
			return request{}, err
		}
		query = string(body)
	}
	params, err := url.ParseQuery(query)
	if err != nil {
		return request{}, err
	}
	command := params.Get("command")
	for _, name := range []string{"command", "apiKey", "response", "signatureversion", "expires", "signature"} {
		params.Del(name)
	}
	return request{command: command, params: params}, nil
}

// with returns a copy that has one more parameter.
func (r request) with(name, value string) request {
	params := make(url.Values, len(r.params)+1)
	maps.Copy(params, r.params)
	params.Set(name, value)
	r.params = params
	return r
}

// withOptional is with, unless the value is empty.
func (r request) withOptional(name, value string) request {
	if value == "" {
		return r
	}
	return r.with(name, value)
}

// withMap adds a map parameter, as name[0].field=value. The SDK misencodes
// several of these, and spreads others over indexes of which the server reads only the first.
func (r request) withMap(name string, fields map[string]string) request {
	for field, value := range fields {
		r = r.with(name+"[0]."+field, value)
	}
	return r
}

func (r request) key() string {
	return r.command + "?" + r.params.Encode()
}

func (r request) reads() bool {
	return r.startsWith("list", "query", "get", "find")
}

// repeatable reports whether the command can do no more harm twice than once.
func (r request) repeatable() bool {
	return r.reads() || !r.once && r.startsWith(
		"update", "replace", "link", "changeService", "resetUserData", "resetSSHKey", "resetPassword",
		"enable", "disable", "start", "stop", "delete", "destroy", "remove", "revoke", "detach")
}

func (r request) startsWith(verbs ...string) bool {
	return slices.ContainsFunc(verbs, func(verb string) bool { return strings.HasPrefix(r.command, verb) })
}
