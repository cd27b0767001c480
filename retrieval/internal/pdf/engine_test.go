package pdf

import (
	"strings"
	"testing"
	"time"

	"github.com/klippa-app/go-pdfium"
)

func TestWorkIsInterruptedAtTheTimeLimit(t *testing.T) {
	var e engine
	data := []byte("%PDF-1.4\n1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj\n2 0 obj <</Type/Pages/Count 1/Kids[3 0 R]>> endobj\n" +
		"3 0 obj <</Type/Page/Parent 2 0 R>> endobj\ntrailer <</Root 1 0 R>>\n%%EOF")
	err := e.run(200*time.Millisecond, func(lib pdfium.Pdfium) error {
		for {
			if _, err := readPages(lib, data); err != nil {
				return err
			}
		}
	})
	if err == nil || !strings.Contains(err.Error(), "more than 200ms") || e.pool != nil {
		t.Errorf("got %v, with engine %v", err, e.pool)
	}
}
