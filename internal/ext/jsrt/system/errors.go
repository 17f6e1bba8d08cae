package system

import (
	"bytes"
	"crypto/x509"
	"errors"
	"io/fs"
	"net"
	"os"
	"os/exec"
	"syscall"
)

// ErrorFields returns the properties that Node gives an error of the operating
// system, and "reason" for the words in its message. Other errors have none.
func ErrorFields(err error) map[string]any {
	if _, ok := errors.AsType[*net.DNSError](err); ok {
		return map[string]any{"code": "ENOTFOUND"}
	}
	if code := connectionCode(err); code != "" {
		return map[string]any{"code": code}
	}
	errno, ok := errors.AsType[syscall.Errno](err)
	switch {
	case ok:
		errno = portable(errno)
	case errors.Is(err, exec.ErrNotFound), errors.Is(err, fs.ErrNotExist):
		errno = syscall.ENOENT
	case errors.Is(err, fs.ErrPermission):
		errno = syscall.EACCES
	case errors.Is(err, os.ErrProcessDone):
		errno = syscall.ESRCH
	default:
		return nil
	}
	return map[string]any{"code": errnoName(errno), "errno": -float64(errno), "reason": reason(errno)}
}

// connectionCode returns Node's code for a certificate that is refused or a connection that ends too soon, or "".
func connectionCode(err error) string {
	if unknown, ok := errors.AsType[x509.UnknownAuthorityError](err); ok {
		if bytes.Equal(unknown.Cert.RawIssuer, unknown.Cert.RawSubject) {
			return "DEPTH_ZERO_SELF_SIGNED_CERT"
		}
		return "UNABLE_TO_VERIFY_LEAF_SIGNATURE"
	}
	if _, ok := errors.AsType[x509.HostnameError](err); ok {
		return "ERR_TLS_CERT_ALTNAME_INVALID"
	}
	if invalid, ok := errors.AsType[x509.CertificateInvalidError](err); ok && invalid.Reason == x509.Expired {
		return "CERT_HAS_EXPIRED"
	}
	if errors.Is(err, errHangUp) {
		return "ECONNRESET"
	}
	return ""
}

// reason words an error as Node does, where that differs from the C library.
func reason(errno syscall.Errno) string {
	switch errno {
	case syscall.ENOENT:
		return "no such file or directory"
	case syscall.EEXIST:
		return "file already exists"
	case syscall.EISDIR:
		return "illegal operation on a directory"
	case syscall.ELOOP:
		return "too many symbolic links encountered"
	}
	return errno.Error()
}
