package textfile

// A Class is a set of kinds of byte. The scanner gathers each line's as it
// looks for the end, so that an ordinary row of a board needs no second look.
type Class uint8

// The kinds of byte.
const (
	Other  Class = 1 << iota
	Wall         // '#'
	Inside       // the other characters of a board

	classLineEnd // '\n' and '\r'
	classNUL
)

var byteClasses = func() (classes [256]Class) {
	for c := range classes {
		classes[c] = Other
	}
	for _, c := range " @123" {
		classes[c] = Inside
	}
	classes['#'] = Wall
	classes['\n'], classes['\r'] = classLineEnd, classLineEnd
	classes[0] = classNUL
	return classes
}()

// ClassOf returns what a [Scanner] would for a line.
func ClassOf(line []byte) (classes Class) {
	for _, c := range line {
		classes |= byteClasses[c]
	}
	if classes >= classLineEnd {
		return Other
	}
	return classes
}
