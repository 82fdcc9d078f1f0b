package api

import "context"

// Cache loads the value of each key once. A failure is not remembered. Its zero value is ready.
type Cache[V any] struct {
	entries registry[cacheEntry[V]]
}

type cacheEntry[V any] struct {
	turn   mutex
	loaded bool
	value  V
}

// Get returns a key's value. Concurrent callers share one call of load.
func (c *Cache[V]) Get(ctx context.Context, key string, load func() (V, error)) (value V, err error) {
	entry := c.entries.get(key)
	release, err := entry.turn.acquire(ctx)
	if err != nil {
		return value, err
	}
	defer release()
	if !entry.loaded {
		if entry.value, err = load(); err != nil {
			return value, err
		}
		entry.loaded = true
	}
	return entry.value, nil
}
