package wire

// A Candidate is what was found out about a board that may join a generated set.
type Candidate struct {
	Drawn    bool // its pieces fitted
	Suits    bool // it is what the request asks for, unless it is a repeat
	Excluded bool // it shares a position with an excluded board
	Failed   bool // a search gave up, for the reason in the answer's detail

	Answer Answer // with its detail; the zero Answer unless it suits or failed
}

func (c *Candidate) flags() [4]*bool { return [...]*bool{&c.Drawn, &c.Suits, &c.Excluded, &c.Failed} }

// EncodeCandidates gives a dropped candidate one byte.
func EncodeCandidates(candidates []Candidate) []byte {
	data := appendNumber([]byte{Version}, len(candidates))
	for _, c := range candidates {
		var flags byte
		for bit, flag := range c.flags() {
			if *flag {
				flags |= 1 << bit
			}
		}
		data = append(data, flags)
		if c.Suits || c.Failed {
			data = appendAnswer(data, c.Answer)
		}
	}
	return data
}

// DecodeCandidates reads what [EncodeCandidates] wrote.
func DecodeCandidates(data []byte) ([]Candidate, error) {
	d := decoder{data: data}
	d.version()
	candidates := make([]Candidate, d.count())
	for i := range candidates {
		c := &candidates[i]
		flags := d.byte()
		for bit, flag := range c.flags() {
			*flag = flags>>bit&1 == 1
		}
		if c.Suits || c.Failed {
			c.Answer = d.answer()
			if c.Answer.Detail == nil {
				d.fail(ErrDamaged)
			}
		}
	}
	return candidates, d.finish()
}
