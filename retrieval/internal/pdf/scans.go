package pdf

import (
	"github.com/klippa-app/go-pdfium/enums"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
)

// isScanned allows for the small words that a scanner stamps on a full-page
// image. A cover with a title, or a figure with a caption, is not a scan.
func (p page) isScanned(body []line) bool {
	const stampBytes, titleSize = 100, 14
	size := 0
	for _, l := range body {
		if l.size >= titleSize {
			return false
		}
		size += len(l.text)
	}
	return p.garbled || size == 0 && p.pictured > 0.25 || size < stampBytes && p.pictured > 0.8
}

// pictured returns the share of a page that images cover. A host of shapes,
// such as letters turned to outlines, counts as half.
func (r *pageReader) pictured(ref requests.Page) (float64, error) {
	const manyObjects = 500
	count, err := r.lib.FPDFPage_CountObjects(&requests.FPDFPage_CountObjects{Page: ref})
	if err != nil || count.Count > manyObjects {
		return 0.5, err
	}
	size, err := r.lib.GetPageSize(&requests.GetPageSize{Page: ref})
	if err != nil {
		return 0, err
	}
	var area float64
	for i := range count.Count {
		object, err := r.lib.FPDFPage_GetObject(&requests.FPDFPage_GetObject{Page: ref, Index: i})
		if err != nil {
			return 0, err
		}
		b, err := r.lib.FPDFPageObj_GetBounds(&requests.FPDFPageObj_GetBounds{PageObject: object.PageObject})
		if err == nil && r.holdsImage(object.PageObject) {
			area += float64((b.Right - b.Left) * (b.Top - b.Bottom))
		}
	}
	return area / (size.Width * size.Height), nil
}

func (r *pageReader) holdsImage(object references.FPDF_PAGEOBJECT) bool {
	kind, err := r.lib.FPDFPageObj_GetType(&requests.FPDFPageObj_GetType{PageObject: object})
	if err != nil || kind.Type != enums.FPDF_PAGEOBJ_FORM {
		return err == nil && kind.Type == enums.FPDF_PAGEOBJ_IMAGE
	}
	count, err := r.lib.FPDFFormObj_CountObjects(&requests.FPDFFormObj_CountObjects{PageObject: object})
	for i := 0; err == nil && i < count.Count; i++ {
		inner, err := r.lib.FPDFFormObj_GetObject(&requests.FPDFFormObj_GetObject{PageObject: object, Index: uint64(i)})
		if err == nil && r.holdsImage(inner.PageObject) {
			return true
		}
	}
	return false
}
