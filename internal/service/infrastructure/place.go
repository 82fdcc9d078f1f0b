package infrastructure

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/catalog"
)

// Level is a kind of object that holds instances. Its text starts the name of the parameter for an ID.
type Level string

// The levels.
const (
	ZoneLevel    Level = "zone"
	PodLevel     Level = "pod"
	ClusterLevel Level = "cluster"
	HostLevel    Level = "host"
)

// Levels lists them from the widest down.
var Levels = []Level{ZoneLevel, PodLevel, ClusterLevel, HostLevel}

// Place is a zone, a pod, a cluster or a host.
type Place struct {
	Level Level
	ID    string
}

// Key is the place as one text, such as host:<ID>.
func (p Place) Key() string { return string(p.Level) + ":" + p.ID }

// ParsePlace is the reverse of Key.
func ParsePlace(key string) (Place, error) {
	level, id, _ := strings.Cut(strings.ToLower(key), ":")
	if !slices.Contains(Levels, Level(level)) || !api.IsID(id) {
		return Place{}, fmt.Errorf("%q is not zone:ID, pod:ID, cluster:ID or host:ID", key)
	}
	return Place{Level(level), id}, nil
}

// command makes a request without parameters. It is a function, so that a run encodes only the requests that it sends.
type command func() api.Request

func commandOf[P, R any](encode func(func(*P) (R, error), *P) api.Request, method func(*P) (R, error)) command {
	return func() api.Request { return encode(method, new(P)) }
}

func (build command) at(p Place) api.Request { return build().With(string(p.Level)+"id", p.ID) }

// contains reports whether a place on a lower level lies within this one.
func (c *Client) contains(ctx context.Context, outer, inner Place) (bool, error) {
	list := map[Level]api.Request{PodLevel: pods.List, ClusterLevel: catalog.HostClusters.List, HostLevel: hosts.List}[inner.Level]
	ids, err := c.API.ListIDs(ctx, list.With(string(outer.Level)+"id", outer.ID))
	return slices.Contains(ids, inner.ID), err
}
