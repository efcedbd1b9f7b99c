package solve

func (s *Solver) Window() int64 { return s.window }
