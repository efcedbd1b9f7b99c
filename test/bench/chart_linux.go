package main

import (
	"fmt"
	"html"
	"math"
)

// draw charts how far each figure is from its target, on a scale of doublings,
// which lets speeds, times and sizes share one axis.
func (r *report) draw(machine string) []byte {
	const (
		width, top, step = 960, 76, 24
		labels, origin   = 440, 590 // where the labels end, and where the targets lie
		doubling         = 60
		fewest, most     = -2, 3 // doublings shown
	)
	bottom := top + step*len(r.table)
	svg := fmt.Appendf(nil, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d" width="%[1]d" height="%[2]d" font-family="Helvetica, Arial, sans-serif" font-size="13" fill="#1f2328" role="img">
<title>fangems against its speed targets</title>
<rect width="100%%" height="100%%" fill="#fff"/>
<text x="16" y="26" font-size="17" font-weight="bold">fangems against its targets: further right is better</text>
<text x="16" y="46" fill="#59636e">%s</text>
`, width, bottom+16, html.EscapeString(machine))
	for i, name := range [most - fewest + 1]string{"4× short", "2× short", "target", "2× better", "4× better", "8× or more"} {
		x, colour := origin+(i+fewest)*doubling, "#d1d9e0"
		if x == origin {
			colour = "#1f2328"
		}
		svg = fmt.Appendf(svg, `<path d="M%d %dV%d" stroke="%s"/><text x="%[1]d" y="%[5]d" font-size="11" text-anchor="middle" fill="#59636e">%s</text>`+"\n",
			x, top-2, bottom, colour, top-8, name)
	}
	for i, figure := range r.table {
		y, length := top+step*i, doubling*min(max(math.Log2(figure.margin()), fewest), most)
		colour := "#bc4c00"
		if figure.met() {
			colour = "#0969da"
		}
		svg = fmt.Appendf(svg, `<text x="%d" y="%d" text-anchor="end">%s</text>`, labels, y+16, html.EscapeString(figure.what))
		svg = fmt.Appendf(svg, `<rect x="%.1f" y="%d" width="%.1f" height="15" fill="%s"/>`, origin+min(length, 0), y+4, max(math.Abs(length), 2), colour)
		svg = fmt.Appendf(svg, `<text x="%d" y="%d" font-weight="bold" text-anchor="end">%s</text><text x="%d" y="%[2]d" fill="#59636e">%[5]s</text>`+"\n",
			width-106, y+16, figure.measured(), width-94, figure.target())
	}
	return append(svg, "</svg>\n"...)
}
