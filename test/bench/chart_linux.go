package main

import (
	"fmt"
	"html"
	"math"
	"slices"
)

// The chart's measures, in pixels.
const (
	chartWidth = 900
	chartTop   = 76
	barPitch   = 28
	labelsEnd  = 280
	barsStart  = 292 // where a bar is as fast as its peer
	doubling   = 66
)

const mostDoublings = 8

const chartHead = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d" width="%[1]d" height="%[2]d"
 font-family="Helvetica, Arial, sans-serif" font-size="13" fill="#1f2328" role="img">
<title>The speed of fangems against other solvers</title>
<rect width="100%%" height="100%%" fill="#fff"/>
<text x="16" y="26" font-size="17" font-weight="bold">How many times as fast as other solvers, on one core</text>
<text x="16" y="46" fill="#59636e">%s</text>
`

// draw charts the speeds against the peers, on a scale of doublings.
func (r *report) draw(machine string) []byte {
	figures := slices.DeleteFunc(slices.Clone(r.table), func(figure row) bool { return !figure.peer })
	bottom := chartTop + barPitch*len(figures)
	svg := fmt.Appendf(nil, chartHead, chartWidth, bottom+16, html.EscapeString(machine))
	for i := range mostDoublings + 1 {
		x := barsStart + i*doubling
		svg = fmt.Appendf(svg, `<path d="M%d %dV%d" stroke="#d1d9e0"/>`, x, chartTop-2, bottom)
		svg = fmt.Appendf(svg, `<text x="%d" y="%d" font-size="11" text-anchor="middle" fill="#59636e">%d×</text>`+"\n", x, chartTop-8, 1<<i)
	}
	for i, figure := range figures {
		y := chartTop + barPitch*i
		length := doubling * min(max(math.Log2(figure.figure), 0), mostDoublings)
		svg = fmt.Appendf(svg, `<text x="%d" y="%d" text-anchor="end">%s</text>`, labelsEnd, y+18, html.EscapeString(figure.what))
		svg = fmt.Appendf(svg, `<rect x="%d" y="%d" width="%.1f" height="18" fill="#0969da"/>`, barsStart, y+4, length)
		svg = fmt.Appendf(svg, `<text x="%.1f" y="%d" font-weight="bold">%s</text>`+"\n", barsStart+length+6, y+18, figure.measured())
	}
	return append(svg, "</svg>\n"...)
}
