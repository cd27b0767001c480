package console

import (
	"encoding/json"
	"io"
	"net/http"

	"plumbline/internal/openai"
)

const maxBodyBytes = 4 << 20

func write(w http.ResponseWriter, status int, contentType string, body []byte) {
	w.Header().Set("Content-Type", contentType)
	w.WriteHeader(status)
	_, _ = w.Write(body) // A client that left cannot be told.
}

func asJSON[T any](answer func(*http.Request) (T, error)) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		value, err := answer(r)
		if err != nil {
			return err
		}
		body, err := json.Marshal(value)
		if err == nil {
			write(w, http.StatusOK, "application/json", body)
		}
		return err
	}
}

// readBody returns a request's JSON object.
func readBody(r *http.Request) ([]byte, error) {
	body, err := io.ReadAll(io.LimitReader(r.Body, maxBodyBytes+1))
	switch {
	case err != nil:
		return nil, fault(http.StatusBadRequest, "malformed_request", "the request body broke off")
	case len(body) > maxBodyBytes:
		return nil, fault(http.StatusRequestEntityTooLarge, "body_too_large", "the request body is over the limit of %d MiB", maxBodyBytes>>20)
	}
	return body, openai.Validate(body)
}
