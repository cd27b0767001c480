package pdf

import (
	"math"
	"regexp"
	"unicode"
	"unicode/utf16"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
)

var boldFont = regexp.MustCompile(`(?i)bold|black|heavy|demi|-medi(?:ital)?$|cmbx|sfbx`)

// lineEndHyphen is what PDFium puts for a hyphen that ends a line.
const lineEndHyphen = 2

// word is a run of glyphs on one baseline. Its place is in points, with the
// page turned so that the word is upright; y grows downwards.
type word struct {
	text                 string
	left, right, y, size float64
	bold                 bool
	// spaced is set if a space came before the word in the file.
	spaced bool
	// angle is the direction of writing, in degrees.
	angle int
	// tilted is set if the word is neither level nor plumb.
	tilted bool
}

func (w word) upright(x, y float64) (along, down float64) {
	sin, cos := math.Sincos(float64(w.angle) * math.Pi / 180)
	return x*cos + y*sin, x*sin - y*cos
}

// pageReader takes the words of each page from PDFium.
type pageReader struct {
	lib  pdfium.Pdfium
	text references.FPDF_TEXTPAGE
	// budget is the number of characters that the file may still have.
	budget int
}

func (r *pageReader) read(ref requests.Page) (page, error) {
	loaded, err := r.lib.FPDFText_LoadPage(&requests.FPDFText_LoadPage{Page: ref})
	if err != nil {
		return page{}, err
	}
	r.text = loaded.TextPage
	count, err := r.lib.FPDFText_CountChars(&requests.FPDFText_CountChars{TextPage: r.text})
	if err != nil {
		return page{}, err
	}
	if r.budget -= count.Count; r.budget < 0 {
		return page{}, nil
	}
	words, err := r.words(count.Count)
	if err != nil {
		return page{}, err
	}
	if _, err := r.lib.FPDFText_ClosePage(&requests.FPDFText_ClosePage{TextPage: r.text}); err != nil {
		return page{}, err
	}
	p := newPage(words)
	if !p.garbled && len(words) < 100 {
		p.pictured, err = r.pictured(ref)
	}
	return p, err
}

func (r *pageReader) words(count int) ([]word, error) {
	var words []word
	var open word
	var chars []rune
	spaced := false
	flush := func() {
		if open.text = spell(chars); open.text != "" {
			words = append(words, open)
		}
		chars = chars[:0]
	}
	for i := range count {
		code, err := r.lib.FPDFText_GetUnicode(&requests.FPDFText_GetUnicode{TextPage: r.text, Index: i})
		if err != nil {
			return nil, err
		}
		char := rune(code.Unicode & 0x1FFFFF)
		if unicode.IsSpace(char) {
			flush()
			spaced = char != '\n' && char != '\r' || spaced
			continue
		}
		next, err := r.place(i, open)
		if err != nil {
			return nil, err
		}
		if len(chars) == 0 || math.Abs(next.y-open.y) > open.size/10 || next.left > open.right+open.size/2 || next.right < open.left-open.size {
			flush()
			if open, err = r.begin(i); err != nil {
				return nil, err
			}
			open.spaced, spaced = spaced, false
		} else {
			open.left, open.right = min(open.left, next.left), max(open.right, next.right)
		}
		chars = append(chars, char)
	}
	flush()
	return words, nil
}

// spell undoes ligatures and surrogate pairs, and drops what does not print.
func spell(chars []rune) string {
	ligatures := []string{"ff", "fi", "fl", "ffi", "ffl", "st", "st"}
	var text []rune
	for i, char := range chars {
		switch {
		case char >= 'ﬀ' && char <= 'ﬆ':
			text = append(text, []rune(ligatures[char-'ﬀ'])...)
		case char == lineEndHyphen || char == 0xFFFE || char == '‐' || char == '‑' || char == '\u00ad' && i == len(chars)-1:
			text = append(text, '-')
		case utf16.IsSurrogate(char):
			if char < 0xDC00 && i+1 < len(chars) {
				text = append(text, utf16.DecodeRune(char, chars[i+1]))
			}
		case unicode.IsControl(char):
			text = append(text, unicode.ReplacementChar)
		case char != '\u00ad' && char != '\u200b' && char != '\ufeff':
			text = append(text, char)
		}
	}
	return string(text)
}

// place moves w to where character i stands.
func (r *pageReader) place(i int, w word) (word, error) {
	origin, err := r.lib.FPDFText_GetCharOrigin(&requests.FPDFText_GetCharOrigin{TextPage: r.text, Index: i})
	if err != nil {
		return w, err
	}
	box, err := r.lib.FPDFText_GetLooseCharBox(&requests.FPDFText_GetLooseCharBox{TextPage: r.text, Index: i})
	if err != nil {
		return w, err
	}
	w.left, w.y = w.upright(origin.X, origin.Y)
	a, _ := w.upright(float64(box.Rect.Left), float64(box.Rect.Bottom))
	b, _ := w.upright(float64(box.Rect.Right), float64(box.Rect.Top))
	w.right = max(a, b, w.left)
	return w, nil
}

// begin returns a word in the type of character i.
func (r *pageReader) begin(i int) (word, error) {
	size, err := r.lib.FPDFText_GetFontSize(&requests.FPDFText_GetFontSize{TextPage: r.text, Index: i})
	if err != nil {
		return word{}, err
	}
	matrix, err := r.lib.FPDFText_GetMatrix(&requests.FPDFText_GetMatrix{TextPage: r.text, Index: i})
	if err != nil {
		return word{}, err
	}
	m := matrix.Matrix
	w := word{size: max(1, math.Abs(size.FontSize)*math.Hypot(float64(m.C), float64(m.D)))}
	degrees := math.Atan2(float64(m.B), float64(m.A)) * 180 / math.Pi
	// The lines that OCR lays over a scan are a little askew.
	w.angle = (15*int(math.Round(degrees/15)) + 360) % 360
	w.tilted = math.Abs(math.Remainder(degrees, 90)) > 2
	// A font need not have a name.
	if font, err := r.lib.FPDFText_GetFontInfo(&requests.FPDFText_GetFontInfo{TextPage: r.text, Index: i}); err == nil {
		w.bold = boldFont.MatchString(font.FontName)
	}
	return r.place(i, w)
}
