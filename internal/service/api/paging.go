package api

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"hash/maphash"
	"slices"
	"strconv"

	"golang.org/x/sync/errgroup"
)

const (
	maxRows       = 100_000
	maxPages      = 1_000
	maxListBytes  = 256 << 20
	parallelPages = 4
	usualPageSize = 500
)

type page struct {
	total int
	rows  []json.RawMessage
}

// List returns the rows of every page.
func List[T any](ctx context.Context, c *Client, req Request) ([]*T, error) {
	rows, err := c.listRows(ctx, req)
	if err != nil {
		return nil, err
	}
	return decodeRows[T](rows)
}

var errRepeatedPage = errors.New("only repeats earlier rows")

// listRows starts again once if a page repeats. The server fetches before it counts, so a row that is made in
// between passes a short list off as a full page, and then further new rows can push a whole page back.
func (c *Client) listRows(ctx context.Context, req Request) ([]json.RawMessage, error) {
	rows, err := c.walkPages(ctx, req)
	if errors.Is(err, errRepeatedPage) {
		return c.walkPages(ctx, req)
	}
	return rows, err
}

func (c *Client) walkPages(ctx context.Context, req Request) ([]json.RawMessage, error) {
	// Asking without a page size reveals the server's own, which is also its maximum.
	first, err := c.firstPage(ctx, req)
	size, total := len(first.rows), first.expected(req, len(first.rows))
	if size > maxRows {
		return nil, fmt.Errorf("%s has %d rows, past the limit of %d", req.Command, size, maxRows)
	}
	if err != nil || size == 0 || size >= total {
		return first.rows, err
	}
	var all rowSet
	all.add(first.rows)
	// Some commands count more rows than they have, and then a short page is the last.
	short := false
	for read := 1; read*size < total; {
		pages := (total + size - 1) / size
		if total > maxRows || pages > maxPages {
			return nil, fmt.Errorf("%s has %d rows in %d pages, past the limit of %d rows or %d pages",
				req.Command, total, pages, maxRows, maxPages)
		}
		if err := checkBytes(req, all.bytes/read*pages); err != nil {
			return nil, err
		}
		next, err := c.pages(ctx, req, size, read+1, min(pages-read, parallelPages))
		if err != nil {
			return nil, err
		}
		for i, p := range next {
			if len(p.rows) == 0 {
				if !short || slices.ContainsFunc(next[i:], func(later page) bool { return len(later.rows) > 0 }) {
					err = c.checkShrunk(ctx, req, p, read*size)
				}
				if err != nil {
					return nil, err
				}
				return all.rows, nil
			}
			read, short = read+1, len(p.rows) < size
			if all.add(p.rows) == 0 && len(p.rows) == size {
				return nil, fmt.Errorf("%s does not page: page %d %w", req.Command, read, errRepeatedPage)
			}
			total = p.expected(req, read*size)
		}
	}
	return all.rows, nil
}

// checkBytes takes the size that the pages so far let expect, so that a listing is refused before it is read.
func checkBytes(req Request, expected int) error {
	if expected > maxListBytes {
		return fmt.Errorf("%s has about %d MiB in all, past the limit of %d MiB", req.Command, expected>>20, maxListBytes>>20)
	}
	return nil
}

// countsItsPage reports the commands whose count 4.18 spoils for all but root administrators: it is that of the
// page's rows in the database's view, where an image has one for each of its tags and details.
func countsItsPage(req Request) bool {
	return req.Command == "listTemplates" || req.Command == "listIsos"
}

// expected is the number of rows to read on for, after so many. Where the count may be that of one page, a full page has a next.
func (p page) expected(req Request, read int) int {
	if countsItsPage(req) && len(p.rows) >= usualPageSize {
		return max(p.total, read+1)
	}
	return p.total
}

// firstPage asks a second time for a page that has a count and no rows. The
// server counts before it fetches, and the rows may have been deleted in between.
func (c *Client) firstPage(ctx context.Context, req Request) (page, error) {
	first, err := c.page(ctx, req)
	if err == nil && first.checkFilled(req, 0) != nil {
		if first, err = c.page(ctx, req); err == nil {
			err = first.checkFilled(req, 0)
		}
	}
	return first, err
}

// checkFilled refuses an empty page whose own count goes beyond the rows before it.
func (p page) checkFilled(req Request, before int) error {
	if len(p.rows) == 0 && p.total > before {
		return &unfilledError{req.Command, p.total, before}
	}
	return nil
}

type unfilledError struct {
	command       string
	total, before int
}

func (e *unfilledError) Error() string {
	return fmt.Sprintf("%s counts %d rows, but sent none after the first %d", e.command, e.total, e.before)
}

// IsCountedOnly reports a listing that counts one row and sends none, which is how a few commands answer for an ID that they lack.
func IsCountedOnly(err error) bool {
	unfilled, ok := errors.AsType[*unfilledError](err)
	return ok && unfilled.total == 1
}

// checkShrunk accepts an empty page only if it lies past the end, after rows were deleted meanwhile.
func (c *Client) checkShrunk(ctx context.Context, req Request, empty page, before int) error {
	if empty.total == 0 && !countsItsPage(req) {
		// No count means that every row has gone, which the first page must bear out.
		first, err := c.page(ctx, req.paged(1, 1))
		if err != nil {
			return err
		}
		empty.total = first.total
	}
	return empty.checkFilled(req, before)
}

// listKnownRows is listRows for a total that is known, which lets the first page be read along with the others.
func (c *Client) listKnownRows(ctx context.Context, req Request, total int) ([]json.RawMessage, error) {
	// Beyond that, listRows sees to the limits.
	if total > parallelPages*usualPageSize {
		return c.listRows(ctx, req)
	}
	pages, err := c.pages(ctx, req, usualPageSize, 1, (total+usualPageSize-1)/usualPageSize)
	if _, smallerPages := errors.AsType[*Error](err); smallerPages {
		return c.listRows(ctx, req)
	}
	var all rowSet
	for _, p := range pages {
		if err == nil && len(p.rows) == 0 {
			// listRows tells a listing that has shrunk from one that is cut short.
			return c.listRows(ctx, req)
		}
		all.add(p.rows)
	}
	return all.rows, err
}

func (c *Client) pages(ctx context.Context, req Request, size, first, count int) ([]page, error) {
	pages := make([]page, count)
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(parallelPages)
	for i := range pages {
		group.Go(func() (err error) {
			pages[i], err = c.page(ctx, req.paged(first+i, size))
			return err
		})
	}
	return pages, group.Wait()
}

func (r Request) paged(number, size int) Request {
	return r.With("page", strconv.Itoa(number)).With("pagesize", strconv.Itoa(size))
}

func (c *Client) page(ctx context.Context, req Request) (page, error) {
	body, err := c.reread(ctx, req)
	if err != nil {
		return page{}, err
	}
	return parsePage(body)
}

// parsePage takes the rows from whichever field holds them; the SDK has some of those names wrong.
func parsePage(body json.RawMessage) (p page, err error) {
	var fields map[string]json.RawMessage
	err = json.Unmarshal(body, &fields)
	for name, value := range fields {
		if name == "count" {
			err = json.Unmarshal(value, &p.total)
		} else if value[0] == '[' {
			err = json.Unmarshal(value, &p.rows)
		}
		if err != nil {
			break
		}
	}
	if err != nil {
		return page{}, fmt.Errorf("the server's list has an unexpected form: %w", err)
	}
	return p, nil
}

// rowSet drops the repeats that shifting pages produce.
type rowSet struct {
	rows  []json.RawMessage
	seed  maphash.Seed
	seen  map[uint64]bool
	bytes int
}

func (s *rowSet) add(rows []json.RawMessage) (added int) {
	if s.seen == nil {
		s.seed, s.seen = maphash.MakeSeed(), map[uint64]bool{}
	}
	for _, row := range rows {
		if sum := maphash.Bytes(s.seed, row); !s.seen[sum] {
			s.seen[sum] = true
			s.rows, s.bytes = append(s.rows, row), s.bytes+len(row)
			added++
		}
	}
	return added
}

// ListIDs is List for a caller that needs only the IDs.
func (c *Client) ListIDs(ctx context.Context, req Request) ([]string, error) {
	return c.listField(ctx, req, "id")
}

func (c *Client) listField(ctx context.Context, req Request, field string) ([]string, error) {
	rows, err := c.listRows(ctx, req)
	texts := make([]string, len(rows))
	for i, row := range rows {
		texts[i] = textField(row, field)
	}
	return texts, err
}

// Any reports whether a listing has a row, at the cost of one.
func (c *Client) Any(ctx context.Context, req Request) (bool, error) {
	first, err := c.firstPage(ctx, req.paged(1, 1))
	return len(first.rows) > 0, err
}
