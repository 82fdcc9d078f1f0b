package api

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"
)

var (
	// ErrUnconfigured is the answer while the provider's own arguments are unknown.
	ErrUnconfigured = errors.New("the provider's address or keys depend on values that are not known until apply")
	// ErrInterrupted ends an operation whose context was cancelled.
	ErrInterrupted = errors.New("interrupted")
	// ErrTimeout ends an operation that ran out of time.
	ErrTimeout = errors.New("timed out (raise the resource's `timeouts` or the provider's `timeout`)")
)

func ContextError(ctx context.Context) error {
	if errors.Is(context.Cause(ctx), context.DeadlineExceeded) {
		return ErrTimeout
	}
	return ErrInterrupted
}

// Error is a refusal by CloudStack itself, or the failure of one of its jobs.
type Error struct {
	Command string `json:"-"`
	JobID   string `json:"-"`
	Code    int    `json:"errorcode"`
	CSCode  int    `json:"cserrorcode"`
	Text    string `json:"errortext"`
}

// CloudStack's own error codes.
const (
	codeUnavailable = 432
	codeInternal    = 530
	codeDenied      = 531
)

// meanings explain the codes whose text is often empty, or hidden from all but root administrators.
var meanings = map[int]string{
	430:             "a malformed parameter",
	431:             "an invalid value, or an object in the wrong state",
	codeUnavailable: "the server lacks the command, or your role may not use it",
	codeInternal:    "a failure inside the server, whose cause is in the management server's log",
	codeDenied:      "permission denied",
	532:             "a resource limit of the account, project or domain is reached",
	533:             "insufficient capacity: no host, storage pool or address range that fits has room",
	534:             "a host, router or storage pool that it needs is unavailable",
	535:             "a resource limit is reached, or the resource cannot be allocated",
	536:             "the object is in use",
	537:             "a conflict with another network rule",
}

func (e *Error) Error() string {
	code := fmt.Sprint("error ", e.Code)
	// A job has passed the check of the role. It uses that code for an action that a hypervisor or a storage does not support.
	if meaning := meanings[e.Code]; meaning != "" && (e.JobID == "" || e.Code != codeUnavailable) {
		code += ", " + meaning
	}
	text := cmp.Or(strings.TrimSpace(e.Text), "The server gave no cause")
	if e.JobID != "" {
		if e.Code == codeInternal && strings.TrimSpace(e.Text) == "" {
			text += ". Most likely the management server was restarted, which cancels the jobs that are running"
		}
		return fmt.Sprintf("%s failed in job %s (%s):\n%s", e.Command, e.JobID, code, text)
	}
	return fmt.Sprintf("%s was refused (%s):\n%s%s", e.Command, code, text, e.advice())
}

func (e *Error) advice() string {
	switch {
	case e.Code == http.StatusUnauthorized:
		return ". Check `api_key` and `secret_key`. The server gives the same answer when this computer's clock" +
			" is wrong, or when the command is unknown to it or denied to your role"
	case strings.HasPrefix(e.Text, "Internal error executing command"):
		return ". CloudStack shows the cause of this refusal only to root administrators. Often it is a limit that the cloud's" +
			" settings impose, or an object that is still in use"
	case strings.Contains(e.Text, "using POST"):
		return ". Turn the provider's `http_get_only` off"
	}
	return ""
}

// IsRefusal reports whether CloudStack refused with a text that holds the fragment.
// Its codes are too coarse to tell most causes apart.
func IsRefusal(err error, fragment string) bool {
	var refusal *Error
	return errors.As(err, &refusal) && strings.Contains(strings.ToLower(refusal.Text), strings.ToLower(fragment))
}

// IsDefinite reports a refusal or a failed job, after which no effect of the request is still to come.
func IsDefinite(err error) bool {
	_, answered := errors.AsType[*Error](err)
	return answered
}

// IsUnavailable reports a command that the server lacks, or denies to the caller's role.
func IsUnavailable(err error) bool {
	refusal, ok := errors.AsType[*Error](err)
	return ok && refusal.JobID == "" && (refusal.Code == http.StatusUnauthorized || refusal.Code == codeUnavailable)
}

// neverExisted reports that the server has no row for the ID in this parameter.
func neverExisted(err error, param string) bool {
	return IsRefusal(err, "entity does not exist") && IsRefusal(err, "parameter "+param+" ")
}

// NeverExisted reports that the server knows no object of the list's kind by this ID. It resolves an ID before
// it looks at who asks, so the answer holds for every owner. A deleted object, or a failure to ask, gives false.
func (c *Client) NeverExisted(ctx context.Context, list Request, id string) bool {
	_, err := c.listRows(ctx, list.With("id", id))
	return neverExisted(err, "id")
}

// NotFoundError is a definite answer that an object does not exist.
type NotFoundError struct {
	Kind string
	ID   string
}

func (e *NotFoundError) Error() string {
	return fmt.Sprintf("%s %s does not exist", e.Kind, e.ID)
}

// IsNotFound reports whether the object is definitely gone. No failure to ask counts.
func IsNotFound(err error) bool {
	var notFound *NotFoundError
	return errors.As(err, &notFound)
}

// IsGone is IsNotFound for one object, after an operation that may have looked up others too.
func IsGone(err error, id string) bool {
	notFound, ok := errors.AsType[*NotFoundError](err)
	return ok && notFound.ID == id
}

// deliveryError is a request that got no usable answer from CloudStack.
type deliveryError struct {
	command string
	cause   error
	// reached is set if the server may have acted on the request.
	reached bool
	// transient is set if another try may fare better.
	transient bool
	// throttled is set if the caller has sent more than its share.
	throttled  bool
	retryAfter time.Duration
}

func (e *deliveryError) Error() string { return e.command + ": " + e.cause.Error() }
func (e *deliveryError) Unwrap() error { return e.cause }

// lostAnswer returns the failure if it leaves open whether the server acted.
func lostAnswer(err error) (*deliveryError, bool) {
	var failure *deliveryError
	return failure, errors.As(err, &failure) && failure.reached
}

// IsUndelivered reports a failure to get an answer, as opposed to an unwelcome answer.
func IsUndelivered(err error) bool {
	var failure *deliveryError
	return errors.As(err, &failure)
}

// IsHidden reports that an object cannot be read, though the server answers.
func IsHidden(err error) bool {
	refusal, refused := errors.AsType[*Error](err)
	return refused && refusal.Code == codeDenied || IsNotFound(err) || IsUnavailable(err)
}

// IsServerFailure reports that the server tried and failed, and did not just refuse the request.
func IsServerFailure(err error) bool {
	failure, ok := errors.AsType[*Error](err)
	return ok && slices.Contains([]int{codeInternal, 533, 534}, failure.Code)
}
