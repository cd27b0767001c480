package main

import (
	"fmt"
	"strings"
)

const (
	calibrationPath = "docs/images/calibration.svg"
	calibrationBins = 10
)

// bin is the claims whose support falls in one tenth of the range.
type bin struct{ rows, support, good float64 }

func (s claimScores) bins() (bins [calibrationBins]bin) {
	for _, row := range s.rows {
		if row.Support == nil {
			continue
		}
		b := &bins[min(int(*row.Support*calibrationBins), calibrationBins-1)]
		b.rows++
		b.support += *row.Support
		if row.good {
			b.good++
		}
	}
	return bins
}

// calibrationPlot draws, as SVG, how often claims are good against the support that they were given.
func (s claimScores) calibrationPlot() string {
	const left, top, side = 60.0, 20.0, 360.0
	x := func(share float64) float64 { return left + side*share }
	y := func(share float64) float64 { return top + side*(1-share) }
	var out strings.Builder
	draw := func(format string, values ...any) { fmt.Fprintf(&out, format+"\n", values...) }

	draw(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 440 430" width="440" font-family="sans-serif" font-size="12" text-anchor="middle">`)
	draw(`<title>Calibration of claim support</title><rect width="440" height="430" fill="#fff"/>`)
	draw(`<rect x="%.0f" y="%.0f" width="%.0f" height="%.0f" fill="#fdecea"/>`, left, top, side*(1-removeFrom), side)
	draw(`<text x="%.0f" y="%.0f" fill="#a33">removed</text>`, x((1-removeFrom)/2), top+16)
	for tick := 0.0; tick < 1.1; tick += 0.2 {
		draw(`<path d="M%.0f %.0fv%.0fM%.0f %.0fh%.0f" stroke="#ddd"/>`, x(tick), top, side, left, y(tick), side)
		draw(`<text x="%.0f" y="%.0f">%.1f</text><text x="%.0f" y="%.0f">%.0f%%</text>`, x(tick), y(0)+16, tick, left-20, y(tick)+4, 100*tick)
	}
	draw(`<path d="M%.0f %.0fL%.0f %.0f" stroke="#888" stroke-dasharray="4"/>`, x(0), y(0), x(1), y(1))
	draw(`<text x="%.0f" y="%.0f">Support given (beside each point: its number of claims)</text>`, x(0.5), y(0)+38)
	draw(`<text transform="translate(14 %.0f) rotate(-90)">Claims labelled supported</text>`, y(0.5))
	var points []string
	for _, b := range s.bins() {
		if b.rows > 0 {
			px, py := x(b.support/b.rows), y(b.good/b.rows)
			points = append(points, fmt.Sprintf("%.1f,%.1f", px, py))
			draw(`<circle cx="%.1f" cy="%.1f" r="4" fill="#1f5fa8"/><text x="%.1f" y="%.1f" font-size="10">%.0f</text>`, px, py, px+14, py+14, b.rows)
		}
	}
	draw(`<polyline points="%s" fill="none" stroke="#1f5fa8" stroke-width="2"/></svg>`, strings.Join(points, " "))
	return out.String()
}
