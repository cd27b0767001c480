package proxy

import (
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net"

	"github.com/sony/gobreaker/v2"
)

// wireCause says why a connection failed, for the log. It keeps only errors that
// cannot quote the other side, as those of HTTP parsers do.
func wireCause(err error) string {
	if network, ok := errors.AsType[*net.OpError](err); ok {
		return network.Error()
	}
	if certificate, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return certificate.Error()
	}
	if record, ok := errors.AsType[tls.RecordHeaderError](err); ok {
		return record.Error()
	}
	for _, known := range []error{io.EOF, io.ErrUnexpectedEOF, context.Canceled, context.DeadlineExceeded, gobreaker.ErrOpenState} {
		if errors.Is(err, known) {
			return known.Error()
		}
	}
	if err == nil {
		return ""
	}
	return "a protocol error, left out since it may quote text"
}
