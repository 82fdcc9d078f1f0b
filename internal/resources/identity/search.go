package identity

import (
	"strings"

	"terraform-provider-cloudstack/internal/service/api"
)

// single is the result of a search by ID, for a kind that the server cannot search that way.
func single[T any](object *T, err error) ([]*T, error) {
	if api.IsNotFound(err) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return []*T{object}, nil
}

// isNamed reports whether a name meets a search's condition on it, if there is one.
func isNamed(s api.Search, name string) bool { return s.Name == "" || strings.EqualFold(s.Name, name) }
