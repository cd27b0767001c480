// Package embeddedtest gives tests the real embedded models.
package embeddedtest

import (
	"context"
	"sync"
	"testing"

	"plumbline/internal/embedded"
	"plumbline/internal/testenv"
)

var shared = sync.OnceValues(func() (*embedded.Models, error) {
	models := embedded.New(embedded.Options{})
	return models, models.Pull(context.Background())
})

// Models returns the models that the whole test process shares: do not close
// them. They are downloaded on first use; if that fails, the test is skipped,
// or failed in CI.
func Models(t testing.TB) *embedded.Models {
	t.Helper()
	models, err := shared()
	if err != nil {
		testenv.Missing(t, "embedded models: "+err.Error())
	}
	return models
}
