// Package e2e tests the built binary as a client, with the real embedded models.
package e2e

import (
	"testing"

	"plumbline/e2e/internal/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }
