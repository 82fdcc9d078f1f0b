package simulator

import (
	"errors"
	"fmt"
)

// Values of errorcode.
const (
	codeUnverified   = 401
	codeMalformed    = 430
	codeInvalid      = 431
	codeUnavailable  = 432
	codeInternal     = 530
	codeDenied       = 531
	codeCapacity     = 533
	codeInUse        = 536
	codeRuleConflict = 537
)

// Values of cserrorcode, which names the exception behind an error.
const (
	causeRuntime = 4250
	causeInvalid = 4350
	causeDenied  = 4365
	causeAPI     = 9999
)

// Error is a refusal by the server, or the failure of a job.
type Error struct {
	Code, CSCode int
	Text         string

	adminOnly bool // in a synchronous reply, others get a generic text
}

func (e *Error) Error() string { return fmt.Sprintf("CloudStack error %d: %s", e.Code, e.Text) }

// apiError is raised by the API layer or by a command itself.
func apiError(code int, format string, args ...any) error {
	return &Error{Code: code, CSCode: causeAPI, Text: fmt.Sprintf(format, args...)}
}

func invalid(format string, args ...any) error {
	return &Error{Code: codeInvalid, CSCode: causeInvalid, Text: fmt.Sprintf(format, args...)}
}

func denied(format string, args ...any) error {
	return &Error{Code: codeDenied, CSCode: causeDenied, Text: fmt.Sprintf(format, args...)}
}

// uncaught is a runtime exception that no command translates.
func uncaught(format string, args ...any) error {
	return &Error{Code: codeInternal, CSCode: causeRuntime, Text: fmt.Sprintf(format, args...), adminOnly: true}
}

func errUnverified() error {
	return &Error{Code: codeUnverified, Text: "unable to verify user credentials and/or request signature"}
}

func asError(err error) *Error {
	if failure, ok := errors.AsType[*Error](err); ok {
		return failure
	}
	return &Error{Code: codeInternal, CSCode: causeRuntime, Text: err.Error(), adminOnly: true}
}

// asJobError maps an error as the job dispatcher does: only invalid values and a command's own
// errors keep their code.
func asJobError(err error) *Error {
	failure := asError(err)
	if failure.CSCode == causeAPI || failure.Code == codeInvalid {
		return failure
	}
	return &Error{Code: codeInternal, Text: failure.Text}
}
